//! Elementary functions in f64, written once for SIMD vectors and for shaders.
//!
//! Each reduces its argument and sums a Taylor series, without branches, to within a few ulp. None relies on a
//! fused multiply-add or on compensated sums, which shader compilers undo. `ln` and `cbrt` take a subnormal
//! argument as zero, and `exp` gives zero for a result below 4e-308.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, SQRT_2};
use std::ops::{Add, Div, Mul, Sub};

use crate::expression::graph::Function;

/// What the functions are built from.
pub(crate) trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// A constant of the same kind as `self`.
    fn constant(self, value: f64) -> Self;
    /// `self * factor + addend`, fused or not.
    fn times_plus(self, factor: Self, addend: Self) -> Self;
    fn magnitude(self) -> Self;
    fn square_root(self) -> Self;
    fn nearest_integer(self) -> Self;
    /// `then` if `self < limit`, else `otherwise`.
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self;
    /// The `m` in [1, 2) and whole `e` for which a positive, normal `self` is `m 2^e`.
    fn significand_and_exponent(self) -> (Self, Self);
    /// `2^self` for a whole number from −1023, which gives zero, to 1024, which gives infinity.
    fn power_of_two(self) -> Self;
}

pub(crate) const SIGNIFICAND_BITS: u32 = f64::MANTISSA_DIGITS - 1;
pub(crate) const EXPONENT_BIAS: i32 = f64::MAX_EXP - 1;

/// ln 2 in two parts; the first has 32 bits, so that its product with an exponent is exact.
const LN_2_HEAD: f64 = f64::from_bits(LN_2.to_bits() & !0x1f_ffff);
const LN_2_TAIL: f64 = 1.908_214_929_270_587_7e-10;

/// `1/2!, 1/3!, …`
const EXP_SERIES: [f64; 12] = {
    let (mut terms, mut index) = ([0.5; 12], 1);
    while index < terms.len() {
        terms[index] = terms[index - 1] / (index + 2) as f64;
        index += 1;
    }
    terms
};

/// `1/3, 1/5, …`: the series of both atanh and atan.
const ODD_RECIPROCALS: [f64; 20] = {
    let (mut terms, mut index) = ([0.0; 20], 0);
    while index < terms.len() {
        terms[index] = 1.0 / (2 * index + 3) as f64;
        index += 1;
    }
    terms
};

/// The series of `(1 − u)^(−1/3)`.
const INVERSE_CBRT_SERIES: [f64; 4] = [1.0, 1.0 / 3.0, 2.0 / 9.0, 14.0 / 81.0];

#[inline(always)]
pub(crate) fn apply<R: Real>(function: Function, x: R) -> R {
    match function {
        Function::Recip => x.constant(1.0) / x,
        Function::Sqrt => x.square_root(),
        Function::Cbrt => cbrt(x),
        Function::Exp => exp_parts(x).0,
        Function::ExpM1 => exp_m1(x),
        Function::Ln => ln(x, x - x.constant(1.0)),
        Function::Ln1p => ln(x + x.constant(1.0), x),
        Function::Atan => with_sign_of(x, atan(x.magnitude())),
        Function::Asinh => with_sign_of(x, asinh(x.magnitude())),
    }
}

/// A polynomial with an even number of coefficients. Horner's rule runs on pairs, to halve its latency.
#[inline(always)]
fn series<R: Real>(x: R, coefficients: &[f64]) -> R {
    let (square, last) = (x * x, coefficients.len() - 2);
    let mut sum = linear(x, coefficients[last + 1], coefficients[last]);
    for pair in coefficients[..last].rchunks_exact(2) {
        sum = sum.times_plus(square, linear(x, pair[1], pair[0]));
    }
    sum
}

#[inline(always)]
fn linear<R: Real>(x: R, slope: f64, intercept: f64) -> R {
    x.times_plus(x.constant(slope), x.constant(intercept))
}

#[inline(always)]
fn with_sign_of<R: Real>(x: R, magnitude: R) -> R {
    x.if_below(x.constant(0.0), magnitude * x.constant(-1.0), magnitude)
}

/// `eˣ`, and the `n` and `q` for which it is `2ⁿ (1 + q)`.
#[inline(always)]
fn exp_parts<R: Real>(x: R) -> (R, R, R) {
    // These bounds give the least and greatest n, for which the result is zero and infinity.
    let (low, high) = (x.constant(-708.4), x.constant(710.5));
    let x = x.if_below(low, low, high.if_below(x, high, x));
    let n = (x * x.constant(LOG2_E)).nearest_integer();
    let r = n.times_plus(x.constant(-LN_2_TAIL), n.times_plus(x.constant(-LN_2_HEAD), x));
    let q = (r * r).times_plus(series(r, &EXP_SERIES), r);
    (linear(q, 2.0, 2.0) * (n - x.constant(1.0)).power_of_two(), n, q)
}

#[inline(always)]
fn exp_m1<R: Real>(x: R) -> R {
    let (exp, n, q) = exp_parts(x);
    n.magnitude().if_below(x.constant(0.5), q, exp - x.constant(1.0))
}

/// `ln x`, given also `x − 1`, which near one may hold digits that `x` has lost.
#[inline(always)]
fn ln<R: Real>(x: R, x_minus_one: R) -> R {
    let (one, root_two) = (x.constant(1.0), x.constant(SQRT_2));
    // x = 2ⁿ (1 + f), with 1 + f between 1/√2 and √2; ln(1 + f) = 2 atanh(s) = f − s (f − 2s²/3 − …).
    let (m, e) = x.significand_and_exponent();
    let n = m.if_below(root_two, e, e + one);
    let f = m.if_below(root_two, m - one, linear(m, 0.5, -1.0));
    let f = n.magnitude().if_below(one, x_minus_one, f);
    let s = f / (f + x.constant(2.0));
    let excess = (s * s * x.constant(2.0)) * series(s * s, &ODD_RECIPROCALS[..10]) - f;
    let logarithm = n.times_plus(x.constant(LN_2), s.times_plus(excess, f));
    let at_edge = x.if_below(x.constant(0.0), x.constant(f64::NAN), x.constant(f64::NEG_INFINITY));
    x.if_below(x.constant(f64::MIN_POSITIVE), at_edge, x.if_below(x.constant(f64::MAX), logarithm, x))
}

#[inline(always)]
fn cbrt<R: Real>(x: R) -> R {
    let (one, size) = (x.constant(1.0), x.magnitude());
    // |x| = 8ⁿ a, with a = 2ᵏ m and k = 0, 1 or 2.
    let (m, e) = size.significand_and_exponent();
    let n = linear(e, 1.0 / 3.0, -1.0 / 3.0).nearest_integer();
    let k = n.times_plus(x.constant(-3.0), e);
    let a = m * k.power_of_two();
    // Iterating on r = a^(−1/3) needs no division. The seed expands about m = 1.5, with a parabola through
    // (1.5 · 2ᵏ)^(−1/3), and is good to 3e-3; one step brings that to 1e-9, and Newton's on the root ends it.
    let at_centre = k.times_plus(linear(k, 0.018_59, -0.198_81), x.constant(0.873_58));
    let r = at_centre * series(linear(m, -1.0 / 1.5, 1.0), &INVERSE_CBRT_SERIES);
    let r = r * series(one - (a * r) * (r * r), &INVERSE_CBRT_SERIES);
    let root = a * (r * r);
    let root = (a - root * root * root).times_plus(r * r * x.constant(1.0 / 3.0), root) * n.power_of_two();
    let root = size.if_below(x.constant(f64::MAX), with_sign_of(x, root), x);
    size.if_below(x.constant(f64::MIN_POSITIVE), x.constant(0.0), root)
}

/// For `x ≥ 0`.
#[inline(always)]
fn atan<R: Real>(x: R) -> R {
    // Turning back by the nearest multiple of π/4 leaves a tangent t of at most tan(π/8).
    let (one, low, high) = (x.constant(1.0), x.constant(SQRT_2 - 1.0), x.constant(SQRT_2 + 1.0));
    let turn =
        x.if_below(low, x.constant(0.0), x.if_below(high, x.constant(FRAC_PI_4), x.constant(FRAC_PI_2)));
    let rise = x.if_below(low, x, x.if_below(high, x - one, x.constant(-1.0)));
    let t = rise / x.if_below(low, one, x.if_below(high, x + one, x));
    let minus_square = t * t * x.constant(-1.0);
    turn + (t * minus_square).times_plus(series(minus_square, &ODD_RECIPROCALS), t)
}

/// For `x ≥ 0`.
#[inline(always)]
fn asinh<R: Real>(x: R) -> R {
    // From 1e8 on it is ln x + ln 2 to the last bit, and that form cannot overflow.
    let (one, large) = (x.constant(1.0), x.constant(1e8));
    let excess = x + x * x / (one + x.times_plus(x, one).square_root());
    ln(x.if_below(large, one + excess, x), excess) + x.if_below(large, x.constant(0.0), x.constant(LN_2))
}
