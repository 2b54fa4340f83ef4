//! Exchange through erfc(ωr)/r, with the hole of the uniform gas.

use std::f64::consts::PI;

use super::exponential_integral::{continued_fraction, series};
use crate::{Channel, Expression, Gas};

/// The share of exchange that remains, for z = (k/ω)²: Gill, Adamson and Pople, Mol. Phys. 88, 1005 (1996).
///
/// The closed form cancels for small z, where its power series takes over. Both are good to 1e-14.
fn remaining_share(z: Expression<'_>) -> Expression<'_> {
    let ratio = |n: f64| -(2.0 * n + 1.0) / ((2.0 * n + 3.0) * (n + 3.0));
    let (small, large) = (z.min(6.0), z.max(6.0));
    let dilute = small * small.polynomial(&series(32, 1.0 / 9.0, ratio));
    let tail = (-large).exp() * (2.0 * continued_fraction(large, 0.5, 12) - 2.0 + large.recip());
    let dense = 1.0 - 4.0 / 3.0 * (PI / large).sqrt() + 2.0 / 3.0 * (3.0 - large.recip() + tail) / large;
    z.less_than(6.0).select(dilute, dense)
}

pub(crate) fn local(total: Channel<'_>, omega: f64) -> Expression<'_> {
    remaining_share((total.fermi_wave_number() / omega).powi(2))
}

/// On its own, Libxc does not leave out a spin that is at the threshold.
pub(crate) fn local_energy<'g>(gas: &Gas<'g>, omega: f64) -> Expression<'g> {
    let [alpha, beta] =
        gas.spins.map(|spin| spin.times(2.0)).map(|total| total.local_exchange() * local(total, omega));
    (alpha + beta) / 2.0
}

/// Any enhancement factor, by scaling k_F: Iikura, Tsuneda, Yanai and Hirao, J. Chem. Phys. 115, 3540 (2001).
pub(crate) fn enhanced<'g>(total: Channel<'g>, omega: f64, enhancement: Expression<'g>) -> Expression<'g> {
    enhancement * remaining_share((total.fermi_wave_number() / omega).powi(2) / enhancement)
}
