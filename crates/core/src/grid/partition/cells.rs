//! Cell functions on a block of points, from only the centres that can matter there.

use std::marker::PhantomData;

use fearless_simd::{f64x8, prelude::*};
use nalgebra::Vector3;

use super::LEAST_SHARE;
use super::block::{Block, PerPoint, VECTORS};
use super::lanes::{LANES, SetLanes};
use super::neighbours::Neighbours;
use super::step::Step;

/// The parent atom's index among its neighbours.
const PARENT: usize = 0;

/// Where the centres lie whose wall with one centre, A, may cross a block.
///
/// For a point at `y` from A and a centre at `D` from A, `μ > −a` is `(1 − a²) D² − 2 y·D < 2 a |y| |D|`.
/// Taking `y` at the block's middle changes `y·D` by at most the block's radius times `|D|`.
struct Range {
    origin_bohr: Vector3<f64>,
    twice_middle_bohr: Vector3<f64>,
    slack_squared: f64,
    /// No such centre is farther than this from the parent.
    horizon_bohr: f64,
}

/// Working memory for the blocks of one parent atom. Centres go by their index among its neighbours.
pub(super) struct Cells<'a, S: Simd, W: Step> {
    pub neighbours: Neighbours<'a>,
    /// From each centre to the points of the current block, computed on first use.
    distances_bohr: Vec<PerPoint<S>>,
    /// For each octet of centres, a mask of those whose distances are known.
    measured: Vec<u64>,
    /// The other centres whose cells the parent's wall does not shut out, with their nearness as a key.
    rivals: Vec<(u32, u32)>,
    /// The centres whose cells have been found to count.
    owners: Vec<usize>,
    parent_distance_bohr: f64,
    step: PhantomData<W>,
}

impl<'a, S: Simd, W: Step> Cells<'a, S, W> {
    pub fn new(neighbours: Neighbours<'a>) -> Self {
        Self {
            neighbours,
            distances_bohr: Vec::new(),
            measured: Vec::new(),
            rivals: Vec::new(),
            owners: Vec::new(),
            parent_distance_bohr: 0.0,
            step: PhantomData,
        }
    }

    /// The parent's cell function over the sum of all cell functions.
    #[inline(always)]
    pub fn parent_shares(&mut self, block: &Block<S>) -> PerPoint<S> {
        self.find_rivals(block);
        let mut total = PerPoint::splat(block.simd, 0.0);
        let mut shares = total;
        // All the cells that are left out add up to less than one rounding of the total.
        let negligible = LEAST_SHARE.min(0.5 * f64::EPSILON / self.rivals.len() as f64);
        self.owners.clear();
        for rival in 0..self.rivals.len() {
            let centre = self.rivals[rival].1 as usize;
            let floor = total.scaled(negligible);
            match self.cell(block, centre, &floor) {
                Some(cell) => {
                    self.owners.push(centre);
                    for vector in 0..VECTORS {
                        total[vector] += cell[vector];
                    }
                    if centre == PARENT {
                        shares = cell;
                    }
                }
                None if centre == PARENT => return shares,
                None => {}
            }
        }
        for vector in 0..VECTORS {
            shares[vector] /= total[vector].max(f64::MIN_POSITIVE);
        }
        shares
    }

    /// Lists the centres that may have a share, nearest first: those have the large cells, and shut out the rest.
    #[inline(always)]
    fn find_rivals(&mut self, block: &Block<S>) {
        let to_parent = block.distances_to(Vector3::zeros());
        self.parent_distance_bohr = to_parent.max();
        self.measured.clear();
        let range = self.range(block, Vector3::zeros(), self.parent_distance_bohr);
        self.rivals.clear();
        let mut octet = 0;
        while self.neighbours.starts_within(octet, range.horizon_bohr) {
            let lanes = self.walls(block, &range, octet).0 | u64::from(octet == 0);
            self.measure(block, octet, lanes);
            let offsets = self.neighbours.octets[octet].offsets(block.simd);
            let squares = offsets.minus(block.middle_bohr).norm_squared();
            for lane in SetLanes(lanes) {
                self.rivals.push(((squares[lane] as f32).to_bits(), (octet * LANES + lane) as u32));
            }
            octet += 1;
        }
        self.rivals.sort_unstable_by_key(|&(nearness, centre)| u64::from(nearness) << 32 | u64::from(centre));
    }

    /// A centre's cell function, unless it is nowhere above `floor`. No factor exceeds 1, so a product only falls.
    #[inline(always)]
    fn cell(&mut self, block: &Block<S>, centre: usize, floor: &PerPoint<S>) -> Option<PerPoint<S>> {
        let (origin_bohr, distances) =
            (self.neighbours.list[centre].offset_bohr, self.distances_bohr[centre]);
        // Whatever shuts a centre out is an owner or is shut out by one, so the owners alone reject most rivals.
        let mut bound = PerPoint::splat(block.simd, 1.0);
        for &owner in &self.owners {
            let separation_bohr = (self.neighbours.list[owner].offset_bohr - origin_bohr).norm();
            self.apply_wall(&mut bound, &distances, owner, 0.5 / W::HALF_WIDTH / separation_bohr);
            if !bound.exceeds_somewhere(floor) {
                return None;
            }
        }

        let range = self.range(block, origin_bohr, distances.max());
        let mut cell = PerPoint::splat(block.simd, 1.0);
        let mut octet = 0;
        while self.neighbours.starts_within(octet, range.horizon_bohr) {
            let (lanes, separations_squared) = self.walls(block, &range, octet);
            if lanes != 0 {
                self.measure(block, octet, lanes);
                let slopes = f64x8::splat(block.simd, 0.5 / W::HALF_WIDTH) / separations_squared.sqrt();
                for lane in SetLanes(lanes) {
                    self.apply_wall(&mut cell, &distances, octet * LANES + lane, slopes[lane]);
                }
                if !cell.exceeds_somewhere(floor) {
                    return None;
                }
            }
            octet += 1;
        }
        Some(cell)
    }

    /// Multiplies a cell by its step towards another centre. `slope` is `dt/d(r_B − r_A)`.
    #[inline(always)]
    fn apply_wall(&self, cell: &mut PerPoint<S>, distances: &PerPoint<S>, other: usize, slope: f64) {
        let other_distances = &self.distances_bohr[other];
        for vector in 0..VECTORS {
            let t = (other_distances[vector] - distances[vector]).mul_add(slope, 0.5);
            cell[vector] *= W::value(t.max(0.0).min(1.0));
        }
    }

    /// The range of a centre that is at most `distance_bohr` from the points. Lists the neighbours in it.
    #[inline(always)]
    fn range(&mut self, block: &Block<S>, origin_bohr: Vector3<f64>, distance_bohr: f64) -> Range {
        let horizon_bohr = self.parent_distance_bohr + W::REACH * distance_bohr;
        self.neighbours.cover(horizon_bohr);
        Range {
            origin_bohr,
            twice_middle_bohr: 2.0 * (block.middle_bohr - origin_bohr),
            slack_squared: (2.0 * (W::CUTOFF * distance_bohr + block.radius_bohr)).powi(2),
            horizon_bohr,
        }
    }

    /// A mask of the centres of an octet that are in a range, and their squared distances from its origin.
    /// The centre at the origin is never among them.
    #[inline(always)]
    fn walls(&self, block: &Block<S>, range: &Range, octet: usize) -> (u64, f64x8<S>) {
        let separations = self.neighbours.octets[octet].offsets(block.simd).minus(range.origin_bohr);
        let squares = separations.norm_squared();
        let excess = squares.mul_sub(1.0 - W::CUTOFF * W::CUTOFF, separations.dot(range.twice_middle_bohr));
        ((excess * excess.abs()).simd_lt(squares * range.slack_squared).to_bitmask(), squares)
    }

    /// Makes sure that the distances are known for some centres of an octet.
    #[inline(always)]
    fn measure(&mut self, block: &Block<S>, octet: usize, lanes: u64) {
        if self.measured.len() <= octet {
            self.measured.resize(self.neighbours.octets.len(), 0);
            self.distances_bohr.resize(self.measured.len() * LANES, PerPoint::splat(block.simd, 0.0));
        }
        for lane in SetLanes(lanes & !self.measured[octet]) {
            let centre = octet * LANES + lane;
            self.distances_bohr[centre] = block.distances_to(self.neighbours.list[centre].offset_bohr);
        }
        self.measured[octet] |= lanes;
    }
}
