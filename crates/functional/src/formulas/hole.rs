//! Exchange through erfc(ωr)/r, from models of a GGA's exchange hole J(s, y), where y = k_F r.
//!
//! The enhancement factor is `−8/9 ∫ y J(s, y) erfc(νy) dy`, with ν = ω/k_F.

use std::f64::consts::PI;

use super::exponential_integral::{
    FRACTION_DEPTH, SERIES_LIMIT, continued_fraction, first_order_series, half_order_series,
};
use crate::{Channel, Expression};

/// The integral for the part `(b + c y² + e y⁴) exp(−λy²)` of either model, in a form that does not cancel.
fn gaussian_part<'g>(
    nu: Expression<'g>,
    lambda: Expression<'g>,
    b: f64,
    [c, e]: [Expression<'g>; 2],
) -> Expression<'g> {
    let root = (lambda + nu * nu).sqrt();
    let (chi, u) = (nu / root, (root * (root + nu)).recip());
    u * (b / 2.0 + u * (c / 4.0 * (2.0 + chi) + u * e / 8.0 * chi.polynomial(&[8.0, 9.0, 3.0])))
}

/// H(s) = s² numerator(s) / denominator(s), fitted to PBE.
const HJS_NUMERATOR: [f64; 6] = [0.0159941, 0.0852995, -0.160368, 0.152645, -0.0971263, 0.0422061];
const HJS_DENOMINATOR: [f64; 10] =
    [1.0, 5.33319, -12.478, 11.0988, -5.11013, 1.71468, -0.61038, 0.307555, -0.0770547, 0.033484];

/// Henderson, Janesko and Scuseria, J. Chem. Phys. 128, 194105 (2008).
pub(crate) fn hjs_exchange<'g>(total: Channel<'g>, omega: f64) -> Expression<'g> {
    let [a, b, c, d] = [0.757211, -0.106364, -0.118649, 0.609650];
    // ζ has long levelled off at this ceiling, which keeps s⁹ and its derivatives from overflowing.
    let p = total.reduced_gradient_squared().min(1e20);
    let (s, nu) = (p.sqrt(), omega / total.fermi_wave_number());
    let zeta = (p * p * s.polynomial(&HJS_NUMERATOR) / s.polynomial(&HJS_DENOMINATOR)).max(1e-10);
    let (eta, lambda) = (a + zeta, d + zeta);
    let cf = c - p / (27.0 * (1.0 + p / 4.0)) - zeta / 2.0;
    let roots = lambda.sqrt() * (PI.sqrt() + 3.0 * (zeta.sqrt() - eta.sqrt()));
    let eg = -0.4 * lambda * (cf + lambda * (2.0 / 3.0 * b + lambda * (3.0 * a + 2.0 * roots)));

    let root = |x: Expression<'g>| (x + nu * nu).sqrt();
    let logarithm =
        |x, below_lambda: f64| (-below_lambda / ((root(x) + root(lambda)) * (nu + root(lambda)))).ln_1p();
    let algebraic = a * (zeta / (root(zeta) + nu) + eta / (root(eta) + nu)) / (root(zeta) + root(eta));
    algebraic + 2.0 * (zeta * logarithm(zeta, d) - eta * logarithm(eta, d - a))
        - 8.0 / 9.0 * gaussian_part(nu, lambda, b, [cf, eg])
}

// Ernzerhof and Perdew, J. Chem. Phys. 109, 3313 (1998): the hole of the uniform gas.
const A: f64 = 1.0161144;
const B: f64 = -0.37170836;
const C: f64 = -0.077215461;
const D: f64 = 0.57786348;

/// ωPBE: Heyd, Scuseria and Ernzerhof, J. Chem. Phys. 118, 8207 (2003), on the hole of Ernzerhof and Perdew.
pub(crate) fn hse_exchange(total: Channel<'_>, omega: f64) -> Expression<'_> {
    let s = bounded_gradient(total.reduced_gradient_squared().sqrt());
    let p = s * s;
    let h = p * p.polynomial(&[0.00979681, 0.0410834])
        / (1.0 + p * p * s.polynomial(&[0.18744, 0.00120824, 0.0347188]));
    let (zeta, nu) = (p * h, omega / total.fermi_wave_number());
    // As in Libxc 7.1, F and G come from their defining conditions, not from rounded fits.
    let cf = C - p / 27.0 + (4.0 / 9.0 * A * A + B - A * D) * zeta;
    let eg = normalising_coefficient(zeta, cf);
    -8.0 / 9.0 * (rational_part(nu, zeta) + gaussian_part(nu, D + zeta, B, [cf, eg]))
}

/// Keeps the enhancement within the Lieb-Oxford bound. The small steps at 1 and 15 are Libxc's.
fn bounded_gradient(s: Expression<'_>) -> Expression<'_> {
    let most = 8.572844;
    s.less_than(1.0).select(s.max(1e-15), s.greater_than(15.0).select(most, s - (s - most).exp().ln_1p()))
}

/// E (1 + s² G), with which the hole holds one electron.
fn normalising_coefficient<'g>(zeta: Expression<'g>, cf: Expression<'g>) -> Expression<'g> {
    // The bound on s keeps this argument below 2.5.
    let (lambda, scaled_erfc) = (D + zeta, half_order_series(2.25 / A * zeta));
    let missing = 12.0 * (A.sqrt() * scaled_erfc - PI.sqrt()) * lambda.sqrt();
    lambda * (lambda * (lambda * (missing - 8.0 * A) - 4.0 * B) - 6.0 * cf) / 15.0
}

/// Heyd's fit, erfc x ≈ exp(−b x²) (1 + a₁x + … + a₈x⁸): b, and the odd and even aᵢ.
const ERFC_DECAY: f64 = 1.455915450052607;
const ERFC_ODD: [f64; 4] = [-1.128223946706117, -1.243162299390327, -0.568861079687373, -0.065032363850763];
const ERFC_EVEN: [f64; 4] = [1.452736265762971, 0.971824836115601, 0.246880514820192, 0.008401793031216];

/// The integral for the part `A/y² (exp(−Dy²) − 1/(1 + 4Ay²/9)) exp(−ζy²)`, with that fit for erfc.
///
/// With q = ζ + bν² and z = 9q/4A, the power xⁱ gives `A/2 Γ(n) νⁱ ((q + D)⁻ⁿ − q⁻ⁿ z Sₙ(z))`, where n = i/2.
fn rational_part<'g>(nu: Expression<'g>, zeta: Expression<'g>) -> Expression<'g> {
    // Beyond ν = 14 the fit gives way to exp(−2x²).
    let fitted = nu.less_than(14.0);
    let q = zeta + fitted.select(ERFC_DECAY, 2.0) * nu * nu;
    let z = 2.25 / A * q;
    let small = z.less_than(SERIES_LIMIT);
    let regular = first_order_series(z);
    let (whole, half) =
        (ladder(z, 1.0, z * (regular - z.ln())), ladder(z, 0.5, z.sqrt() * half_order_series(z)));
    let leading = small.select(regular - (2.25 / A * (q + D)).ln(), whole[0] / z - (D / q).ln_1p());

    // Γ(n + 1) = n Γ(n), so each sum nests like a polynomial in ν²/q.
    let powers = |fit: [f64; 4], lowest: f64, ratio: Expression<'g>, factors: [Expression<'g>; 4]| {
        (0..4_usize).rfold(q.constant(0.0), |sum, k| fit[k] * factors[k] + (lowest + k as f64) * ratio * sum)
    };
    let moments = |q: Expression<'g>, whole, half| {
        let ratio = nu * nu / q;
        ratio * powers(ERFC_EVEN, 1.0, ratio, whole)
            + PI.sqrt() * nu / q.sqrt() * powers(ERFC_ODD, 0.5, ratio, half)
    };
    let ones = [q.constant(1.0); 4];
    A / 2.0 * (leading + fitted.select(moments(q + D, ones, ones) - moments(q, whole, half), 0.0))
}

/// `z Sₙ(z)` for four orders from `lowest`, given the first for small z.
///
/// `n Sₙ₊₁ = 1 − z Sₙ` is stable upwards for small z and downwards for large.
fn ladder<'g>(z: Expression<'g>, lowest: f64, first: Expression<'g>) -> [Expression<'g>; 4] {
    let (mut upwards, mut downwards) = ([first; 4], [continued_fraction(z, lowest + 3.0, FRACTION_DEPTH); 4]);
    for k in 0..3 {
        upwards[k + 1] = z * (1.0 - upwards[k]) / (lowest + k as f64);
        downwards[2 - k] = 1.0 - (lowest + (2 - k) as f64) * downwards[3 - k] / z;
    }
    std::array::from_fn(|k| z.less_than(SERIES_LIMIT).select(upwards[k], downwards[k]))
}
