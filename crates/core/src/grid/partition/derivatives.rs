//! How one atom's shares of its points change as the other atoms move.
//!
//! With cells `P_B` and their sum `Z`, the parent A has the share `p = P_A/Z`, and
//! `d ln p = Σ_B (δ_AB − P_B/Z) d ln P_B`: Johnson, Gill and Pople, J. Chem. Phys. 98, 5612 (1993).
//! The grid already holds `p`, so the parent's cell gives `Z`, and each cell is differentiated as soon as it is known.
//! A step depends on the atoms through `(r_C − r_B)/R_BC` alone.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use nalgebra::Vector3;

use super::block::{BLOCK_POINTS, Block, PerPoint, VECTORS};
use super::cells::{CellObserver, Cells};
use super::lanes::{LANES, SetLanes, Vectors};
use super::neighbours::{Neighbours, PARENT};
use super::step::{Becke, Ssf, Step};
use super::walls::Walls;
use crate::grid::PartitionScheme;
use crate::grid::centres::{Centre, Centres};

/// Stands in for a divisor of 0, whose dividend is then 0 too.
const LEAST_DIVISOR: f64 = 1e-150;

/// A point that its parent atom shares with others.
#[derive(Clone, Copy)]
pub(in crate::grid) struct SharedPoint {
    /// From the parent.
    pub offset_bohr: [f64; 3],
    /// The parent's share.
    pub share: f64,
    /// The weight times the integrand.
    pub term: f64,
}

/// The gradient of the sum of the terms, as the points stay with their parent, by index in the molecule.
/// The parent is left out, and so is any atom whose gradient is 0. Points that lie close together should be adjacent.
pub(in crate::grid) fn share_gradient(
    partition: PartitionScheme,
    centres: &Centres,
    parent: &Centre,
    points: &[SharedPoint],
) -> Vec<(usize, Vector3<f64>)> {
    let neighbours = Neighbours::new(centres, parent);
    match partition {
        PartitionScheme::Ssf => {
            dispatch!(Level::new(), simd => differentiate::<_, Ssf>(simd, neighbours, points))
        }
        PartitionScheme::Becke => {
            dispatch!(Level::new(), simd => differentiate::<_, Becke>(simd, neighbours, points))
        }
    }
}

#[inline(always)]
fn differentiate<S: Simd, W: Step>(
    simd: S,
    neighbours: Neighbours,
    points: &[SharedPoint],
) -> Vec<(usize, Vector3<f64>)> {
    let mut cells = Cells::<S, W>::new(neighbours);
    let mut derivatives = Derivatives::new(simd);
    let mut offsets_bohr = Vec::with_capacity(BLOCK_POINTS);
    for points in points.chunks(BLOCK_POINTS) {
        offsets_bohr.clear();
        offsets_bohr.extend(points.iter().map(|point| point.offset_bohr));
        let block = Block::new(simd, &offsets_bohr);
        derivatives.enter(&block, points);
        cells.parent_shares(&block, &mut derivatives);
        derivatives.leave(&block, &cells.walls);
    }
    let mut gradients = Vec::new();
    for (neighbour, lanes) in
        cells.walls.neighbours.list.iter().zip(&derivatives.by_position).skip(PARENT + 1)
    {
        let gradient = lanes.sum();
        if gradient != Vector3::zeros() {
            gradients.push((neighbour.atom, gradient));
        }
    }
    gradients
}

/// Derivatives of the sum of the terms. Centres go by their index among the parent's neighbours.
struct Derivatives<S: Simd> {
    shares: PerPoint<S>,
    terms: PerPoint<S>,
    /// `−term/Z`: the derivative by any cell, through the sum of cells.
    by_total: PerPoint<S>,
    /// By the distance from each centre to each point of the block. All 0 between blocks.
    by_distance: Vec<PerPoint<S>>,
    /// By the position of each centre, over all blocks so far, still to be summed over lanes.
    by_position: Vec<Vectors<S>>,
}

impl<S: Simd> Derivatives<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zeros = [f64x8::splat(simd, 0.0); VECTORS];
        Self {
            shares: zeros,
            terms: zeros,
            by_total: zeros,
            by_distance: Vec::new(),
            by_position: Vec::new(),
        }
    }

    /// Takes a block's points. Spare lanes count for nothing.
    #[inline(always)]
    fn enter(&mut self, block: &Block<S>, points: &[SharedPoint]) {
        (self.shares, self.terms) = (block.splat(0.0), block.splat(0.0));
        for (index, point) in points.iter().enumerate() {
            self.shares[index / LANES][index % LANES] = point.share;
            self.terms[index / LANES][index % LANES] = point.term;
        }
    }

    /// The derivative by the logarithm of a cell.
    #[inline(always)]
    fn by_log_cell(&mut self, block: &Block<S>, centre: usize, cell: &PerPoint<S>) -> PerPoint<S> {
        let mut derivatives = block.splat(0.0);
        for (vector, derivative) in derivatives.iter_mut().enumerate() {
            if centre == PARENT {
                let by_cell = self.terms[vector] / cell[vector].max(LEAST_DIVISOR);
                self.by_total[vector] = -by_cell * self.shares[vector];
                *derivative = by_cell * cell[vector];
            }
            *derivative += self.by_total[vector] * cell[vector];
        }
        derivatives
    }

    /// Turns the derivatives by distance into derivatives by position, once for all the cells of the block.
    #[inline(always)]
    fn leave(&mut self, block: &Block<S>, walls: &Walls<S>) {
        for (octet, &lanes) in walls.measured().iter().enumerate() {
            for centre in SetLanes(lanes).map(|lane| octet * LANES + lane) {
                let (place_bohr, distances_bohr) =
                    (walls.neighbours.list[centre].offset_bohr, &walls.distances_bohr[centre]);
                let by_distance = std::mem::replace(&mut self.by_distance[centre], block.splat(0.0));
                let mut sum = self.by_position[centre];
                for vector in 0..VECTORS {
                    // A point can lie on a nucleus, where every step of that centre is flat.
                    let scale = -by_distance[vector] / distances_bohr[vector].max(LEAST_DIVISOR);
                    sum.add_scaled(block.points_bohr(vector).minus(place_bohr), scale);
                }
                self.by_position[centre] = sum;
            }
        }
    }
}

impl<S: Simd> CellObserver<S> for Derivatives<S> {
    #[inline(always)]
    fn observe<W: Step>(&mut self, block: &Block<S>, walls: &Walls<S>, centre: usize, cell: &PerPoint<S>) {
        let (simd, list, distances) = (block.simd, &walls.neighbours.list, &walls.distances_bohr);
        let (zero, no_vectors) = (f64x8::splat(simd, 0.0), Vectors::splat(simd, Vector3::zeros()));
        self.by_distance.resize(list.len(), block.splat(0.0));
        self.by_position.resize(list.len(), no_vectors);

        let by_log_cell = self.by_log_cell(block, centre, cell);
        let mut live = 0;
        for (vector, derivative) in by_log_cell.iter().enumerate() {
            live |= u64::from(!derivative.simd_eq(zero).all_true()) << vector;
        }
        let own_distances = &distances[centre];
        let (mut by_own_distance, mut by_own_position) = (self.by_distance[centre], self.by_position[centre]);
        let (others, slopes) = walls.found();
        for (&other, &slope) in others.iter().zip(slopes) {
            let other = other as usize;
            let (distances, by_distance) = (&distances[other], &mut self.by_distance[other]);
            let mut by_log_lead = zero;
            for vector in SetLanes(live) {
                let lead_bohr = distances[vector] - own_distances[vector];
                let by_lead = by_log_cell[vector] * W::log_derivative_across(lead_bohr, slope);
                by_distance[vector] += by_lead;
                by_own_distance[vector] -= by_lead;
                by_log_lead = by_lead.mul_add(lead_bohr, by_log_lead);
            }
            // Stretching the separation acts as shrinking the lead, and `d ln R = R·dR/R²`.
            let separation_bohr = Vectors::splat(simd, list[other].offset_bohr - list[centre].offset_bohr);
            let scale = by_log_lead * (2.0 * W::HALF_WIDTH * slope).powi(2);
            self.by_position[other].add_scaled(separation_bohr, -scale);
            by_own_position.add_scaled(separation_bohr, scale);
        }
        (self.by_distance[centre], self.by_position[centre]) = (by_own_distance, by_own_position);
    }
}
