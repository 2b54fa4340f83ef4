//! The scaled exponential integrals `S_ν(z) = eᶻ E_ν(z)`, of which `erfc` is the case ν = ½.
//!
//! Equation numbers are those of the NIST Digital Library of Mathematical Functions (DLMF).

use std::f64::consts::{EULER_GAMMA, PI};

use crate::Expression;

/// Below this z the power series serve, and above it the continued fraction; both to about 1e-12 in `S_4`.
pub(super) const SERIES_LIMIT: f64 = 3.0;
pub(super) const FRACTION_DEPTH: usize = 22;
const SERIES_LENGTH: usize = 28;

/// The coefficients of a power series, from the first and the ratio of the nth to the one before.
pub(super) fn series(length: usize, first: f64, ratio: impl Fn(f64) -> f64) -> Vec<f64> {
    let mut coefficients = vec![first];
    for n in 1..length {
        coefficients.push(coefficients[n - 1] * ratio(n as f64));
    }
    coefficients
}

/// `√z S_½(z) = √π eᶻ erfc √z` for small z (DLMF 7.6.2).
pub(super) fn half_order_series(z: Expression<'_>) -> Expression<'_> {
    PI.sqrt() * z.exp() - z.sqrt() * z.polynomial(&series(SERIES_LENGTH, 2.0, |n| 2.0 / (2.0 * n + 1.0)))
}

/// `S_1(z) + ln z` for small z (DLMF 6.6.3), which stays smooth as z goes to zero.
pub(super) fn first_order_series(z: Expression<'_>) -> Expression<'_> {
    let (mut coefficients, mut digamma) = (series(SERIES_LENGTH, 1.0, f64::recip), -EULER_GAMMA);
    for (n, coefficient) in coefficients.iter_mut().enumerate() {
        *coefficient *= digamma;
        digamma += 1.0 / (n + 1) as f64;
    }
    z.polynomial(&coefficients) - z.exp_m1() * z.ln()
}

/// `z S_ν(z)` for large z: a convergent of DLMF 8.19.17, as a ratio of polynomials of degree `depth` in 1/z.
/// Their coefficients are positive, so nothing cancels.
pub(super) fn continued_fraction(z: Expression<'_>, order: f64, depth: usize) -> Expression<'_> {
    let convergent = |mut earlier: Vec<f64>| {
        let mut last = vec![1.0];
        for step in 0..2 * depth - 1 {
            let factor = (step / 2) as f64 + if step % 2 == 0 { order } else { 1.0 };
            let mut next = last.clone();
            next.resize(next.len().max(earlier.len() + 1), 0.0);
            next[1..].iter_mut().zip(&earlier).for_each(|(sum, term)| *sum += factor * term);
            (earlier, last) = (last, next);
        }
        z.recip().polynomial(&last)
    };
    convergent(vec![]) / convergent(vec![1.0])
}
