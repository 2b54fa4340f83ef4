//! Becke, Phys. Rev. A 38, 3098 (1988).

use std::f64::consts::PI;

use crate::{Channel, Expression};

const BETA: f64 = 0.0042;

/// Equation 8, divided by local exchange.
pub(crate) fn exchange(total: Channel<'_>) -> Expression<'_> {
    let spin = total.times(0.5);
    let x_squared = spin.sigma * spin.density.pow_ratio(-8, 3);
    let x = x_squared.sqrt();
    let local = 1.5 * (0.75 / PI).cbrt();
    1.0 + BETA / local * x_squared / (1.0 + 6.0 * BETA * x * x.asinh())
}
