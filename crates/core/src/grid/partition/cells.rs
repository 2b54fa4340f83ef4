//! Cell functions on a block of points, from only the centres that can matter there.
//!
//! Cells are finished one at a time, nearest first. Each step `s` of a cell towards an unfinished rival gives that
//! rival the factor `1 − s`. No step exceeds 1, so a rival is dropped as soon as its product is negligible.

use fearless_simd::{f64x8, prelude::*};
use nalgebra::Vector3;

use super::Tiling;
use super::block::{Block, PerPoint, VECTORS, any_above, flush, greatest};
use super::lanes::LANES;
use super::walls::Walls;
use crate::grid::GridPoint;

/// How many steps are multiplied in between two looks at whether a cell still counts.
const WALLS_PER_CHECK: usize = 32;

/// The sum of the cells is taken to be at least this. It can be less only far outside a huge molecule.
const LEAST_TOTAL: f64 = 1e-150;

/// A wall is passed over if it changes a cell by less than this part of what is negligible, since many add up.
const WALL_ERROR: f64 = 0.01;

/// Working memory for a group of blocks. Centres go by their index among the group's neighbours.
pub(super) struct Cells<'a, S: Simd> {
    pub walls: Walls<'a, S>,
    /// The centres whose cells count on the last block.
    pub owners: Vec<usize>,
    /// The cell of each owner, and the product so far of each rival.
    pub products: Vec<PerPoint<S>>,
    /// The sum of the owners' cells.
    pub total: PerPoint<S>,
    /// The centres whose cells are unfinished, and may still count.
    rivals: Vec<u64>,
}

impl<'a, S: Simd> Cells<'a, S> {
    /// For the points with these indices.
    #[inline(always)]
    pub fn new(simd: S, tiling: &'a Tiling, points: &[GridPoint], group: &[u32]) -> Self {
        let sample =
            group.iter().step_by(64).map(|&index| Vector3::from(points[index as usize].position_bohr));
        let walls = Walls::new(tiling, sample.clone().sum::<Vector3<f64>>() / sample.len() as f64);
        let total = [f64x8::splat(simd, 0.0); VECTORS];
        Self { walls, owners: Vec::new(), products: Vec::new(), total, rivals: Vec::new() }
    }

    /// For each point, its parent's cell over the sum of all cells. A cell counts where its share is above `least`.
    #[inline(always)]
    pub fn parent_shares(&mut self, block: &Block<S>, least: &PerPoint<S>) -> PerPoint<S> {
        let (mut floor, mut shares) = (block.splat(LEAST_TOTAL), block.splat(0.0));
        self.total = floor;
        self.owners.clear();
        let mut next = Some(self.start(block, least));
        while let Some(centre) = next {
            let mut cell = self.cross_rivals(centre);
            // All the walls of the first cell face rivals.
            if self.owners.is_empty() || self.cross_the_rest(block, centre, &mut cell, &floor) {
                let atom = self.walls.neighbours.list[centre].atom as f64;
                for vector in 0..VECTORS {
                    self.total[vector] += cell[vector].max(0.0);
                    floor[vector] = self.total[vector] * least[vector];
                    shares[vector] = block.parents[vector].simd_eq(atom).select(cell[vector], shares[vector]);
                }
                self.products[centre] = cell;
                self.owners.push(centre);
            }
            next = self.take_nearest_rival(block, &floor);
        }
        flush(&mut shares, &floor);
        for (share, total) in shares.iter_mut().zip(self.total) {
            *share /= total;
        }
        shares
    }

    /// Returns the nearest centre. All that it does not shut out become rivals.
    #[inline(always)]
    fn start(&mut self, block: &Block<S>, least: &PerPoint<S>) -> usize {
        let (nearest, ones) = (self.walls.enter(block), block.splat(1.0));
        self.walls.search(block, nearest, allowed_error(&ones, least));
        self.rivals.clone_from(&self.walls.centres);
        self.products.resize(self.walls.neighbours.list.len(), ones);
        for centre in self.rivals.iter().map(|&rival| rival as usize).chain([nearest]) {
            self.products[centre] = ones;
            self.walls.set_hidden(centre, true);
        }
        nearest
    }

    /// Multiplies in the steps between a centre and each rival, on both sides, and returns the centre's product.
    #[inline(always)]
    fn cross_rivals(&mut self, centre: usize) -> PerPoint<S> {
        let (walls, mut cell) = (&self.walls, self.products[centre]);
        let (step, distances, products) = (walls.step, &walls.distances_bohr[..], &mut self.products[..]);
        let own_distances = distances[centre];
        for (index, &rival) in walls.centres.iter().enumerate() {
            let steps = step.values(walls.wall(index), &own_distances, &distances[rival as usize]);
            for (vector, product) in products[rival as usize].iter_mut().enumerate() {
                cell[vector] *= steps[vector];
                *product = (-*product).mul_add(steps[vector], *product);
            }
        }
        cell
    }

    /// Multiplies in a centre's steps towards all but the owners and rivals. Says whether its cell still counts.
    #[inline(always)]
    fn cross_the_rest(
        &mut self,
        block: &Block<S>,
        centre: usize,
        cell: &mut PerPoint<S>,
        floor: &PerPoint<S>,
    ) -> bool {
        if !any_above(cell, floor) {
            return false;
        }
        self.walls.search(block, centre, allowed_error(cell, floor));
        let (walls, mut product) = (&self.walls, *cell);
        let (step, distances) = (walls.step, &walls.distances_bohr[..]);
        let own_distances = distances[centre];
        for (run, others) in walls.centres.chunks(WALLS_PER_CHECK).enumerate() {
            // This keeps dead lanes out of the slow subnormal range.
            flush(&mut product, floor);
            for (index, &other) in (run * WALLS_PER_CHECK..).zip(others) {
                let steps = step.values(walls.wall(index), &own_distances, &distances[other as usize]);
                for vector in 0..VECTORS {
                    product[vector] *= steps[vector];
                }
            }
            if !any_above(&product, floor) {
                return false;
            }
        }
        *cell = product;
        true
    }

    /// Drops the rivals that no longer count. Takes out the nearest, and shapes its walls towards the others.
    #[inline(always)]
    fn take_nearest_rival(&mut self, block: &Block<S>, floor: &PerPoint<S>) -> Option<usize> {
        let (mut kept, mut nearest) = (0, (f64::INFINITY, 0));
        for place in 0..self.rivals.len() {
            let rival = self.rivals[place] as usize;
            let counts = any_above(&self.products[rival], floor);
            let distances = &self.walls.distances_bohr[rival];
            let remoteness =
                if counts { distances[0][0] + distances[VECTORS - 1][LANES - 1] } else { f64::INFINITY };
            nearest = std::hint::select_unpredictable(remoteness < nearest.0, (remoteness, kept), nearest);
            self.walls.set_hidden(rival, counts);
            self.rivals[kept] = rival as u64;
            kept += usize::from(counts);
        }
        self.rivals.truncate(kept);
        if kept == 0 {
            return None;
        }
        let centre = self.rivals.swap_remove(nearest.1) as usize;
        self.walls.centres.clone_from(&self.rivals);
        self.walls.shape(block.simd, centre);
        Some(centre)
    }
}

/// How far a step may be off, if it multiplies a cell of at most this size.
#[inline(always)]
pub(super) fn allowed_error<S: Simd>(cell: &PerPoint<S>, negligible: &PerPoint<S>) -> f64 {
    let mut ratios = *cell;
    for (ratio, &negligible) in ratios.iter_mut().zip(negligible) {
        *ratio = ratio.abs() / negligible;
    }
    WALL_ERROR / greatest(&ratios).clamp(1.0, 1e18)
}
