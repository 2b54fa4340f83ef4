//! The step functions that make a fuzzy wall between two atoms.
//!
//! Atom A's cell function is `Π_B s(ν)`, with `μ = (r_A − r_B)/W` and `ν = μ + a (1 − μ²)`. The width W is the
//! distance R between the atoms, or LKO's capped form of it. The step falls from 1 to 0, and `s(−ν) = 1 − s(ν)`.
//! Each scheme works in a multiple of ν that leaves it the fewest operations.

use fearless_simd::{f64x8, prelude::*};

use super::block::{PerPoint, VECTORS};
use crate::grid::PartitionScheme;

/// Where SSF's step ends.
const SSF_HALF_WIDTH: f64 = 0.64;

/// With `x = k ν`, Becke's `(3ν − ν³)/2` is `x (3k² − x²)` in units of `2k³`. This k makes the third unit ½.
const BECKE_SCALE: f64 = 0.698_088_321_461_701_3;

/// `3k²` for each of the three iterations.
const BECKE_TERMS: [f64; 3] = [1.461_981_913_683_646_7, 1.388_812_068_430_935_7, 1.190_550_788_976_149_5];

/// LKO's `R_cutoff`.
const LKO_WIDTH_BOHR: f64 = 5.0;

/// The wall between two atoms.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    /// `1/W`.
    pub slope: f64,
    /// Becke's `a`.
    pub bias: f64,
}

/// The walls of one partition.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub scheme: PartitionScheme,
    pub is_adjusted: bool,
    /// Of any atom.
    pub largest_size: f64,
}

/// How much nearer a point must be to an atom than to another, for the step between them to be as good as 1.
pub(super) struct Clearance {
    /// As a fraction of their distance; below 1.
    pub fraction: f64,
    /// This much is enough at any distance.
    pub most_bohr: f64,
}

impl Clearance {
    pub fn lead_bohr(&self, distance_bohr: f64) -> f64 {
        (self.fraction * distance_bohr).min(self.most_bohr)
    }

    /// A point at this distance from an atom is clear of all atoms that are farther than the result.
    pub fn horizon_bohr(&self, distance_bohr: f64) -> f64 {
        (distance_bohr * (1.0 + self.fraction) / (1.0 - self.fraction)).min(distance_bohr + self.most_bohr)
    }
}

impl Step {
    /// Where the steps of an atom of this size are within `error` of 1.
    #[inline(always)]
    pub fn clearance(&self, size: f64, error: f64) -> Clearance {
        // At a fraction u of its way, SSF's step has moved less than 35 u⁴, and Becke's less than 3⁷ u⁸.
        let mut margin = match self.scheme {
            PartitionScheme::Ssf => 1.0 - SSF_HALF_WIDTH * (1.0 - 2.0 * (error / 35.0).sqrt().sqrt()),
            _ => 2.0 * (error / 2187.0).sqrt().sqrt().sqrt(),
        };
        if self.is_adjusted {
            // 1 + ν = (1 + μ)(1 + a (1 − μ)).
            let ratio = (self.largest_size / size).min(3.0);
            margin /= 1.0 + (0.5 * (ratio - 1.0 / ratio)).min(1.0);
        }
        let most_bohr = if self.scheme == PartitionScheme::Lko { LKO_WIDTH_BOHR } else { f64::INFINITY };
        Clearance { fraction: 1.0 - margin, most_bohr: (1.0 - margin) * most_bohr }
    }

    /// `1/W` and `(d ln W/dR)/R`, from `R²`.
    #[inline(always)]
    pub fn slopes<S: Simd>(&self, squares: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
        let distances_bohr = squares.sqrt();
        if self.scheme != PartitionScheme::Lko {
            let slopes = distances_bohr.recip();
            return (slopes, slopes * slopes);
        }
        // W = R_cutoff (1 − exp(−Σ x^m/m)) for m from 1 to 12, with x = R/R_cutoff.
        let x = (distances_bohr * (1.0 / LKO_WIDTH_BOHR)).min(2.0);
        let (mut series, mut derivative) = (f64x8::splat(x.simd, 0.0), f64x8::splat(x.simd, 0.0));
        for m in (1..=12).rev() {
            series = series.mul_add(x, 1.0 / f64::from(m));
            derivative = derivative.mul_add(x, 1.0);
        }
        let decay = exp_minus_one(-(series * x).min(40.0));
        let slopes = (decay * -LKO_WIDTH_BOHR).recip();
        (slopes, slopes * (decay + 1.0) * derivative / distances_bohr)
    }

    /// The `a` of an atom of size 1 towards atoms of these sizes: Becke's eqs. A2 to A6.
    #[inline(always)]
    pub fn biases<S: Simd>(ratios: f64x8<S>) -> f64x8<S> {
        ((ratios - ratios.recip()) * 0.25).max(-0.5).min(0.5)
    }

    /// An atom's step towards another, from the distances of the points to each.
    #[inline(always)]
    pub fn values<S: Simd>(&self, wall: Wall, own: &PerPoint<S>, other: &PerPoint<S>) -> PerPoint<S> {
        let mut values = self.scaled_mu(wall, own, other);
        self.adjust(wall, &mut values);
        if self.scheme == PartitionScheme::Ssf {
            for value in &mut values {
                *value = ssf(*value).0;
            }
        } else {
            for value in &mut values {
                *value = becke(*value).0;
            }
        }
        values
    }

    /// `d ln s/d(r_A − r_B)` at one vector of points. Where the step is 0 this means nothing, but is finite.
    #[inline(always)]
    pub fn log_derivative<S: Simd>(&self, wall: Wall, lag_bohr: f64x8<S>) -> f64x8<S> {
        let scale = self.scale();
        let mut x = lag_bohr * (wall.slope * scale);
        let mut chain = f64x8::splat(x.simd, wall.slope * scale);
        if self.scheme == PartitionScheme::Lko {
            x = x.max(-scale).min(scale);
        }
        if self.is_adjusted {
            chain = x.mul_add(-2.0 * wall.bias * wall.slope, chain);
            x = self.adjusted(wall, x);
        }
        let (value, derivative) = if self.scheme == PartitionScheme::Ssf { ssf(x) } else { becke(x) };
        derivative * chain / value.max(f64::EPSILON)
    }

    #[inline(always)]
    fn scale(&self) -> f64 {
        if self.scheme == PartitionScheme::Ssf { 1.0 / SSF_HALF_WIDTH } else { BECKE_SCALE }
    }

    #[inline(always)]
    fn scaled_mu<S: Simd>(&self, wall: Wall, own: &PerPoint<S>, other: &PerPoint<S>) -> PerPoint<S> {
        let mut values = *own;
        for vector in 0..VECTORS {
            values[vector] = (own[vector] - other[vector]) * (wall.slope * self.scale());
        }
        if self.scheme == PartitionScheme::Lko {
            for value in &mut values {
                *value = value.max(-BECKE_SCALE).min(BECKE_SCALE);
            }
        }
        values
    }

    #[inline(always)]
    fn adjust<S: Simd>(&self, wall: Wall, values: &mut PerPoint<S>) {
        if self.is_adjusted {
            for value in values {
                *value = self.adjusted(wall, *value);
            }
        }
    }

    #[inline(always)]
    fn adjusted<S: Simd>(&self, wall: Wall, x: f64x8<S>) -> f64x8<S> {
        x.mul_add(x.mul_add(wall.bias * (-1.0 / self.scale()), 1.0), wall.bias * self.scale())
    }
}

/// `s = ½ − (35 z − 35 z³ + 21 z⁵ − 5 z⁷)/32` and its derivative.
#[inline(always)]
fn ssf<S: Simd>(z: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let z = z.max(-1.0).min(1.0);
    let (square, rest) = (z * z, z * z - 1.0);
    let cubic = square.mul_add(5.0 / 32.0, -21.0 / 32.0).mul_add(square, 35.0 / 32.0);
    (cubic.mul_add(square, -35.0 / 32.0).mul_add(z, 0.5), rest * rest * (rest * (35.0 / 32.0)))
}

/// Becke's eqs. 19 to 21 with three iterations, and the derivative. Each iteration here changes the sign.
#[inline(always)]
fn becke<S: Simd>(x: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let [a, b, c] = BECKE_TERMS;
    let first = x.mul_add(x, -a);
    let y = x * first;
    let second = y.mul_add(y, -b);
    let z = y * second;
    let third = z.mul_add(z, -c);
    let derivative = (first + a / 1.5) * (second + b / 1.5) * third.mul_add(27.0, 18.0 * c);
    (z.mul_add(third, 0.5), derivative)
}

/// `exp(x) − 1` for x from −40 to 0: a Taylor series at `x/64`, doubled six times.
#[inline(always)]
fn exp_minus_one<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    let small = x * (1.0 / 64.0);
    let mut value = f64x8::splat(x.simd, 0.0);
    for order in (1..=10).rev() {
        value = (value + 1.0) * (small * (1.0 / f64::from(order)));
    }
    for _ in 0..6 {
        value *= value + 2.0;
    }
    value
}
