//! Files that hold a geometry, a basis and orbitals: Molden and fchk.

mod dialect;
pub(crate) mod fchk;
pub(crate) mod molden;
mod orbitals;
mod probe;
mod shells;

use ndarray::{Array2, Array3, ArrayD, Axis};
use xc_integrate_core::basis::{Basis, MappedFunction};
use xc_integrate_core::molecule::Molecule;

use crate::error::{Fault, FileError};
use orbitals::Orbital;

/// The contents of a Molden or fchk file, in this library's order and normalisation.
#[derive(Clone, Debug)]
pub struct Wavefunction {
    molecule: Molecule,
    basis: Basis,
    nuclear_charges: Vec<f64>,
    /// What each of the file's functions is in the basis.
    map: Vec<MappedFunction>,
    /// The occupied orbitals.
    orbitals: Vec<Orbital>,
    /// Matrices that replace those of the orbitals: the total, and alpha less beta. Each is the lower triangle
    /// by rows, over the file's functions.
    stored: [Option<Vec<f64>>; 2],
    is_restricted: bool,
    convention: String,
    source: &'static str,
}

impl Wavefunction {
    /// The atoms.
    pub fn molecule(&self) -> &Molecule {
        &self.molecule
    }

    /// The basis. Some of its shells may be spherical and others Cartesian.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// Each atom's charge, less the core electrons that the file says a potential replaces; 0 for a ghost.
    pub fn nuclear_charges(&self) -> &[f64] {
        &self.nuclear_charges
    }

    /// In words, the normalisation under which the file's orbitals proved orthonormal.
    pub fn convention(&self) -> &str {
        &self.convention
    }

    /// In words, which of the file's data make up the density.
    pub fn density_source(&self) -> &str {
        self.source
    }

    /// Whether the density is one total, and not alpha and beta.
    pub fn is_restricted(&self) -> bool {
        self.is_restricted
    }

    /// Builds the density: `(n, n)` if restricted, and else `(2, n, n)` for alpha and beta.
    pub fn density(&self) -> Result<ArrayD<f64>, FileError> {
        let (spins, functions) = (if self.is_restricted { 1 } else { 2 }, self.basis.function_count());
        // A plain allocation would abort.
        Vec::<f64>::new()
            .try_reserve_exact((spins + 1) * functions * functions)
            .map_err(|_| Fault::OutOfMemory { functions })?;
        let mut density = Array3::zeros((spins, functions, functions));
        // The shares of the total and of the spin density in each matrix.
        let shares: &[[f64; 2]] = if self.is_restricted { &[[1.0, 0.0]] } else { &[[0.5, 0.5], [0.5, -0.5]] };
        for (mut matrix, shares) in density.outer_iter_mut().zip(shares) {
            let [total, spin] =
                [0, 1].map(|part| if self.stored[part].is_some() { 0.0 } else { shares[part] });
            let occupation = |[alpha, beta]: [f64; 2]| total * (alpha + beta) + spin * (alpha - beta);
            orbitals::fill_density(matrix.view_mut(), &self.orbitals, &self.map, occupation);
            for (triangle, &share) in self.stored.iter().zip(shares) {
                triangle.iter().for_each(|triangle| matrix.scaled_add(share, &self.unpacked(triangle)));
            }
        }
        Ok(if self.is_restricted { density.remove_axis(Axis(0)).into_dyn() } else { density.into_dyn() })
    }

    /// A lower triangle over the file's functions, as a whole matrix over the basis's.
    fn unpacked(&self, triangle: &[f64]) -> Array2<f64> {
        let mut matrix = Array2::zeros((self.map.len(), self.map.len()));
        let pairs =
            (0..self.map.len()).flat_map(|row| self.map[..=row].iter().map(move |column| (row, column)));
        for ((row, column), element) in pairs.zip(triangle) {
            let row = self.map[row];
            matrix[[row.index, column.index]] = element * row.scale * column.scale;
            matrix[[column.index, row.index]] = element * row.scale * column.scale;
        }
        matrix
    }
}
