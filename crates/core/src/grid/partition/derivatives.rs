//! How the shares of a group of points change as atoms move.
//!
//! With cells `P_B` and their sum `Z`, a point's parent A has the share `p = P_A/Z`, and
//! `d ln p = Σ_B (δ_AB − P_B/Z) d ln P_B`: Johnson, Gill and Pople, J. Chem. Phys. 98, 5612 (1993).
//! A step depends on the atoms through `(r_B − r_C)/W(R_BC)` alone.

use fearless_simd::{f64x8, prelude::*};
use nalgebra::Vector3;

use super::block::{BLOCK_POINTS, Block, PerPoint, VECTORS};
use super::cells::{Cells, allowed_error};
use super::lanes::{LANES, SetLanes, Vectors};
use super::walls::Walls;
use super::{LEAST_SHARE, Tiling};
use crate::grid::{GridError, GridPoint};

/// A cell with a larger share counts, however small the integrand is.
const LARGEST_NEGLIGIBLE_SHARE: f64 = 1e-4;

/// How far a caller's share may be from ours, beyond what the cells that are left out can explain.
const SHARE_TOLERANCE: f64 = 1e-7;

/// A function on a grid.
pub(in crate::grid) struct Integrand<'a> {
    pub points: &'a [GridPoint],
    pub values: &'a [f64],
    /// A smaller product of a weight and a value does not count.
    pub least_term: f64,
}

/// Adds the weight derivatives of the points with these indices to each atom's gradient.
#[inline(always)]
pub(super) fn add_gradient<S: Simd>(
    simd: S,
    tiling: &Tiling,
    integrand: &Integrand,
    group: &[u32],
    gradient: &mut [Vector3<f64>],
) -> Result<(), GridError> {
    let mut cells = Cells::new(simd, tiling, integrand.points, group);
    let mut derivatives = Derivatives { by_distance: Vec::new(), gradient };
    for indices in group.chunks(BLOCK_POINTS) {
        let block = Block::new(simd, integrand.points, indices);
        let (terms, floor) = integrand.weigh(&mut cells, &block, indices)?;
        cells.walls.hidden.fill(0);
        for &owner in &cells.owners {
            let atom = cells.walls.neighbours.list[owner].atom as f64;
            let mut by_log_cell = terms;
            for (vector, derivative) in by_log_cell.iter_mut().enumerate() {
                let minus_share = -cells.products[owner][vector].max(0.0) / cells.total[vector];
                *derivative *= block.parents[vector].simd_eq(atom).select(minus_share + 1.0, minus_share);
            }
            cells.walls.search(&block, owner, allowed_error(&by_log_cell, &floor));
            derivatives.add_cell(&block, &cells.walls, owner, &by_log_cell);
        }
        let by_point = derivatives.leave(&block, &cells.walls);
        for (place, &index) in indices.iter().enumerate() {
            let parent = integrand.points[index as usize].atom as usize;
            derivatives.gradient[parent] += by_point[place / LANES].lane(place % LANES);
        }
    }
    Ok(())
}

impl Integrand<'_> {
    /// Finds the cells on a block, and returns each point's weight times its value, and how much of that is
    /// negligible. Spare lanes count for nothing.
    #[inline(always)]
    fn weigh<S: Simd>(
        &self,
        cells: &mut Cells<S>,
        block: &Block<S>,
        indices: &[u32],
    ) -> Result<(PerPoint<S>, PerPoint<S>), GridError> {
        let (mut terms, mut least) = (block.splat(0.0), block.splat(0.0));
        for (place, &index) in indices.iter().enumerate() {
            let (point, value) = (&self.points[index as usize], self.values[index as usize]);
            terms[place / LANES][place % LANES] = point.unpartitioned_weight * value;
        }
        for (least, term) in least.iter_mut().zip(terms) {
            let negligible = f64x8::splat(block.simd, self.least_term) / term.abs().max(f64::MIN_POSITIVE);
            *least = negligible.max(LEAST_SHARE).min(LARGEST_NEGLIGIBLE_SHARE);
        }
        let shares = cells.parent_shares(block, &least);
        for (place, &index) in indices.iter().enumerate() {
            let (point, vector, lane) = (&self.points[index as usize], place / LANES, place % LANES);
            let error = (shares[vector][lane] - point.weight / point.unpartitioned_weight).abs();
            let is_ours = error <= SHARE_TOLERANCE + 1e3 * least[vector][lane];
            if !is_ours {
                return Err(GridError::ForeignWeight { atom: point.atom as usize });
            }
        }
        let mut floor = least;
        for vector in 0..VECTORS {
            floor[vector] = (least[vector] * terms[vector].abs()).max(f64::MIN_POSITIVE);
            terms[vector] *= shares[vector];
        }
        Ok((terms, floor))
    }
}

/// Derivatives of the sum of the terms.
struct Derivatives<'a, S: Simd> {
    /// By the distance from each of the group's neighbours to each point of the block. All 0 between blocks.
    by_distance: Vec<PerPoint<S>>,
    /// By the position of each atom of the molecule.
    gradient: &'a mut [Vector3<f64>],
}

impl<S: Simd> Derivatives<'_, S> {
    /// Takes the derivative by the logarithm of a cell through each of its walls.
    #[inline(always)]
    fn add_cell(&mut self, block: &Block<S>, walls: &Walls<S>, centre: usize, by_log_cell: &PerPoint<S>) {
        let (step, list, distances) = (walls.step, &walls.neighbours.list, &walls.distances_bohr[..]);
        self.by_distance.resize(list.len(), block.splat(0.0));
        let (own, own_distances) = (list[centre], &distances[centre]);
        let (mut by_own_distance, mut by_own_position) = (self.by_distance[centre], Vector3::zeros());
        for (index, &other) in walls.centres.iter().enumerate() {
            let (other, wall) = (other as usize, walls.wall(index));
            let (distances, by_distance) = (&distances[other], &mut self.by_distance[other]);
            let mut by_log_lag = f64x8::splat(block.simd, 0.0);
            for vector in 0..VECTORS {
                let lag_bohr = own_distances[vector] - distances[vector];
                let by_lag = by_log_cell[vector] * step.log_derivative(wall, lag_bohr);
                by_own_distance[vector] += by_lag;
                by_distance[vector] -= by_lag;
                by_log_lag = by_lag.mul_add(lag_bohr, by_log_lag);
            }
            // Widening a wall acts as shrinking the lag.
            let separation_bohr = list[other].position_bohr - own.position_bohr;
            let pull = separation_bohr * (by_log_lag.reduce_sum() * walls.stretches[index]);
            self.gradient[list[other].atom] -= pull;
            by_own_position += pull;
        }
        self.by_distance[centre] = by_own_distance;
        self.gradient[own.atom] += by_own_position;
    }

    /// Turns the derivatives by distance into those by the atoms' positions, and returns those by the points'.
    #[inline(always)]
    fn leave(&mut self, block: &Block<S>, walls: &Walls<S>) -> [Vectors<S>; VECTORS] {
        let no_vectors = Vectors::splat(block.simd, Vector3::zeros());
        let mut by_point = [no_vectors; VECTORS];
        for (octet, &lanes) in walls.measured.iter().enumerate() {
            for centre in SetLanes(lanes).map(|lane| octet * LANES + lane) {
                let (own, distances_bohr) = (&walls.neighbours.list[centre], &walls.distances_bohr[centre]);
                let by_distance = std::mem::replace(&mut self.by_distance[centre], block.splat(0.0));
                let mut sum = no_vectors;
                for (vector, by_point) in by_point.iter_mut().enumerate() {
                    // A point can lie on a nucleus, where every step of that centre is flat.
                    let scale = by_distance[vector] / distances_bohr[vector].max(1e-150);
                    let offsets_bohr = block.points_bohr(vector).minus(own.position_bohr);
                    by_point.add_scaled(offsets_bohr, scale);
                    sum.add_scaled(offsets_bohr, scale);
                }
                self.gradient[own.atom] -= sum.sum();
            }
        }
        by_point
    }
}
