//! SCAN: Sun, Ruzsinszky and Perdew, Phys. Rev. Lett. 115, 036402 (2015), and its supplement.
//! rSCAN: Bartók and Yates, J. Chem. Phys. 150, 161101 (2019).
//! r²SCAN: Furness, Kaplan, Ning, Perdew and Sun, J. Phys. Chem. Lett. 11, 8208 (2020), and its supplement.
//!
//! All interpolate in an indicator α between a single orbital (α = 0) and a slowly varying density (α = 1).

use super::pbe::{Damped, GAMMA, bounded_enhancement, varying_beta};
use crate::{Channel, Expression, Gas};

/// The gradient expansion's coefficient for exchange.
const MU: f64 = 10.0 / 81.0;
const K1: f64 = 0.065;
/// The enhancement of exchange for a single orbital without a gradient.
const H0: f64 = 1.174;
/// r²SCAN's regularisation of α.
const ETA: f64 = 0.001;

/// f(α), the weight of the single-orbital limit.
struct Switch {
    c1: f64,
    c2: f64,
    d: f64,
    /// What replaces it from α = 0 to 2.5 in rSCAN and r²SCAN.
    polynomial: [f64; 8],
}

#[rustfmt::skip]
const EXCHANGE_SWITCH: Switch = Switch {
    c1: 0.667, c2: 0.8, d: 1.24,
    polynomial: [1.0, -0.667, -0.4445555, -0.663086601049, 1.45129704449, -0.887998041597, 0.234528941479, -0.023185843322],
};

#[rustfmt::skip]
const CORRELATION_SWITCH: Switch = Switch {
    c1: 0.64, c2: 1.5, d: 0.7,
    polynomial: [1.0, -0.64, -0.4352, -1.535685604549, 3.061560252175, -1.915710236206, 0.516884468372, -0.051848879792],
};

impl Switch {
    /// SCAN's two exponentials outside the interval of α from `start` to `end`, and `inside` within it.
    fn piecewise<'g>(
        &self,
        alpha: Expression<'g>,
        [start, end]: [f64; 2],
        inside: Expression<'g>,
    ) -> Expression<'g> {
        let below = alpha.less_than(start);
        let decay = (below.select(-self.c1 * alpha, self.c2) / (1.0 - alpha)).exp();
        below.select(decay, alpha.greater_than(end).select(-self.d * decay, inside))
    }

    /// As in Libxc, it is zero around α = 1, where it would be below the machine epsilon.
    fn original<'g>(&self, alpha: Expression<'g>) -> Expression<'g> {
        let (left, right) = (-f64::EPSILON.ln(), -(f64::EPSILON / self.d).ln());
        self.piecewise(alpha, [left / (left + self.c1), 1.0 + self.c2 / right], alpha.constant(0.0))
    }

    fn regularised<'g>(&self, alpha: Expression<'g>) -> Expression<'g> {
        self.piecewise(alpha, [0.0, 2.5], alpha.polynomial(&self.polynomial))
    }

    /// The polynomial's slope at α = 1, which spoils the gradient expansion that r²SCAN then restores.
    fn slope_at_one(&self) -> f64 {
        self.polynomial.iter().enumerate().map(|(power, coefficient)| power as f64 * coefficient).sum()
    }
}

/// α = (τ − τ_W)/(τ_uniform · spin_scaling + η τ_W).
fn indicator<'g>(total: Channel<'g>, spin_scaling: Expression<'g>, eta: f64) -> Expression<'g> {
    total.reduced_pauli_tau() / (spin_scaling + eta * 5.0 / 3.0 * total.reduced_gradient_squared())
}

/// rSCAN's α′, with τ_r = 1e-4 and α_r = 1e-3.
fn softened_indicator<'g>(total: Channel<'g>, spin_scaling: Expression<'g>) -> Expression<'g> {
    let offset = Channel { tau: total.tau.constant(1e-4), ..total }.reduced_tau();
    let alpha = total.reduced_pauli_tau().max(0.0) / (1.0 + offset) / spin_scaling;
    alpha * (1.0 - 1e-3 / (alpha * alpha + 1e-3))
}

/// Confines r²SCAN's corrections to small gradients.
fn small_gradient_window(p: Expression<'_>) -> Expression<'_> {
    (-(p * p) / 0.361_f64.powi(4)).exp()
}

fn enhancement<'g>(p: Expression<'g>, x: Expression<'g>, switch: Expression<'g>) -> Expression<'g> {
    let slowly_varying = bounded_enhancement(x, K1);
    let large_gradient_decay = -(-4.9479 / p.pow_ratio(1, 4)).exp_m1();
    (slowly_varying + switch * (H0 - slowly_varying)) * large_gradient_decay
}

/// Equation 5, which follows the gradient expansion to fourth order.
fn expansion<'g>(p: Expression<'g>, alpha: Expression<'g>) -> Expression<'g> {
    let b2 = (5913.0_f64 / 405_000.0).sqrt();
    let b1 = 511.0 / 13_500.0 / (2.0 * b2);
    let b4 = MU * MU / K1 - 1606.0 / 18_225.0 - b1 * b1;
    let mixed = b1 * p + b2 * (1.0 - alpha) * (-0.5 * (1.0 - alpha).powi(2)).exp();
    p * (MU + b4 * p * (-b4.abs() / MU * p).exp()) + mixed.powi(2)
}

pub(crate) fn exchange(total: Channel<'_>) -> Expression<'_> {
    let p = total.reduced_gradient_squared();
    let alpha = indicator(total, p.constant(1.0), 0.0);
    enhancement(p, expansion(p, alpha), EXCHANGE_SWITCH.original(alpha))
}

pub(crate) fn r_exchange(total: Channel<'_>) -> Expression<'_> {
    let p = total.reduced_gradient_squared();
    let alpha = softened_indicator(total, p.constant(1.0));
    enhancement(p, expansion(p, alpha), EXCHANGE_SWITCH.regularised(alpha))
}

pub(crate) fn r2_exchange(total: Channel<'_>) -> Expression<'_> {
    let correction = (20.0 / 27.0 + 5.0 / 3.0 * ETA) * (H0 - 1.0) * EXCHANGE_SWITCH.slope_at_one();
    let p = total.reduced_gradient_squared();
    let alpha = indicator(total, p.constant(1.0), ETA);
    enhancement(p, p * (MU + correction * small_gradient_window(p)), EXCHANGE_SWITCH.regularised(alpha))
}

/// The two limits of correlation.
struct Limits<'g> {
    single_orbital: Damped<'g>,
    /// G_c(ζ), which removes a single orbital's correlation with itself.
    pairing: Expression<'g>,
    slowly_varying: Damped<'g>,
}

impl<'g> Limits<'g> {
    fn new(gas: &Gas<'g>) -> Self {
        let (radius, b1) = (gas.total.radius(), 0.0285764);
        let local = -b1 / (1.0 + 0.0889 * radius.sqrt() + 0.125541 * radius);
        Self {
            single_orbital: Damped::new(local, radius.constant(b1)),
            pairing: (1.0 - 2.363 * (gas.spin_scaling(4) - 1.0)) * (1.0 - gas.polarisation().powi(12)),
            slowly_varying: Damped::uniform_gas(gas),
        }
    }

    /// `shift` is r²SCAN's Δy.
    fn interpolate(&self, gas: &Gas<'g>, switch: Expression<'g>, shift: Expression<'g>) -> Expression<'g> {
        let damping = |y: Expression<'g>| (1.0 + 4.0 * y).pow_ratio(1, 4).recip();
        let p = gas.total.reduced_gradient_squared();
        let y = self.slowly_varying.scaled_gradient(gas) * varying_beta(gas) / GAMMA;
        let slowly_varying = self.slowly_varying.energy(damping(y - shift));
        let single_orbital = self.single_orbital.energy(damping(0.128_025_852_626_258_15 * p)) * self.pairing;
        slowly_varying + switch * (single_orbital - slowly_varying)
    }
}

pub(crate) fn correlation<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let alpha = indicator(gas.total, gas.spin_scaling(5), 0.0);
    Limits::new(gas).interpolate(gas, CORRELATION_SWITCH.original(alpha), alpha.constant(0.0))
}

pub(crate) fn r_correlation<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let alpha = softened_indicator(gas.total, gas.spin_scaling(5));
    Limits::new(gas).interpolate(gas, CORRELATION_SWITCH.regularised(alpha), alpha.constant(0.0))
}

pub(crate) fn r2_correlation<'g>(gas: &Gas<'g>) -> Expression<'g> {
    let (limits, radius, p) = (Limits::new(gas), gas.total.radius(), gas.total.reduced_gradient_squared());
    let Damped { local, scale, w } = limits.slowly_varying;
    let gap = limits.single_orbital.local * limits.pairing - local;
    let shift = CORRELATION_SWITCH.slope_at_one() / 27.0 / gas.spin_scaling(5) / scale / w
        * (20.0 * radius * gap.gradient(&[radius])[0] - 45.0 * ETA * gap)
        * (p * small_gradient_window(p));
    let alpha = indicator(gas.total, gas.spin_scaling(5), ETA);
    limits.interpolate(gas, CORRELATION_SWITCH.regularised(alpha), shift)
}
