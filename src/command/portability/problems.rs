//! The benchmark's problems: one build of Exc and Vxc each, to the default tolerance.

use std::fmt;

use anyhow::{Context, ensure};
use nalgebra::DMatrix;
use xc_integrate::ndarray::{Array2, Ix2};
use xc_integrate::{
    Backend, Basis, BasisSet, ExcVxc, Functional, Integrator, LengthUnit, Molecule, Settings, parse_xyz,
    superposed_atoms,
};
use xc_integrate_core::basis::Overlap;
use xc_integrate_core::grid::Grid;
use xc_integrate_core::pass::SymmetricMatrix;
use xc_integrate_core::plan::Plan;
use xc_integrate_cpu::make_plan;
use xc_integrate_gpu::GpuBackend;

const GRID: &str = "fine";
const TOLERANCE_HARTREE: f64 = 1e-9;

/// Low enough that all arithmetic is in f64, and next to nothing is screened.
const EXACT_HARTREE: f64 = 1e-13;

/// How far the grid may miss the number of electrons.
const ELECTRON_ERROR: f64 = 1e-3;

pub struct Recipe {
    pub molecule: &'static str,
    xyz: &'static str,
    basis: &'static str,
    functional: &'static str,
}

macro_rules! recipe {
    ($molecule:literal, $basis:literal, $functional:literal) => {{
        let xyz = include_str!(concat!("../../../molecules/", $molecule, ".xyz"));
        Recipe { molecule: $molecule, xyz, basis: $basis, functional: $functional }
    }};
}

pub const RECIPES: [Recipe; 3] = [
    recipe!("benzene", "def2-TZVP", "PBE"),
    recipe!("caffeine", "def2-SVP", "r2SCAN"),
    recipe!("progesterone", "def2-SVP", "B3LYP"),
];

/// It has batches of every size that the tuner asks for.
pub const FOR_TUNING: Recipe = recipe!("progesterone", "def2-TZVP", "PBE");

impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { molecule, basis, functional, .. } = self;
        write!(formatter, "{molecule}/{basis} {functional} on the {GRID} grid to {TOLERANCE_HARTREE:e}")
    }
}

pub struct Problem {
    molecule: Molecule,
    basis: Basis,
    pub functional: Functional,
    pub density: Array2<f64>,
    /// What every platform must reproduce.
    pub exact: ExcVxc<Ix2>,
}

impl Problem {
    pub fn new(recipe: &Recipe) -> anyhow::Result<Self> {
        let molecule = parse_xyz(recipe.xyz, LengthUnit::Angstrom)?;
        let basis = BasisSet::bundled(recipe.basis)?.for_molecule(&molecule, None)?;
        let (functional, atoms) =
            (recipe.functional.parse()?, superposed_atoms(&molecule, &basis, |_| None)?);
        let overlap = Overlap::new(&molecule, &basis).times(Array2::eye(basis.function_count()).view());
        let density = fill_natural_orbitals(atoms.total(), &overlap, atoms.electrons() / 2);
        let density = density.context("the basis is linearly dependent")?;
        let settings = Settings::default().with_backend(Backend::Cpu).with_tolerance(EXACT_HARTREE);
        let exact = Integrator::new(&molecule, &basis, &settings.with_grid(GRID.parse()?))?
            .exc_vxc(&functional, &density)?;
        let (found, expected) = (exact.electrons, atoms.electrons() as f64);
        ensure!(
            (found - expected).abs() < ELECTRON_ERROR,
            "the grid holds {found} electrons, not {expected}"
        );
        Ok(Self { molecule, basis, functional, density, exact })
    }

    pub fn integrator(&self, settings: &Settings) -> anyhow::Result<Integrator> {
        let settings = settings.clone().with_grid(GRID.parse()?).with_tolerance(TOLERANCE_HARTREE);
        Ok(Integrator::new(&self.molecule, &self.basis, &settings)?)
    }

    /// The plan that a GPU would run, and the density as a pass takes it.
    pub fn for_gpu(&self) -> anyhow::Result<(Plan, SymmetricMatrix)> {
        let (molecule, basis) = (self.molecule.clone(), self.basis.clone());
        let grid = Grid::new(&molecule, &GRID.parse()?)?;
        let density = SymmetricMatrix::new(self.density.view()).expect("it has been integrated");
        Ok((make_plan(molecule, basis, (&grid).into(), GpuBackend::SHAPE, TOLERANCE_HARTREE), density))
    }

    /// The largest error in Exc or Vxc, if it is within the tolerance.
    pub fn check(&self, result: &ExcVxc<Ix2>) -> anyhow::Result<f64> {
        let in_exc = (result.exc - self.exact.exc).abs();
        let error = (&result.vxc - &self.exact.vxc).fold(in_exc, |error, miss| error.max(miss.abs()));
        ensure!(error <= TOLERANCE_HARTREE, "the result is off by {error:.1e} hartree");
        Ok(error)
    }
}

/// The closed-shell density of the fullest natural orbitals. Like an SCF's it is dense and idempotent, whereas
/// superposed atoms have no elements between atoms, which would flatter any screening.
fn fill_natural_orbitals(
    density: &Array2<f64>,
    overlap: &Array2<f64>,
    occupied: usize,
) -> Option<Array2<f64>> {
    let n = density.nrows();
    let [density, overlap] =
        [density, overlap].map(|array| DMatrix::from_iterator(n, n, array.iter().copied()));
    let root = overlap.cholesky()?.unpack();
    let natural = (root.transpose() * density * &root).symmetric_eigen();
    let mut order: Vec<_> = (0..n).collect();
    order.sort_by(|&a, &b| natural.eigenvalues[b].total_cmp(&natural.eigenvalues[a]));
    let orbitals =
        root.tr_solve_lower_triangular(&natural.eigenvectors.select_columns(&order[..occupied]))?;
    let filled = 2.0 * &orbitals * orbitals.transpose();
    Some(Array2::from_shape_fn((n, n), |place| filled[place]))
}
