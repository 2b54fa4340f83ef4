//! The part of a nuclear gradient that comes from the change in the grid's weights.

use rayon::prelude::*;

use super::partition::{Integrand, LEAST_SHARE, Tiling};
use super::{GridError, GridPoint, Partition};
use crate::molecule::Molecule;
use crate::space::{LEAF_POINTS, compact_order};

/// For each atom A, `Σ_p integrand_p ∂weight_p/∂R_A`, as each point moves rigidly with its parent atom.
///
/// `points` may come from any program, in any order, with any left out and any of weight 0 added. Their weights
/// must be those of this molecule and partition: others are an error. An energy density in hartree/bohr³ gives
/// hartree/bohr. What is less than 1e-15 of the mean `|weight × integrand|` is left out.
///
/// Runs on the current rayon pool. No bit of the result depends on the number of threads.
///
/// # Panics
/// If `integrand` has not one value for each point, or a weighted point's atom is not in the molecule.
pub fn weight_gradient(
    molecule: &Molecule,
    partition: &Partition,
    points: &[GridPoint],
    integrand: &[f64],
) -> Result<Vec<[f64; 3]>, GridError> {
    assert_eq!(points.len(), integrand.len(), "the integrand needs one value for each point");
    let tiling = Tiling::new(molecule, partition)?;
    let term = |index: usize| (points[index].weight * integrand[index]).abs();
    let starts = (0..points.len()).into_par_iter().step_by(1 << 14);
    let sums: Vec<f64> = starts.map(|start| (start..points.len()).take(1 << 14).map(term).sum()).collect();
    let least_term = LEAST_SHARE * sums.iter().sum::<f64>() / points.len().max(1) as f64;
    if !least_term.is_finite() {
        return Err(GridError::NotFinite);
    }

    // A share of 1 is at its maximum, so it has no slope.
    let counts = |&index: &usize| {
        points[index].weight != points[index].unpartitioned_weight && term(index) > least_term
    };
    let shared: Vec<usize> = (0..points.len()).into_par_iter().filter(counts).collect();
    let mut order = compact_order(&shared, |&index| points[index].position_bohr, LEAF_POINTS);
    order.par_iter_mut().for_each(|index| *index = shared[*index as usize] as u32);
    let integrand = Integrand { points, values: integrand, least_term };
    Ok(tiling.gradient(&integrand, &order, molecule.atoms().len())?.into_iter().map(Into::into).collect())
}
