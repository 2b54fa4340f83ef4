//! The forms of Truhlar's group.

use std::f64::consts::PI;

use super::b97::{Series, double_series, kinetic_variable};
use super::becke::{paired_gradient, saturate};
use super::local::{perdew_wang, split_by_spin};
use super::pbe;
use crate::{Channel, Expression, Gas};

/// z = 2τ/ρ^(5/3) of one spin, less its value in the uniform gas.
fn excess_tau(spin: Channel<'_>) -> Expression<'_> {
    0.6 * (6.0 * PI * PI).powf(2.0 / 3.0) * (spin.times(2.0).reduced_tau() - 1.0)
}

/// h(x, z): Van Voorhis and Scuseria, J. Chem. Phys. 109, 400 (1998).
fn matrix_expansion<'g>(
    d: [f64; 6],
    alpha: f64,
    x_squared: Expression<'g>,
    z: Expression<'g>,
) -> Expression<'g> {
    let damping = (1.0 + alpha * (x_squared + z)).recip();
    let (x_squared, z) = (x_squared * damping, z * damping);
    damping * (d[0] + x_squared * (d[1] + d[3] * x_squared + d[4] * z) + z * (d[2] + d[5] * z))
}

/// Zhao and Truhlar, J. Chem. Phys. 125, 194101 (2006). Without `d`, it is the form of M05.
pub(crate) struct M06Exchange {
    pub a: &'static [f64],
    pub d: [f64; 6],
}

impl M06Exchange {
    pub fn exchange<'g>(&self, total: Channel<'g>) -> Expression<'g> {
        let spin = total.times(0.5);
        pbe::exchange(total, pbe::KAPPA, pbe::MU) * kinetic_variable(total.reduced_tau()).polynomial(self.a)
            + matrix_expansion(self.d, 0.00186726, spin.becke_gradient_squared(), excess_tau(spin))
    }
}

/// From the same paper, and likewise M05 without `d`.
pub(crate) struct M06Correlation {
    pub c_same: [f64; 5],
    pub c_opposite: [f64; 5],
    pub d_same: [f64; 6],
    pub d_opposite: [f64; 6],
}

impl M06Correlation {
    pub fn energy<'g>(&self, gas: &Gas<'g>) -> Expression<'g> {
        let same_spin = |spin: Channel<'g>| {
            let x_squared = spin.becke_gradient_squared();
            // Gräfenstein, Izotov and Cremer, J. Chem. Phys. 127, 214103 (2007), against a singularity at τ = 0.
            let cutoff = -(-(2e10 * spin.tau * spin.density.pow_ratio(-5, 3)).min(10.0).powi(2)).exp_m1();
            let factor = saturate(0.06 * x_squared).polynomial(&self.c_same) * cutoff
                + matrix_expansion(self.d_same, 0.00515088, x_squared, excess_tau(spin));
            factor * (1.0 - spin.weizsaecker_fraction())
        };
        let (x_squared, z) = (paired_gradient(gas), excess_tau(gas.spins[0]) + excess_tau(gas.spins[1]));
        let opposite_spin = saturate(0.0031 * x_squared).polynomial(&self.c_opposite)
            + matrix_expansion(self.d_opposite, 0.00304966, x_squared, z);
        split_by_spin(gas, perdew_wang, same_spin, opposite_spin)
    }
}

/// Two series in w: Zhao and Truhlar, J. Chem. Theory Comput. 4, 1849 (2008).
pub(crate) struct M08 {
    pub a: &'static [f64],
    pub b: &'static [f64],
}

impl M08 {
    pub fn exchange<'g>(&self, total: Channel<'g>) -> Expression<'g> {
        let w = kinetic_variable(total.reduced_tau());
        w.polynomial(self.a) * pbe::exchange(total, pbe::KAPPA, 0.21951)
            + w.polynomial(self.b) * pbe::exponential_exchange(total, 0.552, 10.0 / 81.0)
    }

    pub fn correlation<'g>(&self, gas: &Gas<'g>) -> Expression<'g> {
        let (w, local) = (kinetic_variable(gas.total.reduced_tau()), perdew_wang(gas));
        w.polynomial(self.a) * local + w.polynomial(self.b) * (pbe::correlation(gas, pbe::BETA) - local)
    }
}

/// The sum of `a[i][j][k] vⁱ uʲ wᵏ`: Peverati and Truhlar, Phys. Chem. Chem. Phys. 14, 13171 (2012).
pub(crate) fn nonseparable_exchange<'g>(total: Channel<'g>, a: &[Series]) -> Expression<'g> {
    let spin = total.times(0.5);
    let (v, u) = (saturate(2.5 * spin.density.cbrt()), saturate(0.004 * spin.becke_gradient_squared()));
    let w = kinetic_variable(total.reduced_tau());
    a.iter().rfold(v.constant(0.0), |sum, series| sum * v + double_series(series, u, w))
}
