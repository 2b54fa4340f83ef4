//! Vector arithmetic over eight points, or eight centres, at a time.

use fearless_simd::{f64x8, prelude::*};
use nalgebra::Vector3;

/// The number of values in a SIMD vector.
pub(super) const LANES: usize = 8;

/// Eight vectors in space, by coordinate.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd>(pub [f64x8<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: [&[f64]; 3]) -> Self {
        Self([f64x8::from_slice(simd, x), f64x8::from_slice(simd, y), f64x8::from_slice(simd, z)])
    }

    #[inline(always)]
    pub fn minus(self, other: Vector3<f64>) -> Self {
        let [x, y, z] = self.0;
        Self([x - other[0], y - other[1], z - other[2]])
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vector3<f64>) -> Self {
        Self([f64x8::splat(simd, vector[0]), f64x8::splat(simd, vector[1]), f64x8::splat(simd, vector[2])])
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: Self, scale: f64x8<S>) {
        for (sum, term) in self.0.iter_mut().zip(other.0) {
            *sum = term.mul_add(scale, *sum);
        }
    }

    /// One of the eight.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vector3<f64> {
        let [x, y, z] = &self.0;
        Vector3::new(x[lane], y[lane], z[lane])
    }

    /// The sum of the eight.
    #[inline(always)]
    pub fn sum(self) -> Vector3<f64> {
        let [x, y, z] = self.0;
        Vector3::new(x.reduce_sum(), y.reduce_sum(), z.reduce_sum())
    }

    #[inline(always)]
    pub fn dot(self, other: Vector3<f64>) -> f64x8<S> {
        let [x, y, z] = self.0;
        x.mul_add(other[0], y.mul_add(other[1], z * other[2]))
    }

    #[inline(always)]
    pub fn norm_squared(self) -> f64x8<S> {
        let [x, y, z] = self.0;
        x.mul_add(x, y.mul_add(y, z * z))
    }
}

/// The lanes that are set in a bit mask, lowest first.
pub(super) struct SetLanes(pub u8);

impl Iterator for SetLanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lane as usize)
    }
}
