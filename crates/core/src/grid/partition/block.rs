//! A few points that lie close together, and so have nearly the same centres to reckon with.

use fearless_simd::{f64x8, prelude::*};
use nalgebra::Vector3;

use super::lanes::{LANES, Vectors};
use crate::grid::GridPoint;
use crate::space::LEAF_POINTS;

/// The most points in a block.
pub(super) const BLOCK_POINTS: usize = LEAF_POINTS;

/// The SIMD vectors in a block.
pub(super) const VECTORS: usize = BLOCK_POINTS / LANES;

/// A value for each point of a block.
pub(super) type PerPoint<S> = [f64x8<S>; VECTORS];

pub(super) struct Block<S: Simd> {
    pub simd: S,
    coordinates_bohr: [PerPoint<S>; 3],
    /// The index of each point's atom in the molecule.
    pub parents: PerPoint<S>,
    /// The middle of the bounding box.
    pub middle_bohr: Vector3<f64>,
    pub half_sides_bohr: Vector3<f64>,
}

impl<S: Simd> Block<S> {
    /// From the indices of 1 to [`BLOCK_POINTS`] points. Spare lanes repeat the last.
    #[inline(always)]
    pub fn new(simd: S, points: &[GridPoint], indices: &[u32]) -> Self {
        let mut parents = [f64x8::splat(simd, 0.0); VECTORS];
        let mut coordinates_bohr = [parents; 3];
        for index in 0..BLOCK_POINTS {
            let point = &points[indices[index.min(indices.len() - 1)] as usize];
            parents[index / LANES][index % LANES] = point.atom.into();
            for (coordinates, coordinate) in coordinates_bohr.iter_mut().zip(point.position_bohr) {
                coordinates[index / LANES][index % LANES] = coordinate;
            }
        }
        let (mut middle_bohr, mut half_sides_bohr) = (Vector3::zeros(), Vector3::zeros());
        for (axis, coordinates) in coordinates_bohr.iter().enumerate() {
            let (low, high) = (least(coordinates), greatest(coordinates));
            (middle_bohr[axis], half_sides_bohr[axis]) = (0.5 * (low + high), 0.5 * (high - low));
        }
        Self { simd, coordinates_bohr, parents, middle_bohr, half_sides_bohr }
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

    /// The distances from eight places to the bounding box.
    #[inline(always)]
    pub fn gaps_to(&self, places_bohr: Vectors<S>) -> f64x8<S> {
        let mut gaps = places_bohr.minus(self.middle_bohr);
        for (gap, &half_side) in gaps.0.iter_mut().zip(&self.half_sides_bohr) {
            *gap = (gap.abs() - half_side).max(0.0);
        }
        gaps.norm_squared().sqrt()
    }
}

#[inline(always)]
fn least<S: Simd>(values: &PerPoint<S>) -> f64 {
    let mut least = values[0];
    for &values in &values[1..] {
        least = least.min(values);
    }
    least.reduce_min()
}

#[inline(always)]
pub(super) fn greatest<S: Simd>(values: &PerPoint<S>) -> f64 {
    let mut greatest = values[0];
    for &values in &values[1..] {
        greatest = greatest.max(values);
    }
    greatest.reduce_max()
}

/// Whether any value is above its floor.
#[inline(always)]
pub(super) fn any_above<S: Simd>(values: &PerPoint<S>, floor: &PerPoint<S>) -> bool {
    let mut any = values[0].simd_gt(floor[0]);
    for vector in 1..VECTORS {
        any |= values[vector].simd_gt(floor[vector]);
    }
    any.any_true()
}

/// Sets to 0 what is not above its floor.
#[inline(always)]
pub(super) fn flush<S: Simd>(values: &mut PerPoint<S>, floor: &PerPoint<S>) {
    for (values, &floor) in values.iter_mut().zip(floor) {
        *values = values.simd_gt(floor).select(*values, f64x8::splat(floor.simd, 0.0));
    }
}
