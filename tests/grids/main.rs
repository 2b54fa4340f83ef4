//! Grids from end to end: PySCF's presets, and integrators that each do one part.

mod parts;
mod presets;

use xc_integrate::ndarray::Array2;
use xc_integrate::{
    Backend, Basis, BasisSet, Functional, Integrator, LengthUnit, Molecule, Settings, parse_xyz,
};

/// A molecule in def2-SVP, with a density that a formula gives.
struct Case {
    molecule: Molecule,
    basis: Basis,
    density: Array2<f64>,
}

impl Case {
    fn new(atoms: &str) -> Self {
        let molecule = parse_xyz(&atoms.replace(';', "\n"), LengthUnit::Bohr).unwrap();
        let basis = BasisSet::bundled("def2-svp").unwrap().for_molecule(&molecule, None).unwrap();
        let coefficient = |(row, column): (usize, usize)| 0.2 * ((row * (column + 1)) as f64).cos();
        let orbitals = Array2::from_shape_fn((basis.function_count(), 12), coefficient);
        Self { molecule, basis, density: orbitals.dot(&orbitals.t()) }
    }

    fn integrator(&self, settings: &Settings) -> Integrator {
        Integrator::new(&self.molecule, &self.basis, settings).unwrap()
    }
}

fn on_grid(name: &str) -> Settings {
    Settings::default().with_grid(name.parse().unwrap()).with_backend(Backend::Cpu)
}

fn functional(name: &str) -> Functional {
    name.parse().unwrap()
}
