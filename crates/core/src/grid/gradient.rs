//! The part of a nuclear gradient that comes from the change in the grid's weights.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::centres::{Centre, Centres};
use super::partition::{SharedPoint, share_gradient};
use super::{GridError, GridPoint, Partition};
use crate::molecule::Molecule;

/// For each atom A, `Σ_p integrand_p ∂weight_p/∂R_A`, as each point moves rigidly with its parent atom.
///
/// `points` are those that [`Grid::new`](super::Grid::new) gave for this molecule and partition, or some of them,
/// in any order. It is fastest if close points are adjacent, as in the grid or a plan. Points of weight 0 may be
/// added. An energy density in hartree/bohr³ gives hartree/bohr.
///
/// Runs on the current rayon pool. No bit of the result depends on the number of threads.
///
/// # Panics
/// If `integrand` has not one value for each point, or a point's atom is not in the molecule.
pub fn weight_gradient(
    molecule: &Molecule,
    partition: &Partition,
    points: &[GridPoint],
    integrand: &[f64],
) -> Result<Vec<[f64; 3]>, GridError> {
    assert_eq!(points.len(), integrand.len(), "the integrand needs one value for each point");
    let centres = Centres::of(molecule);
    let indices = shared_by_parent(molecule.atoms().len(), points, integrand);
    let of_parent = |parent: &Centre| {
        let shared_point = |&index: &usize| {
            let point = &points[index];
            SharedPoint {
                offset_bohr: (Vector3::from(point.position_bohr) - parent.position_bohr).into(),
                share: point.weight / point.unpartitioned_weight,
                term: point.weight * integrand[index],
            }
        };
        let own: Vec<_> = indices[parent.atom].iter().map(shared_point).collect();
        share_gradient(partition.scheme, &centres, parent, &own)
    };
    let parts: Vec<_> = centres.list.par_iter().with_max_len(1).map(of_parent).collect();

    let mut gradient = vec![Vector3::zeros(); molecule.atoms().len()];
    for (parent, part) in centres.list.iter().zip(parts) {
        for (atom, term) in part {
            gradient[atom] += term;
            // Moving all the atoms together changes no weight.
            gradient[parent.atom] -= term;
        }
    }
    Ok(gradient.into_iter().map(Into::into).collect())
}

/// For each atom, the indices of its points that can contribute. A share of 1 is at its maximum, so it has no slope.
fn shared_by_parent(atom_count: usize, points: &[GridPoint], integrand: &[f64]) -> Vec<Vec<usize>> {
    let entry = |(index, (point, value)): (usize, (&GridPoint, &f64))| {
        let counts = point.weight != point.unpartitioned_weight && point.weight * value != 0.0;
        counts.then_some((point.atom as usize, index))
    };
    let runs = points.par_iter().zip(integrand).enumerate().filter_map(entry).collect_vec_list();
    let mut indices = vec![Vec::new(); atom_count];
    for (parent, index) in runs.into_iter().flatten() {
        indices[parent].push(index);
    }
    indices
}
