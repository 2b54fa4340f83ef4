//! Perdew, Burke and Ernzerhof, Phys. Rev. Lett. 77, 3865 (1996).

use std::f64::consts::{LN_2, PI};

use super::local::perdew_wang;
use crate::{Channel, Expression, Gas};

pub(super) const BETA: f64 = 0.066_724_550_603_149_22;
const GAMMA: f64 = (1.0 - LN_2) / (PI * PI);
const KAPPA: f64 = 0.804;
const MU: f64 = BETA * PI * PI / 3.0;

/// Equation 14: starts as `1 + x` and levels off at `1 + kappa`.
pub(super) fn bounded_enhancement(x: Expression<'_>, kappa: f64) -> Expression<'_> {
    1.0 + kappa - kappa / (1.0 + x / kappa)
}

pub(crate) fn exchange(total: Channel<'_>) -> Expression<'_> {
    bounded_enhancement(MU * total.reduced_gradient_squared(), KAPPA)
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

    /// A t² (eq. 8), for a gradient coefficient of `BETA`.
    pub fn scaled_gradient(&self, gas: &Gas<'g>) -> Expression<'g> {
        let p = gas.total.reduced_gradient_squared();
        let t_squared = PI / 4.0 * gas.total.fermi_wave_number() * p * gas.spin_scaling(2).powi(-2);
        BETA / GAMMA * t_squared / self.w
    }

    pub fn energy(&self, g: Expression<'g>) -> Expression<'g> {
        self.local + self.scale * (self.w * (1.0 - g)).ln_1p()
    }
}

pub(crate) fn correlation<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let uniform = Damped::uniform_gas(gas);
    uniform.energy(uniform.scaled_gradient(gas).polynomial(&[1.0, 1.0, 1.0]).recip())
}
