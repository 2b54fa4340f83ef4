//! Shares out the regions of a grid among processes, by a model of their cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::layout::Layout;
use super::{GridError, GridSettings};
use crate::basis::{Basis, Shell};
use crate::molecule::Molecule;
use crate::space::Tree;

/// A function counts as near a point where it can be larger than this.
const NEAR_VALUE: f64 = 1e-6;

/// Collocation and the functional cost about as much as this many more near functions.
const OVERHEAD_FUNCTIONS: u64 = 100;

/// The points of a region at which near functions are counted.
const PROBES: usize = 64;

/// One of several shares of a grid, each for one process. Their sums and matrices add up to the whole grid's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    /// Which share, from 0.
    pub index: usize,
    /// How many shares there are.
    pub count: usize,
}

impl Part {
    /// All of the grid.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub(super) fn regions(
        self,
        layout: &Layout,
        molecule: &Molecule,
        basis: &Basis,
    ) -> Result<Vec<usize>, GridError> {
        let Self { index, count } = self;
        if index >= count {
            return Err(GridError::NoSuchPart { index, count });
        }
        let regions = 0..layout.regions.count();
        if count == 1 {
            return Ok(regions.collect());
        }
        let (parts, _) = share_out(&region_costs(layout, molecule, basis), count);
        Ok(regions.filter(|&region| parts[region] == index).collect())
    }
}

/// By how much the dearest of `count` parts exceeds their mean, in the model that shares them out: 0.05 is 5%.
pub fn modelled_imbalance(
    molecule: &Molecule,
    settings: &GridSettings,
    basis: &Basis,
    count: usize,
) -> Result<f64, GridError> {
    if count == 0 {
        return Err(GridError::NoSuchPart { index: 0, count });
    }
    let costs = region_costs(&Layout::new(molecule, settings)?, molecule, basis);
    let (_, dearest) = share_out(&costs, count);
    Ok(dearest as f64 * count as f64 / costs.iter().sum::<u64>() as f64 - 1.0)
}

/// Gives each region, dearest first, to the part that has least so far: Graham, SIAM J. Appl. Math. 17, 416
/// (1969). A part so gets regions from all over, and the model's errors even out.
/// Returns each region's part, and the cost of the dearest part.
fn share_out(costs: &[u64], count: usize) -> (Vec<usize>, u64) {
    let mut dearest_first: Vec<usize> = (0..costs.len()).collect();
    dearest_first.sort_by_key(|&region| Reverse(costs[region]));
    let mut loads: BinaryHeap<_> = (0..count.min(costs.len())).map(|part| Reverse((0, part))).collect();
    let (mut parts, mut dearest) = (vec![0; costs.len()], 0);
    for region in dearest_first {
        let Reverse((load, part)) = &mut *loads.peek_mut().expect("there is a part");
        *load += costs[region];
        (parts[region], dearest) = (*part, dearest.max(*load));
    }
    (parts, dearest)
}

/// Points times the square of the near functions.
fn region_costs(layout: &Layout, molecule: &Molecule, basis: &Basis) -> Vec<u64> {
    let (kinds, kind_of_atom) = basis.distinct_atoms();
    let reaches: Vec<Vec<_>> = kinds.iter().map(|shells| shells.iter().map(reach).collect()).collect();
    let farthest_bohr = reaches.iter().flatten().map(|&(reach_bohr, _)| reach_bohr).fold(0.0, f64::max);
    let atoms = molecule.atoms().iter().take(basis.atom_count());
    let tree = Tree::new(atoms.map(|atom| atom.position_bohr).enumerate());
    let cost_at = |&place: &[f64; 3]| {
        let mut functions = OVERHEAD_FUNCTIONS;
        tree.visit_within(place.into(), farthest_bohr, |atom, distance_bohr| {
            for &(reach_bohr, count) in &reaches[kind_of_atom[atom]] {
                functions += count * u64::from(distance_bohr < reach_bohr);
            }
        });
        functions * functions
    };
    let cost = |region: usize| {
        let sample = layout.regions.sample_bohr(region);
        let probes = sample.iter().step_by(sample.len().div_ceil(PROBES).max(1));
        let mean = probes.clone().map(cost_at).sum::<u64>() / probes.len().max(1) as u64;
        mean.max(1) * layout.candidate_count(region).max(1) as u64
    };
    (0..layout.regions.count()).into_par_iter().map(cost).collect()
}

/// The distance within which a shell is near, to 2%, and its number of functions.
fn reach(shell: &Shell) -> (f64, u64) {
    let mut reach_bohr = 0.5;
    while shell.bound_beyond(reach_bohr) > NEAR_VALUE {
        reach_bohr *= 1.02;
    }
    (reach_bohr, shell.function_count() as u64)
}
