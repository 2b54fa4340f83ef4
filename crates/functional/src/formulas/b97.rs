//! Power series in a reduced gradient u: Becke, J. Chem. Phys. 107, 8554 (1997).
//! With a reduced kinetic energy w too: Mardirossian and Head-Gordon, J. Chem. Phys. 142, 074111 (2015).

use super::attenuation;
use super::becke::{paired_gradient, saturate};
use super::local::{perdew_wang, perdew_wang_as_printed, split_by_spin};
use crate::{Channel, Expression, Gas};

/// For each power of w, the coefficients of the powers of u.
pub(crate) type Series = &'static [&'static [f64]];

/// The three series of one functional.
pub(crate) struct B97 {
    pub exchange: Series,
    pub same_spin: Series,
    pub opposite_spin: Series,
}

/// The sum of `coefficients[i][j] outerⁱ innerʲ`.
pub(super) fn double_series<'g>(
    coefficients: Series,
    outer: Expression<'g>,
    inner: Expression<'g>,
) -> Expression<'g> {
    coefficients.iter().rfold(outer.constant(0.0), |sum, row| sum * outer + inner.polynomial(row))
}

/// w, which falls from 1 to −1 as τ grows, from τ over that of the uniform gas.
pub(super) fn kinetic_variable(reduced_tau: Expression<'_>) -> Expression<'_> {
    2.0 / (1.0 + reduced_tau) - 1.0
}

impl B97 {
    /// With an ω, exchange is short-ranged: Chai and Head-Gordon, J. Chem. Phys. 128, 084106 (2008).
    pub fn energy<'g>(&self, gas: &Gas<'g>, omega: Option<f64>) -> Expression<'g> {
        let one_spin = |series, gamma: f64, spin: Channel<'g>| {
            let w = kinetic_variable(spin.times(2.0).reduced_tau());
            double_series(series, w, saturate(gamma * spin.becke_gradient_squared()))
        };
        let exchange = gas.exchange(|total| {
            let enhancement = one_spin(self.exchange, 0.004, total.times(0.5));
            omega.map_or(enhancement, |omega| enhancement * attenuation::local(total, omega))
        });
        let [alpha, beta] = gas.spins.map(|spin| spin.times(2.0).reduced_tau().recip());
        let w = -kinetic_variable((alpha + beta) / 2.0);
        let opposite_spin =
            double_series(self.opposite_spin, w, saturate(0.006 * paired_gradient(gas) / 2.0));
        // Libxc gives the longer constants only to the series with w.
        let local = if self.exchange.len() > 1 { perdew_wang } else { perdew_wang_as_printed };
        exchange + split_by_spin(gas, local, |spin| one_spin(self.same_spin, 0.2, spin), opposite_spin)
    }
}
