//! A few points that lie close together, and so have nearly the same centres to reckon with.

use fearless_simd::{f64x8, mask64x8, prelude::*};
use nalgebra::Vector3;

use super::lanes::{LANES, Vectors};

/// The SIMD vectors in a block. More of them spread the cost of screening, but screen less sharply.
pub(super) const VECTORS: usize = 8;

/// The most points in a block.
pub(super) const BLOCK_POINTS: usize = VECTORS * LANES;

/// A value for each point of a block.
pub(super) type PerPoint<S> = [f64x8<S>; VECTORS];

/// Some of the points of a block.
#[derive(Clone, Copy)]
pub(super) struct Selection<S: Simd>(pub [mask64x8<S>; VECTORS]);

impl<S: Simd> Selection<S> {
    #[inline(always)]
    pub fn all(simd: S) -> Self {
        Self([mask64x8::splat(simd, true); VECTORS])
    }

    #[inline(always)]
    pub fn above(simd: S, values: &PerPoint<S>, floor: &PerPoint<S>) -> Self {
        let mut selection = Self::all(simd);
        for vector in 0..VECTORS {
            selection.0[vector] = values[vector].simd_gt(floor[vector]);
        }
        selection
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let mut any = self.0[0];
        for &mask in &self.0[1..] {
            any |= mask;
        }
        any.all_false()
    }

    /// The least and the greatest of the selected values.
    #[inline(always)]
    pub fn span(&self, simd: S, values: &PerPoint<S>) -> (f64, f64) {
        let (mut least, mut greatest) = (f64x8::splat(simd, f64::MAX), f64x8::splat(simd, f64::MIN));
        for (mask, &values) in self.0.iter().zip(values) {
            least = mask.select(least.min(values), least);
            greatest = mask.select(greatest.max(values), greatest);
        }
        (least.reduce_min(), greatest.reduce_max())
    }
}

/// Points relative to their parent atom.
pub(super) struct Block<S: Simd> {
    pub simd: S,
    coordinates_bohr: [PerPoint<S>; 3],
}

impl<S: Simd> Block<S> {
    /// From 1 to [`BLOCK_POINTS`] points. Spare lanes repeat the last.
    #[inline(always)]
    pub fn new(simd: S, points_bohr: &[[f64; 3]]) -> Self {
        let mut coordinates_bohr = [[f64x8::splat(simd, 0.0); VECTORS]; 3];
        for index in 0..BLOCK_POINTS {
            let point = points_bohr[index.min(points_bohr.len() - 1)];
            for axis in 0..3 {
                coordinates_bohr[axis][index / LANES][index % LANES] = point[axis];
            }
        }
        Self { simd, coordinates_bohr }
    }

    /// The same value at every point.
    #[inline(always)]
    pub fn splat(&self, value: f64) -> PerPoint<S> {
        [f64x8::splat(self.simd, value); VECTORS]
    }

    /// The points of one SIMD vector.
    #[inline(always)]
    pub fn points_bohr(&self, vector: usize) -> Vectors<S> {
        let [x, y, z] = &self.coordinates_bohr;
        Vectors([x[vector], y[vector], z[vector]])
    }

    #[inline(always)]
    pub fn distances_to(&self, place_bohr: Vector3<f64>) -> PerPoint<S> {
        let mut distances = self.splat(0.0);
        for (vector, distance) in distances.iter_mut().enumerate() {
            *distance = self.points_bohr(vector).minus(place_bohr).norm_squared().sqrt();
        }
        distances
    }

    /// The middle and the radius of a ball that holds the selected points.
    #[inline(always)]
    pub fn ball_bohr(&self, points: &Selection<S>) -> (Vector3<f64>, f64) {
        let mut middle = Vector3::zeros();
        for (axis, coordinates) in self.coordinates_bohr.iter().enumerate() {
            let (least, greatest) = points.span(self.simd, coordinates);
            middle[axis] = 0.5 * (least + greatest);
        }
        (middle, points.span(self.simd, &self.distances_to(middle)).1)
    }
}
