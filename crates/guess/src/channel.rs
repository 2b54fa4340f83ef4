//! The radial Kohn-Sham problem of one angular momentum.

use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector};
use xc_integrate_core::basis::Shell;

use crate::configuration::capacity;
use crate::radial_grid::RadialGrid;

/// Combinations of shells with a smaller norm squared are dropped as linearly dependent.
const LEAST_OVERLAP_EIGENVALUE: f64 = 1e-7;

/// Far more than a finite matrix needs.
const MAX_EIGENSOLVER_STEPS: usize = 100_000;

/// The shells of one angular momentum, combined into orthonormal radial functions.
pub struct Channel {
    pub angular_momentum: usize,
    electrons: usize,
    /// `[shell, function]`.
    combinations: DMatrix<f64>,
    /// `[point, function]`.
    values: DMatrix<f64>,
    /// Kinetic energy and the ion's potential, `[function, function]`.
    core_hamiltonian: DMatrix<f64>,
    /// If given, the levels most like these orbitals are filled, and not the lowest.
    followed: Option<DMatrix<f64>>,
}

impl Channel {
    /// Takes the shells of this angular momentum; `ion_potential` is a function of the radius.
    pub fn new(
        angular_momentum: usize,
        electrons: usize,
        shells: &[Shell],
        grid: &RadialGrid,
        ion_potential: impl Fn(f64) -> f64,
    ) -> Option<Self> {
        let own: Vec<_> =
            shells.iter().filter(|shell| shell.angular_momentum() == angular_momentum).collect();
        let table = DMatrix::from_fn(grid.radii_bohr.len(), own.len(), |point, shell| {
            value_and_slope(own[shell], grid.radii_bohr[point])
        });
        let (values, slopes) = (table.map(|(value, _)| value), table.map(|(_, slope)| slope));
        let combinations = orthonormal_combinations(weighted_products(&values, &grid.weights))?;
        let (values, slopes) = (values * &combinations, slopes * &combinations);

        let centrifugal = (angular_momentum * (angular_momentum + 1)) as f64 / 2.0;
        let potential = grid.radii_bohr.map(|radius| centrifugal / radius.powi(2) + ion_potential(radius));
        let core_hamiltonian = weighted_products(&slopes, &grid.weights) / 2.0
            + weighted_products(&values, &grid.weights.component_mul(&potential));
        Some(Self { angular_momentum, electrons, combinations, values, core_hamiltonian, followed: None })
    }

    /// Fills the levels that overlap most with these orbitals from now on.
    /// Gilbert, Besley and Gill, J. Phys. Chem. A 112, 13164 (2008).
    pub fn follow(&mut self, orbitals: &DMatrix<f64>) {
        self.followed = Some(orbitals.clone());
    }

    /// The number of linearly independent shells.
    pub fn function_count(&self) -> usize {
        self.values.ncols()
    }

    /// The number of subshells that hold electrons.
    pub fn occupied_count(&self) -> usize {
        self.electrons.div_ceil(capacity(self.angular_momentum))
    }

    /// The lowest level of one electron in the field of the bare ion, in hartree.
    pub fn bare_ion_level(&self) -> Option<f64> {
        Some(eigenpairs(self.core_hamiltonian.clone())?.first()?.0)
    }

    /// The occupied orbitals in the electrons' own potential, given times the grid's weights.
    /// Each column is scaled by the root of its subshell's electrons.
    pub fn orbitals(&self, weighted_potential: &DVector<f64>) -> Option<DMatrix<f64>> {
        let mut levels =
            eigenpairs(&self.core_hamiltonian + weighted_products(&self.values, weighted_potential))?;
        if let Some(followed) = &self.followed {
            let likeness = |(_, vector): &(f64, DVector<f64>)| followed.tr_mul(vector).norm();
            levels.sort_by(|first, second| likeness(second).total_cmp(&likeness(first)));
            levels[..self.occupied_count()].sort_by(|first, second| first.0.total_cmp(&second.0));
        }
        let full = capacity(self.angular_momentum);
        Some(DMatrix::from_fn(self.function_count(), self.occupied_count(), |function, level| {
            levels[level].1[function] * ((self.electrons - level * full).min(full) as f64).sqrt()
        }))
    }

    /// The density of those orbitals on the grid, in bohr⁻³.
    pub fn density(&self, orbitals: &DMatrix<f64>) -> DVector<f64> {
        (&self.values * orbitals).map(|value| value * value).column_sum() / (4.0 * PI)
    }

    /// The density matrix that each of the 2l + 1 components has, `[shell, shell]`.
    pub fn shell_density(&self, orbitals: &DMatrix<f64>) -> DMatrix<f64> {
        let coefficients = &self.combinations * orbitals;
        &coefficients * coefficients.transpose() / (2 * self.angular_momentum + 1) as f64
    }
}

/// A shell's radial function and its derivative.
fn value_and_slope(shell: &Shell, radius: f64) -> (f64, f64) {
    let l = shell.angular_momentum() as f64;
    let power = radius.powi(shell.angular_momentum() as i32);
    shell.primitives().iter().fold((0.0, 0.0), |(value, slope), (exponent, coefficient)| {
        let term = coefficient * power * (-exponent * radius * radius).exp();
        (value + term, slope + term * (l / radius - 2.0 * exponent * radius))
    })
}

/// `Σ w f g` for every two columns f and g.
fn weighted_products(functions: &DMatrix<f64>, weights: &DVector<f64>) -> DMatrix<f64> {
    let mut weighted = functions.clone();
    weighted.column_iter_mut().for_each(|mut column| column.component_mul_assign(weights));
    functions.tr_mul(&weighted)
}

/// Löwdin's canonical orthogonalisation.
fn orthonormal_combinations(overlap: DMatrix<f64>) -> Option<DMatrix<f64>> {
    let shells = overlap.nrows();
    let mut kept = eigenpairs(overlap)?;
    kept.retain(|&(eigenvalue, _)| eigenvalue > LEAST_OVERLAP_EIGENVALUE);
    Some(DMatrix::from_fn(shells, kept.len(), |shell, column| kept[column].1[shell] / kept[column].0.sqrt()))
}

/// The eigenvalues of a symmetric matrix, lowest first, with their vectors; `None` if it is not finite.
fn eigenpairs(matrix: DMatrix<f64>) -> Option<Vec<(f64, DVector<f64>)>> {
    if matrix.is_empty() {
        return Some(Vec::new());
    }
    let matrix = matrix.norm().is_finite().then_some(matrix)?;
    let eigen = matrix.try_symmetric_eigen(f64::EPSILON, MAX_EIGENSOLVER_STEPS)?;
    let vectors = eigen.eigenvectors.column_iter().map(|vector| vector.into_owned());
    let mut pairs: Vec<_> = eigen.eigenvalues.iter().copied().zip(vectors).collect();
    pairs.sort_by(|first, second| first.0.total_cmp(&second.0));
    Some(pairs)
}
