//! Becke's functionals of 1988 and 1995, and others in his variable x.

use std::f64::consts::PI;

use super::local::{perdew_wang, split_by_spin};
use crate::{Channel, Expression, Gas};

/// Local exchange of one spin is minus this times ρ^(4/3).
pub(super) fn local_coefficient() -> f64 {
    1.5 * (0.75 / PI).cbrt()
}

/// `x/(1 + x)`, which maps the positive numbers onto the unit interval.
pub(super) fn saturate(x: Expression<'_>) -> Expression<'_> {
    1.0 - (1.0 + x).recip()
}

/// xα² + xβ².
pub(super) fn paired_gradient<'g>(gas: &Gas<'g>) -> Expression<'g> {
    gas.spins[0].becke_gradient_squared() + gas.spins[1].becke_gradient_squared()
}

/// Becke, Phys. Rev. A 38, 3098 (1988), eq. 8.
pub(crate) fn exchange(total: Channel<'_>) -> Expression<'_> {
    let (x_squared, beta) = (total.times(0.5).becke_gradient_squared(), 0.0042);
    let x = x_squared.sqrt();
    1.0 + beta / local_coefficient() * x_squared / (1.0 + 6.0 * beta * x * x.asinh())
}

/// OPTX: Handy and Cohen, Mol. Phys. 99, 403 (2001).
pub(crate) fn optimised_exchange(total: Channel<'_>) -> Expression<'_> {
    let u = saturate(0.006 * total.times(0.5).becke_gradient_squared());
    1.05151 + 1.43169 / local_coefficient() * u.powi(2)
}

/// B95 correlation: Becke, J. Chem. Phys. 104, 1040 (1996).
pub(crate) fn b95_energy<'g>(gas: &Gas<'g>, c_same: f64, c_opposite: f64) -> Expression<'g> {
    let same_spin = |spin: Channel<'g>| {
        spin.times(2.0).reduced_pauli_tau() * (1.0 + c_same * spin.becke_gradient_squared()).powi(-2)
    };
    split_by_spin(gas, perdew_wang, same_spin, (1.0 + c_opposite * paired_gradient(gas)).recip())
}
