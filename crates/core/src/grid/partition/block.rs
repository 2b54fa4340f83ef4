//! A few points that lie close together, and so have nearly the same centres to reckon with.

use std::ops::{Index, IndexMut};

use fearless_simd::{f64x8, prelude::*};
use nalgebra::Vector3;

use super::lanes::{LANES, Vectors};

/// The SIMD vectors in a block. More of them spread the cost of screening, but screen less sharply.
pub(super) const VECTORS: usize = 4;

/// The most points in a block.
pub(super) const BLOCK_POINTS: usize = VECTORS * LANES;

/// A value for each point of a block.
#[derive(Clone, Copy)]
pub(super) struct PerPoint<S: Simd>([f64x8<S>; VECTORS]);

impl<S: Simd> PerPoint<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self([f64x8::splat(simd, value); VECTORS])
    }

    #[inline(always)]
    pub fn scaled(mut self, factor: f64) -> Self {
        for vector in &mut self.0 {
            *vector *= factor;
        }
        self
    }

    #[inline(always)]
    pub fn max(&self) -> f64 {
        let mut largest = self[0];
        for vector in 1..VECTORS {
            largest = largest.max(self[vector]);
        }
        largest.reduce_max()
    }

    #[inline(always)]
    pub fn exceeds_somewhere(&self, other: &Self) -> bool {
        let mut exceeds = self[0].simd_gt(other[0]);
        for vector in 1..VECTORS {
            exceeds |= self[vector].simd_gt(other[vector]);
        }
        exceeds.any_true()
    }

    #[inline(always)]
    pub fn at(&self, point: usize) -> f64 {
        self[point / LANES][point % LANES]
    }
}

impl<S: Simd> Index<usize> for PerPoint<S> {
    type Output = f64x8<S>;

    #[inline(always)]
    fn index(&self, vector: usize) -> &f64x8<S> {
        &self.0[vector]
    }
}

impl<S: Simd> IndexMut<usize> for PerPoint<S> {
    #[inline(always)]
    fn index_mut(&mut self, vector: usize) -> &mut f64x8<S> {
        &mut self.0[vector]
    }
}

/// Points relative to their parent atom, with a ball that holds them.
pub(super) struct Block<S: Simd> {
    pub simd: S,
    offsets_bohr: [Vectors<S>; VECTORS],
    pub middle_bohr: Vector3<f64>,
    pub radius_bohr: f64,
}

impl<S: Simd> Block<S> {
    /// From 1 to [`BLOCK_POINTS`] points. Spare lanes repeat the last.
    #[inline(always)]
    pub fn new(simd: S, points_bohr: &[[f64; 3]]) -> Self {
        let mut offsets_bohr = [Vectors([f64x8::splat(simd, 0.0); 3]); VECTORS];
        let mut middle_bohr = Vector3::zeros();
        for axis in 0..3 {
            let mut coordinates = [points_bohr[points_bohr.len() - 1][axis]; BLOCK_POINTS];
            for (coordinate, point) in coordinates.iter_mut().zip(points_bohr) {
                *coordinate = point[axis];
            }
            let mut values = PerPoint::splat(simd, 0.0);
            for (vector, eight) in coordinates.chunks_exact(LANES).enumerate() {
                values[vector] = f64x8::from_slice(simd, eight);
                offsets_bohr[vector].0[axis] = values[vector];
            }
            middle_bohr[axis] = 0.5 * (values.max() - values.scaled(-1.0).max());
        }
        let mut block = Self { simd, offsets_bohr, middle_bohr, radius_bohr: 0.0 };
        block.radius_bohr = block.distances_to(middle_bohr).max();
        block
    }

    #[inline(always)]
    pub fn distances_to(&self, place_bohr: Vector3<f64>) -> PerPoint<S> {
        let mut distances = PerPoint::splat(self.simd, 0.0);
        for vector in 0..VECTORS {
            distances[vector] = self.offsets_bohr[vector].minus(place_bohr).norm_squared().sqrt();
        }
        distances
    }
}
