//! Atoms and their positions.

use nalgebra::Point3;

use crate::element::Element;
use crate::space::Tree;

/// One bohr in Angstrom: the CODATA 2010 value, which PySCF uses.
pub const ANGSTROM_PER_BOHR: f64 = 0.529_177_210_92;

/// The most atoms that a molecule may have.
pub const MAX_ATOMS: usize = 100_000;

/// The largest coordinate. Farther out, f64 cannot place a grid point to 1e-10 bohr.
pub const MAX_COORDINATE_BOHR: f64 = 1e6;

/// Nuclei closer than this are taken for a mistake in the input.
const LEAST_NUCLEAR_DISTANCE_BOHR: f64 = 0.01;

/// A centre that carries basis functions and grid points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Atom {
    /// Decides the atom's grid and, in a basis set, its functions.
    pub element: Element,
    /// Cartesian coordinates.
    pub position_bohr: [f64; 3],
    /// A ghost has functions and grid points, but no nucleus and no electrons.
    pub is_ghost: bool,
}

impl Atom {
    /// An ordinary atom.
    pub fn new(element: Element, position_bohr: [f64; 3]) -> Self {
        Self { element, position_bohr, is_ghost: false }
    }

    /// A ghost centre, as in a counterpoise calculation.
    pub fn ghost(element: Element, position_bohr: [f64; 3]) -> Self {
        Self { element, position_bohr, is_ghost: true }
    }

    /// The distance to another atom.
    pub fn distance_bohr(&self, other: &Atom) -> f64 {
        nalgebra::distance(&Point3::from(self.position_bohr), &Point3::from(other.position_bohr))
    }
}

/// Why some atoms are not a molecule. The fields count atoms from 0, the messages from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum MoleculeError {
    #[error("there are no atoms")]
    Empty,
    #[error("{found} atoms are more than the limit of {MAX_ATOMS}")]
    TooManyAtoms { found: usize },
    #[error("atom {} has a coordinate that is not finite or lies beyond {MAX_COORDINATE_BOHR:e} bohr", atom + 1)]
    BadCoordinate { atom: usize },
    #[error("atoms {} and {} are at the same place", first + 1, second + 1)]
    CoincidentNuclei { first: usize, second: usize },
}

/// One or more atoms at finite positions, with no two nuclei in one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Molecule {
    atoms: Vec<Atom>,
}

impl Molecule {
    /// Checks the atoms and keeps their order.
    pub fn new(atoms: Vec<Atom>) -> Result<Self, MoleculeError> {
        if atoms.is_empty() {
            return Err(MoleculeError::Empty);
        }
        if atoms.len() > MAX_ATOMS {
            return Err(MoleculeError::TooManyAtoms { found: atoms.len() });
        }
        let is_placed = |atom: &Atom| atom.position_bohr.iter().all(|x| x.abs() <= MAX_COORDINATE_BOHR);
        if let Some(atom) = atoms.iter().position(|atom| !is_placed(atom)) {
            return Err(MoleculeError::BadCoordinate { atom });
        }
        if let Some((first, second)) = coincident_nuclei(&atoms) {
            return Err(MoleculeError::CoincidentNuclei { first, second });
        }
        Ok(Self { atoms })
    }

    /// The atoms, in the order given.
    pub fn atoms(&self) -> &[Atom] {
        &self.atoms
    }
}

/// The first nucleus that lies on an earlier one, after the first of those.
fn coincident_nuclei(atoms: &[Atom]) -> Option<(usize, usize)> {
    let nuclei = atoms.iter().enumerate().filter(|(_, atom)| !atom.is_ghost);
    let mut places = nuclei.map(|(index, atom)| (index, atom.position_bohr));
    let tree = Tree::new(places.clone());
    places.find_map(|(second, place)| {
        let mut first = second;
        tree.visit_within(place.into(), LEAST_NUCLEAR_DISTANCE_BOHR, |other, _| first = first.min(other));
        (first < second).then_some((first, second))
    })
}
