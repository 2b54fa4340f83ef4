//! Cell functions on a block of points, from only the centres that can matter there.

use std::marker::PhantomData;

use fearless_simd::{f64x8, prelude::*};

use super::block::{Block, PerPoint, Selection, VECTORS};
use super::lanes::LANES;
use super::neighbours::{Neighbours, PARENT};
use super::step::Step;
use super::walls::Walls;

/// How many steps are multiplied in between two looks at whether a cell still counts.
const WALLS_PER_CHECK: usize = 32;

/// Is shown each cell that counts on a block, the parent's first.
pub(super) trait CellObserver<S: Simd> {
    /// The last search of `walls` was for this cell.
    fn observe<W: Step>(&mut self, block: &Block<S>, walls: &Walls<S>, centre: usize, cell: &PerPoint<S>);
}

/// The shares alone need no observer.
impl<S: Simd> CellObserver<S> for () {
    #[inline(always)]
    fn observe<W: Step>(&mut self, _: &Block<S>, _: &Walls<S>, _: usize, _: &PerPoint<S>) {}
}

/// The cells around one parent atom. Centres go by their index among its neighbours.
pub(super) struct Cells<'a, S: Simd, W: Step> {
    pub walls: Walls<'a, S>,
    /// The centres that the parent does not shut out: remoteness in the high half, index in the low.
    rivals: Vec<u64>,
    /// The centres whose cells have been found to count on the block.
    owners: Vec<usize>,
    step: PhantomData<W>,
}

impl<'a, S: Simd, W: Step> Cells<'a, S, W> {
    pub fn new(neighbours: Neighbours<'a>) -> Self {
        Self { walls: Walls::new(neighbours), rivals: Vec::new(), owners: Vec::new(), step: PhantomData }
    }

    /// The parent's cell function over the sum of all cell functions.
    ///
    /// A cell `c` changes that share by less than `c × parent / total²`. It is left out where this is so small
    /// that all the rivals together could not add up to half a rounding of 1.
    #[inline(always)]
    pub fn parent_shares(&mut self, block: &Block<S>, observer: &mut impl CellObserver<S>) -> PerPoint<S> {
        self.walls.enter(block);
        let parent = self.cell(block, PARENT, &Selection::all(block.simd), &block.splat(0.0));
        observer.observe::<W>(block, &self.walls, PARENT, &parent);
        self.rank_rivals();
        self.owners.clear();
        self.owners.push(PARENT);

        let negligible = 0.5 * f64::EPSILON / self.rivals.len().max(1) as f64;
        let (mut total, mut floor, mut floor_per_square) = (parent, parent, parent);
        for vector in 0..VECTORS {
            // Where the parent has nothing, no cell counts.
            total[vector] = parent[vector].max(1e-150);
            floor_per_square[vector] = parent[vector].recip() * negligible;
            floor[vector] = floor_per_square[vector] * total[vector] * total[vector];
        }
        for rank in 0..self.rivals.len() {
            let rival = self.rivals[rank] as u32 as usize;
            if W::SHUTS_OUT && self.is_shut_out(block, rival) {
                continue;
            }
            let Some(points) = self.points_left_by_owners(block, rival, &floor) else { continue };
            let cell = self.cell(block, rival, &points, &floor);
            observer.observe::<W>(block, &self.walls, rival, &cell);
            self.owners.push(rival);
            for vector in 0..VECTORS {
                total[vector] += cell[vector];
                floor[vector] = floor_per_square[vector] * total[vector] * total[vector];
            }
        }
        let mut shares = parent;
        for vector in 0..VECTORS {
            shares[vector] /= total[vector];
        }
        shares
    }

    /// Takes the centres beyond the parent's walls, nearest first, as those shut out most of the rest.
    #[inline(always)]
    fn rank_rivals(&mut self) {
        self.rivals.clear();
        for &centre in self.walls.found().0 {
            let distances = &self.walls.distances_bohr[centre as usize];
            let remoteness = (distances[0][0] + distances[VECTORS - 1][LANES - 1]) as f32;
            self.rivals.push(u64::from(remoteness.to_bits()) << 32 | centre);
        }
        self.rivals.sort_unstable();
    }

    /// Whether some owner's step is 0 at every point. This needs no root or division, so its answer comes soon.
    #[inline(always)]
    fn is_shut_out(&self, block: &Block<S>, rival: usize) -> bool {
        let (list, distances) = (&self.walls.neighbours.list, &self.walls.distances_bohr);
        let mut open = Selection::all(block.simd);
        for &owner in &self.owners[1..] {
            let limit =
                (list[owner].offset_bohr - list[rival].offset_bohr).norm_squared() * W::CUTOFF.powi(2);
            for (vector, is_open) in open.0.iter_mut().enumerate() {
                let lag_bohr = distances[rival][vector] - distances[owner][vector];
                *is_open &= (lag_bohr * lag_bohr.abs()).simd_lt(limit);
            }
            if open.is_empty() {
                return true;
            }
        }
        false
    }

    /// Where a rival's cell is still above `floor` after only its steps towards the owners so far.
    /// No step exceeds 1, so that bounds the cell, and a step or two rejects most rivals.
    #[inline(always)]
    fn points_left_by_owners(
        &self,
        block: &Block<S>,
        rival: usize,
        floor: &PerPoint<S>,
    ) -> Option<Selection<S>> {
        let (list, distances) = (&self.walls.neighbours.list, &self.walls.distances_bohr);
        let mut bound = block.splat(1.0);
        // The parent comes last, since it is the one owner that is known not to shut the rival out.
        for &owner in self.owners[1..].iter().chain(&[PARENT]) {
            let square = (list[owner].offset_bohr - list[rival].offset_bohr).norm_squared();
            let slope = W::slope(f64x8::splat(block.simd, square))[0];
            for vector in 0..VECTORS {
                bound[vector] *= W::across(distances[owner][vector] - distances[rival][vector], slope);
            }
            if Selection::above(block.simd, &bound, floor).is_empty() {
                return None;
            }
        }
        Some(Selection::above(block.simd, &bound, floor))
    }

    /// A centre's cell function at the selected points where it is above `floor`, and 0 elsewhere.
    #[inline(always)]
    fn cell(
        &mut self,
        block: &Block<S>,
        centre: usize,
        points: &Selection<S>,
        floor: &PerPoint<S>,
    ) -> PerPoint<S> {
        self.walls.search::<W>(block, centre, points);
        let ((others, slopes), distances) = (self.walls.found(), &self.walls.distances_bohr[..]);
        let (zero, one) = (f64x8::splat(block.simd, 0.0), f64x8::splat(block.simd, 1.0));
        let mut cell = block.splat(0.0);
        for vector in 0..VECTORS {
            let own_distances = distances[centre][vector];
            let mut product = points.0[vector].select(one, zero);
            for (others, slopes) in others.chunks(WALLS_PER_CHECK).zip(slopes.chunks(WALLS_PER_CHECK)) {
                if product.simd_gt(floor[vector]).all_false() {
                    break;
                }
                for (&other, &slope) in others.iter().zip(slopes) {
                    product *= W::across(distances[other as usize][vector] - own_distances, slope);
                }
                // This also keeps dead lanes out of the slow subnormal range.
                product = product.simd_gt(floor[vector]).select(product, zero);
            }
            cell[vector] = product;
        }
        cell
    }
}
