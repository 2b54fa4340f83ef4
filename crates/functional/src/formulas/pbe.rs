//! Perdew, Burke and Ernzerhof, Phys. Rev. Lett. 77, 3865 (1996).

use std::f64::consts::{LN_2, PI};

use super::local::perdew_wang;
use crate::{Channel, Expression, Gas, Operand};

pub(crate) const BETA: f64 = 0.066_724_550_603_149_22;
pub(super) const GAMMA: f64 = (1.0 - LN_2) / (PI * PI);
pub(crate) const KAPPA: f64 = 0.804;
pub(crate) const MU: f64 = BETA * PI * PI / 3.0;

/// Equation 14: starts as `1 + x` and levels off at `1 + kappa`.
pub(super) fn bounded_enhancement(x: Expression<'_>, kappa: f64) -> Expression<'_> {
    1.0 + kappa - kappa / (1.0 + x / kappa)
}

pub(crate) fn exchange(total: Channel<'_>, kappa: f64, mu: f64) -> Expression<'_> {
    bounded_enhancement(mu * total.reduced_gradient_squared(), kappa)
}

/// RPBE: Hammer, Hansen and Nørskov, Phys. Rev. B 59, 7413 (1999), eq. 15.
pub(crate) fn exponential_exchange(total: Channel<'_>, kappa: f64, mu: f64) -> Expression<'_> {
    1.0 - kappa * (-mu / kappa * total.reduced_gradient_squared()).exp_m1()
}

/// t², the gradient on the scale of the screening length.
pub(super) fn screened_gradient_squared<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let p = gas.total.reduced_gradient_squared();
    PI / 4.0 * gas.total.fermi_wave_number() * p * gas.spin_scaling(2).powi(-2)
}

/// β(r_s): Perdew, Ruzsinszky, Csonka, Constantin and Sun, Phys. Rev. Lett. 103, 026403 (2009), eq. 3.
pub(super) fn varying_beta<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let radius = gas.total.radius();
    BETA * (1.0 + 0.1 * radius) / (1.0 + 0.1778 * radius)
}

/// A local correlation energy ε that a gradient switches off: `ε + scale · ln(1 + w (1 − g))`, with
/// `w = exp(−ε/scale) − 1`, as `g` falls from 1 to 0. Equation 7 has this form, and so do both limits of SCAN.
pub(super) struct Damped<'g> {
    pub local: Expression<'g>,
    pub scale: Expression<'g>,
    pub w: Expression<'g>,
}

impl<'g> Damped<'g> {
    pub fn new(local: Expression<'g>, scale: Expression<'g>) -> Self {
        Self { local, scale, w: (-local / scale).exp_m1() }
    }

    /// The uniform gas, with the scale γφ³.
    pub fn uniform_gas(gas: &Gas<'g>) -> Self {
        Self::new(perdew_wang(gas), GAMMA * gas.spin_scaling(2).powi(3))
    }

    /// A t² (eq. 8), without its factor β/γ.
    pub fn scaled_gradient(&self, gas: &Gas<'g>) -> Expression<'g> {
        screened_gradient_squared(gas) / self.w
    }

    pub fn energy(&self, g: Expression<'g>) -> Expression<'g> {
        self.local + self.scale * (self.w * (1.0 - g)).ln_1p()
    }

    /// Equation 7 itself.
    pub fn rational(&self, gas: &Gas<'g>, beta_over_gamma: impl Operand<'g>) -> Expression<'g> {
        self.energy((self.scaled_gradient(gas) * beta_over_gamma).polynomial(&[1.0, 1.0, 1.0]).recip())
    }
}

pub(crate) fn correlation<'g>(gas: &Gas<'g>, beta: f64) -> Expression<'g> {
    Damped::uniform_gas(gas).rational(gas, beta / GAMMA)
}

/// What revTPSS is built on.
pub(crate) fn varying_beta_correlation<'g>(gas: &Gas<'g>) -> Expression<'g> {
    Damped::uniform_gas(gas).rational(gas, varying_beta(gas) / GAMMA)
}
