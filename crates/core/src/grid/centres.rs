//! The atoms that own a cell of the partition.

use nalgebra::Vector3;

use super::radii::bragg_radius_bohr;
use super::{GridError, SizeAdjustment};
use crate::molecule::{Atom, Molecule};
use crate::space::Tree;

/// A ghost closer than this to another centre is served by that centre's grid. A wall between the two would
/// run through shells that pruning has left with 26 points, and misplace up to 1e-3 of a core electron.
const LEAST_GHOST_DISTANCE_BOHR: f64 = 0.15;

/// An atom with a grid and a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Centre {
    /// The index in the molecule.
    pub atom: usize,
    pub position_bohr: Vector3<f64>,
    /// What the size adjustment compares.
    pub size: f64,
}

/// Centres that all lie apart, so that the distance between any two can be divided by.
pub(super) struct Centres {
    /// In the molecule's order.
    pub list: Vec<Centre>,
    /// Finds indices in `list`.
    pub tree: Tree,
}

impl Centres {
    /// Every atom but the ghosts that lie on a nucleus or on an earlier ghost.
    pub fn new(molecule: &Molecule, adjustment: &SizeAdjustment) -> Result<Self, GridError> {
        let atoms = molecule.atoms();
        let (sizes, is_covered) = (sizes(atoms, adjustment)?, covered_ghosts(atoms));
        let centre =
            |atom: usize| Centre { atom, position_bohr: atoms[atom].position_bohr.into(), size: sizes[atom] };
        let list: Vec<Centre> = (0..atoms.len()).filter(|&atom| !is_covered[atom]).map(centre).collect();
        let tree = Tree::new(list.iter().map(|centre| centre.position_bohr.into()).enumerate());
        Ok(Self { list, tree })
    }
}

fn sizes(atoms: &[Atom], adjustment: &SizeAdjustment) -> Result<Vec<f64>, GridError> {
    let bragg_radii = atoms.iter().map(|atom| bragg_radius_bohr(atom.element));
    match adjustment {
        SizeAdjustment::None => Ok(vec![1.0; atoms.len()]),
        SizeAdjustment::Becke => Ok(bragg_radii.collect()),
        SizeAdjustment::Treutler => Ok(bragg_radii.map(f64::sqrt).collect()),
        SizeAdjustment::Radii(radii) if radii.len() != atoms.len() => {
            Err(GridError::RadiusCount { found: radii.len(), atoms: atoms.len() })
        }
        SizeAdjustment::Radii(radii) => {
            let bad = radii.iter().position(|radius| !(radius.is_finite() && *radius > 0.0));
            bad.map_or_else(|| Ok(radii.clone()), |atom| Err(GridError::BadRadius { atom }))
        }
    }
}

/// For each atom, whether it is a ghost that another centre serves.
fn covered_ghosts(atoms: &[Atom]) -> Vec<bool> {
    let (ghosts, nuclei): (Vec<usize>, Vec<usize>) = (0..atoms.len()).partition(|&atom| atoms[atom].is_ghost);
    let tree = Tree::new(ghosts.iter().map(|&ghost| (ghost, atoms[ghost].position_bohr)));
    let mut is_covered = vec![false; atoms.len()];
    for atom in nuclei.into_iter().chain(ghosts) {
        if !is_covered[atom] {
            let place = atoms[atom].position_bohr.into();
            tree.visit_within(place, LEAST_GHOST_DISTANCE_BOHR, |ghost, _| {
                is_covered[ghost] |= ghost != atom
            });
        }
    }
    is_covered
}
