//! The step functions that make a fuzzy wall between two atoms.
//!
//! Atom A's cell function is `Π_B s(μ)`, with `μ = (r_A − r_B)/R_AB`. Each `s` is written in a variable `t` that
//! rises from 0 to 1 across the wall. That form is exact at both ends and loses no digits where `s` is tiny.

use fearless_simd::{f64x8, prelude::*};

/// A step `s(t)` from `s(0) = 0` to `s(1) = 1`, where `t = (1 − μ/HALF_WIDTH)/2`.
pub(super) trait Step {
    /// The `|μ|` at which the step ends.
    const HALF_WIDTH: f64;
    /// The `|μ|`, below 1, from which the step can be taken for 0 or 1.
    const CUTOFF: f64;
    /// A centre that is this many times farther from a point than A is cannot touch A's cell there,
    /// because `R_AB ≤ r_A + r_B`.
    const REACH: f64 = (1.0 + Self::CUTOFF) / (1.0 - Self::CUTOFF);
    /// Whether most cells end within sight of their centres, so that it pays to look for that first.
    const SHUTS_OUT: bool = Self::CUTOFF < 0.9;

    fn value<S: Simd>(t: f64x8<S>) -> f64x8<S>;

    /// `s′/s`, for `0 < t ≤ 1`.
    fn log_derivative<S: Simd>(t: f64x8<S>) -> f64x8<S>;

    /// `dt/d(r_B − r_A)` for two centres, from `R_AB²`.
    #[inline(always)]
    fn slope<S: Simd>(separation_squared: f64x8<S>) -> f64x8<S> {
        (separation_squared.sqrt() * (2.0 * Self::HALF_WIDTH)).recip()
    }

    /// A's step towards B, at points that are `lead_bohr = r_B − r_A` nearer to A.
    #[inline(always)]
    fn across<S: Simd>(lead_bohr: f64x8<S>, slope: f64) -> f64x8<S> {
        Self::value(progress(lead_bohr, slope, 0.0))
    }

    /// `d ln(across)/d lead`, in bohr⁻¹. Where the step is 0 this means nothing, but is finite.
    #[inline(always)]
    fn log_derivative_across<S: Simd>(lead_bohr: f64x8<S>, slope: f64) -> f64x8<S> {
        Self::log_derivative(progress(lead_bohr, slope, 1e-30)) * slope
    }
}

/// `t`, held between `least` and 1.
#[inline(always)]
fn progress<S: Simd>(lead_bohr: f64x8<S>, slope: f64, least: f64) -> f64x8<S> {
    lead_bohr.mul_add(slope, 0.5).max(least).min(1.0)
}

/// Stratmann, Scuseria and Frisch, Chem. Phys. Lett. 257, 213 (1996), with a = 0.64.
pub(super) struct Ssf;

impl Ssf {
    /// `s/t⁴`.
    #[inline(always)]
    fn cubic<S: Simd>(t: f64x8<S>) -> f64x8<S> {
        t.mul_add(-20.0, 70.0).mul_add(t, -84.0).mul_add(t, 35.0)
    }
}

impl Step for Ssf {
    const HALF_WIDTH: f64 = 0.64;
    const CUTOFF: f64 = Self::HALF_WIDTH;

    /// `(1 − g)/2` with `g = (35 z − 35 z³ + 21 z⁵ − 5 z⁷)/16` and `z = 1 − 2t`.
    #[inline(always)]
    fn value<S: Simd>(t: f64x8<S>) -> f64x8<S> {
        let square = t * t;
        square * square * Self::cubic(t)
    }

    /// `s′ = 140 t³ (1 − t)³`.
    #[inline(always)]
    fn log_derivative<S: Simd>(t: f64x8<S>) -> f64x8<S> {
        let rest = t - 1.0;
        rest * rest * (rest * -140.0) / (t * Self::cubic(t))
    }
}

/// Becke, J. Chem. Phys. 88, 2547 (1988), eqs. 19 to 21 with k = 3.
pub(super) struct Becke;

impl Step for Becke {
    const HALF_WIDTH: f64 = 1.0;
    /// `s ≤ 3⁷ t⁸`, so beyond this it is within 1e-23 of its limit.
    const CUTOFF: f64 = 0.999;

    /// Becke's `p(μ) = (3μ − μ³)/2` is `t² (3 − 2t)` in terms of `t`.
    #[inline(always)]
    fn value<S: Simd>(mut t: f64x8<S>) -> f64x8<S> {
        for _ in 0..3 {
            t = t * t * t.mul_add(-2.0, 3.0);
        }
        t
    }

    /// Each iteration multiplies `d ln s/d ln t` by `t p′/p = 6 (1 − t)/(3 − 2t)`.
    #[inline(always)]
    fn log_derivative<S: Simd>(mut t: f64x8<S>) -> f64x8<S> {
        let (mut numerator, mut denominator) = (f64x8::splat(t.simd, 216.0), t);
        for _ in 0..3 {
            let factor = t.mul_add(-2.0, 3.0);
            numerator = numerator.mul_add(-t, numerator);
            denominator *= factor;
            t = t * t * factor;
        }
        numerator / denominator
    }
}
