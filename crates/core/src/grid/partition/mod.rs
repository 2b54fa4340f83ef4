//! Each atom's share of its own points: its cell function over the sum of all cell functions.
//!
//! [`rays`] settles the points that an atom has to itself or has lost. The rest go to [`cells`] in compact
//! blocks, whatever atoms they belong to. [`derivatives`] finds how the same cells change as atoms move.

mod block;
mod cells;
mod derivatives;
mod lanes;
mod neighbours;
mod rays;
mod step;
mod walls;

use fearless_simd::{Level, Simd, dispatch};
use nalgebra::Vector3;
use rayon::prelude::*;

pub(super) use self::derivatives::Integrand;
pub(super) use self::rays::Ray;

use self::block::{BLOCK_POINTS, Block};
use self::cells::Cells;
use self::derivatives::add_gradient;
use self::lanes::LANES;
use self::step::Step;
use super::atomic::AtomicGrid;
use super::centres::{Centre, Centres};
use super::{GridError, GridPoint, Partition, SizeAdjustment};
use crate::molecule::Molecule;

/// A cell with a smaller share is taken for 0: a few roundings of a step. The limit is on the share and not on
/// the weight, because weights near a heavy nucleus are tiny, yet count.
pub(super) const LEAST_SHARE: f64 = 1e-15;

/// The points that use one list of neighbours.
const GROUP_POINTS: usize = 64 * BLOCK_POINTS;

/// The most partial gradients that are held at once.
const MAX_GRADIENT_TASKS: usize = 512;

/// A partition, applied to one molecule.
pub(super) struct Tiling {
    pub centres: Centres,
    step: Step,
}

impl Tiling {
    pub fn new(molecule: &Molecule, partition: &Partition) -> Result<Self, GridError> {
        let centres = Centres::new(molecule, &partition.adjustment)?;
        let is_adjusted = partition.adjustment != SizeAdjustment::None;
        let largest_size = centres.list.iter().map(|centre| centre.size).fold(0.0, f64::max);
        Ok(Self { centres, step: Step { scheme: partition.scheme, is_adjusted, largest_size } })
    }

    /// The points of one centre's grid in which it may have a share.
    pub fn rays(&self, centre: &Centre, grid: &AtomicGrid) -> Vec<Ray> {
        dispatch!(Level::new(), simd => rays::trace(simd, self, centre, grid))
    }

    /// Each parent's share of its point, or 0 if negligible. The order must keep close points together.
    pub fn shares(&self, points: &[GridPoint], order: &[u32]) -> Vec<f64> {
        let mut shares = vec![0.0; order.len()];
        order.par_chunks(GROUP_POINTS).zip(shares.par_chunks_mut(GROUP_POINTS)).for_each(
            |(order, shares)| {
                dispatch!(Level::new(), simd => self.weigh(simd, points, order, shares));
            },
        );
        shares
    }

    /// The weight derivatives of the points in `order`, which must keep close points together.
    pub fn gradient(
        &self,
        integrand: &Integrand,
        order: &[u32],
        atom_count: usize,
    ) -> Result<Vec<Vector3<f64>>, GridError> {
        let of_task = |order: &[u32]| {
            let mut gradient = vec![Vector3::zeros(); atom_count];
            for group in order.chunks(GROUP_POINTS) {
                dispatch!(Level::new(), simd => add_gradient(simd, self, integrand, group, &mut gradient))?;
            }
            Ok(gradient)
        };
        let task_points = (order.len() / MAX_GRADIENT_TASKS + 1).next_multiple_of(GROUP_POINTS);
        let parts: Vec<Result<_, GridError>> =
            order.par_chunks(task_points).with_max_len(1).map(of_task).collect();
        let mut gradient = vec![Vector3::zeros(); atom_count];
        for part in parts {
            gradient.iter_mut().zip(part?).for_each(|(sum, term)| *sum += term);
        }
        Ok(gradient)
    }

    #[inline(always)]
    fn weigh<S: Simd>(&self, simd: S, points: &[GridPoint], group: &[u32], shares: &mut [f64]) {
        let mut cells = Cells::new(simd, self, points, group);
        for (indices, shares) in group.chunks(BLOCK_POINTS).zip(shares.chunks_mut(BLOCK_POINTS)) {
            let block = Block::new(simd, points, indices);
            let found = cells.parent_shares(&block, &block.splat(LEAST_SHARE));
            for (index, share) in shares.iter_mut().enumerate() {
                *share = found[index / LANES][index % LANES];
            }
        }
    }
}
