//! Superposed atomic densities: a density matrix for a molecule that came without one.
//!
//! Each element gets a spherical, spin-restricted Kohn-Sham calculation in its own shells, with exchange-only
//! LDA and the neutral atom's ground configuration spread evenly over each open subshell.
//! Van Lenthe, Zwaans, Van Dam and Guest, J. Comput. Chem. 27, 926 (2006).
//!
//! ```
//! use xc_integrate_formats::{BasisSet, LengthUnit, parse_xyz};
//!
//! let molecule = parse_xyz("H 0 0 0\nI 0 0 1.609", LengthUnit::Angstrom)?;
//! let set = BasisSet::bundled("def2-svp")?;
//! let basis = set.for_molecule(&molecule, None)?;
//! let guess = xc_integrate_guess::superposed_atoms(&molecule, &basis, |element| set.core_potential(element))?;
//! assert_eq!(guess.electrons(), 26); // a core potential replaces 28 of iodine's
//! assert_eq!(guess.total().dim(), (31, 31));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atom;
mod channel;
mod configuration;
mod error;
mod mixing;
mod radial_grid;

use ndarray::{Array2, Array3, ArrayD, s};
use xc_integrate_core::basis::Basis;
use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::Molecule;
use xc_integrate_formats::CorePotential;

pub use error::GuessError;

/// A block-diagonal density matrix, and its division between the spins.
#[derive(Clone, Debug)]
pub struct SpinDensities {
    total: Array2<f64>,
    electrons: usize,
}

impl SpinDensities {
    /// The matrix of both spins together.
    pub fn total(&self) -> &Array2<f64> {
        &self.total
    }

    /// Tr(PS): the electrons of the neutral atoms, less those that core potentials replace.
    pub fn electrons(&self) -> usize {
        self.electrons
    }

    /// The alpha and beta matrices, shaped `(2, n, n)`.
    ///
    /// Both are multiples of the total. Of an odd number N of electrons, alpha holds (N + 1)/2, so the
    /// unpaired electron is spread over the whole molecule.
    pub fn alpha_and_beta(&self) -> Array3<f64> {
        let beta_share = (self.electrons / 2) as f64 / self.electrons.max(1) as f64;
        let shares = [1.0 - beta_share, beta_share];
        let size = self.total.nrows();
        Array3::from_shape_fn((2, size, size), |(spin, row, column)| shares[spin] * self.total[[row, column]])
    }

    /// The total, `(n, n)`, if the electrons are even; alpha and beta, `(2, n, n)`, if they are odd.
    pub fn into_lowest_spin(self) -> ArrayD<f64> {
        if self.electrons.is_multiple_of(2) {
            self.total.into_dyn()
        } else {
            self.alpha_and_beta().into_dyn()
        }
    }
}

/// Puts the density of each free atom in its diagonal block. Ghosts get zero.
///
/// An element that has a core potential is solved in it, and holds its valence electrons only; pass
/// `|_| None` for an all-electron basis. Atoms of one element with the same shells are solved once.
pub fn superposed_atoms<'a>(
    molecule: &Molecule,
    basis: &Basis,
    core_potential: impl Fn(Element) -> Option<&'a CorePotential>,
) -> Result<SpinDensities, GuessError> {
    let atoms = molecule.atoms();
    if basis.atom_count() != atoms.len() {
        return Err(GuessError::WrongBasis { atoms: atoms.len(), basis_atoms: basis.atom_count() });
    }
    let mut densities = SpinDensities { total: zero_matrix(basis.function_count())?, electrons: 0 };
    let mut solved = Vec::new();
    for (index, atom) in atoms.iter().enumerate().filter(|(_, atom)| !atom.is_ghost) {
        let (element, shells) = (atom.element, basis.shells_on(index));
        let potential = core_potential(element);
        let place = solved.iter().position(|(kind, _)| *kind == (element, shells)).unwrap_or(solved.len());
        if place == solved.len() {
            solved.push(((element, shells), atom::density_matrix(element, shells, potential)?));
        }
        let functions = basis.functions_on(index);
        densities.total.slice_mut(s![functions.clone(), functions]).assign(&solved[place].1);
        densities.electrons += element.atomic_number() - potential.map_or(0, CorePotential::core_electrons);
    }
    Ok(densities)
}

/// A square of zeros, or an error where a plain allocation would abort.
fn zero_matrix(functions: usize) -> Result<Array2<f64>, GuessError> {
    Vec::<f64>::new()
        .try_reserve_exact(functions.saturating_mul(functions))
        .map_err(|_| GuessError::OutOfMemory { functions })?;
    Ok(Array2::zeros((functions, functions)))
}
