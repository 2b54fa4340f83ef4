//! The gradient corrections of Perdew and Wang that came before PBE.

use std::f64::consts::PI;

use super::becke::local_coefficient;
use super::local::perdew_wang_as_printed;
use super::pbe::{Damped, screened_gradient_squared};
use crate::functional::density::fermi_coefficient;
use crate::{Channel, Expression, Gas};

/// Perdew and Wang, Phys. Rev. B 33, 8800 (1986), with the coefficients of s², s⁴ and s⁶.
pub(crate) fn pw86_exchange(total: Channel<'_>, [a, b, c]: [f64; 3]) -> Expression<'_> {
    // The ceiling, far above any molecule's gradient, keeps the second derivatives from overflowing.
    total.reduced_gradient_squared().min(1e30).polynomial(&[1.0, a, b, c]).powf(1.0 / 15.0)
}

/// Rasolt and Geldart, Phys. Rev. B 34, 1325 (1986): the gradient coefficient of exchange and correlation.
fn gradient_coefficient(radius: Expression<'_>, cubic: f64) -> Expression<'_> {
    radius.polynomial(&[0.002568, 0.023266, 7.389e-6]) / radius.polynomial(&[1.0, 8.723, 0.472, cubic])
}

/// Minus the share of exchange in it.
const SHAM_COEFFICIENT: f64 = 0.001667;

/// Perdew, Phys. Rev. B 33, 8822 (1986), eqs. 8 and 9: what it adds to local correlation.
pub(crate) fn p86_correction<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let coefficient = SHAM_COEFFICIENT + gradient_coefficient(gas.total.radius(), 0.07389);
    // The spins' gradients can cancel exactly, and the root below has no slope at zero.
    let gradient_squared = (gas.total.becke_gradient_squared() * gas.total.density.cbrt()).raised_to(1e-60);
    let phi = 1.745 * 0.11 * (SHAM_COEFFICIENT + 0.002568) / coefficient * gradient_squared.sqrt();
    (-phi).exp() * coefficient * gradient_squared / gas.spin_scaling(5).sqrt()
}

/// Exchange of Perdew et al., Phys. Rev. B 46, 6671 (1992), eq. 8:
/// `(1 + a s asinh(b s) + (c − d exp(−α s²)) s²) / (1 + a s asinh(b s) + f sⁿ)`.
pub(crate) struct Pw91 {
    a: f64,
    b: f64,
    c: f64,
    d: f64,
    f: f64,
    alpha: f64,
    n: f64,
}

impl Pw91 {
    pub const ORIGINAL: Self =
        Self { a: 0.19645, b: 7.7956, c: 0.2743, d: 0.1508, f: 0.004, alpha: 100.0, n: 4.0 };

    /// Becke's x over s.
    fn x_over_s() -> f64 {
        2.0 * (6.0 * PI * PI).cbrt()
    }

    /// From b, c and d of Adamo and Barone, J. Chem. Phys. 108, 664 (1998), who write it in Becke's x.
    pub fn refitted(b: f64, c: f64, d: f64) -> Self {
        let (ratio, beta) = (Self::x_over_s(), 5.0 * (36.0 * PI).powf(-5.0 / 3.0));
        let scale = ratio * ratio / local_coefficient();
        let f = 1e-6 * ratio.powf(d) / local_coefficient();
        Self {
            a: 6.0 * b * ratio,
            b: ratio,
            c: b * scale,
            d: (b - beta) * scale,
            f,
            alpha: c * ratio * ratio,
            n: d,
        }
    }

    /// Their own mPW, with the original's α unrounded.
    pub fn modified() -> Self {
        Self { alpha: Self::ORIGINAL.alpha, ..Self::refitted(0.00426, 0.0, 3.72) }
    }

    pub fn exchange<'g>(&self, total: Channel<'g>) -> Expression<'g> {
        let p = total.reduced_gradient_squared();
        let (s, decay) = (p.sqrt(), self.f * p.powf(self.n / 2.0));
        let growth = (self.c - self.d * (-self.alpha * p).exp()) * p;
        1.0 + (growth - decay) / (1.0 + self.a * s * (self.b * s).asinh() + decay)
    }
}

/// Correlation of the same paper, eqs. 13 to 15.
pub(crate) fn pw91_correlation<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let (alpha, nu) = (0.09, 16.0 / PI * fermi_coefficient());
    let (beta, phi) = (nu * 0.004235, gas.spin_scaling(2));
    let gamma = beta * beta / (2.0 * alpha);
    let with_h0 = Damped::new(perdew_wang_as_printed(gas), gamma * phi.powi(3)).rational(gas, beta / gamma);
    let coefficient = gradient_coefficient(gas.total.radius(), 0.0) - 0.002568 + 3.0 / 7.0 * SHAM_COEFFICIENT;
    let window = (-100.0 * phi.powi(2) * gas.total.reduced_gradient_squared()).exp();
    with_h0 + nu * coefficient * phi.powi(3) * screened_gradient_squared(gas) * window
}
