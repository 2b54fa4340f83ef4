//! τ from the Laplacian: Perdew and Constantin, Phys. Rev. B 75, 155109 (2007), as refitted by
//! Mejía-Rodríguez and Trickey, Phys. Rev. A 96, 052512 (2017).

use crate::{Channel, Expression, Gas};

const A: f64 = 1.78472;
const B: f64 = 0.258304;

/// Equation 15, which rises from 0 to 1. As in Libxc, it is cut off a fortieth from either end.
fn switch(z: Expression<'_>) -> Expression<'_> {
    let rising = (-B * ((A / z).exp_m1() / (1.0 + (A / (A - z)).exp())).ln_1p()).exp();
    z.greater_than(A / 40.0).select(z.less_than(A * 39.0 / 40.0).select(rising, 1.0), 0.0)
}

/// The same unpolarised density with the model's τ.
pub(crate) fn deorbitalise(total: Channel<'_>) -> Channel<'_> {
    let p = total.reduced_gradient_squared();
    let uniform_tau = 0.3 * total.fermi_wave_number().powi(2) * total.density;
    let q = 0.075 * total.laplacian / uniform_tau;
    let weizsaecker = 5.0 / 3.0 * p;
    let fourth_order = 8.0 / 81.0 * q * q - p * q / 9.0 + 8.0 / 243.0 * p * p;
    let expansion = 1.0 + 5.0 / 27.0 * p + 20.0 / 9.0 * q + fourth_order;
    let excess = expansion / (1.0 + (fourth_order / (1.0 + weizsaecker)).powi(2)).sqrt() - weizsaecker;
    Channel { tau: uniform_tau * (weizsaecker + excess * switch(excess)), ..total }
}

/// The same gas with the model's τ for each spin.
pub(crate) fn deorbitalise_spins<'g>(gas: &Gas<'g>) -> Gas<'g> {
    gas.with_tau(|spin| deorbitalise(spin.times(2.0)).tau / 2.0)
}
