//! Small molecules with real densities, and what the tests share.

use xc_integrate::ndarray::{ArrayD, AsArray, Dimension, IxDyn};
use xc_integrate::{
    Backend, Basis, BasisSet, Functional, GridSettings, Integrator, LengthUnit, Molecule, Settings,
    parse_xyz, read_density,
};

pub const FAST_BACKENDS: [Backend; 2] = [Backend::Cpu, Backend::Gpu];

/// One functional of each family.
pub const FAMILIES: [&str; 4] = ["svwn5", "pbe", "r2scan", "r2scan-l"];

const WATER: &str = "O 0.02 -0.01 0.117\nH 0.1 0.757 -0.469\nH -0.05 -0.757 -0.469\n";

/// The geometries and bases are those of `data/generate.py`.
#[derive(Clone)]
pub struct Case {
    pub name: &'static str,
    pub molecule: Molecule,
    pub basis: Basis,
    pub density: ArrayD<f64>,
}

impl Case {
    fn new(name: &'static str, atoms: &str, basis: &str) -> Self {
        let molecule = parse_xyz(atoms, LengthUnit::Angstrom).unwrap();
        let basis = BasisSet::bundled(basis).unwrap().for_molecule(&molecule, None).unwrap();
        Self { name, molecule, basis, density: stored(name, "density") }
    }

    pub fn water() -> Self {
        Self::new("water", WATER, "def2-svp")
    }

    /// An open shell.
    pub fn amino() -> Self {
        Self::new("amino", "N 0 0.03 0.14\nH 0.1 0.8 -0.49\nH 0 -0.81 -0.5", "def2-svp")
    }

    /// Large functions where there is next to no density.
    pub fn counterpoise() -> Self {
        Self::new(
            "counterpoise",
            &format!("{WATER}@O 2.9 0.1 0\n@H 1.95 0 0.1\n@H 3.2 0.9 0.3"),
            "aug-cc-pvdz",
        )
    }

    /// One spin is empty.
    pub fn dihydrogen_cation() -> Self {
        Self::new("dihydrogen-cation", "H 0 0 0\nH 0.3 0.2 1", "aug-cc-pvdz")
    }

    /// The amino radical, with a part of the spin density of each atom turned another way.
    pub fn non_collinear() -> Self {
        let case = Self::amino();
        let size = case.basis.function_count();
        let density = ArrayD::from_shape_fn(IxDyn(&[4, size, size]), |at| {
            let [alpha, beta] = [0, 1].map(|spin| case.density[[spin, at[1], at[2]]]);
            let turn = |function: usize| (0.2 * (function * at[0]) as f64).cos();
            if at[0] == 0 {
                alpha + beta
            } else {
                0.3 * turn(at[1]) * turn(at[2]) * (alpha - beta) + 0.05 * beta
            }
        });
        Self { name: "non-collinear", density, ..case }
    }

    pub fn integrator(&self, settings: &Settings) -> Integrator {
        Integrator::new(&self.molecule, &self.basis, settings).unwrap()
    }

    /// A change that is not symmetric, and vanishes where the density does: `R P` for a random R.
    pub fn trial(&self, seed: u64) -> ArrayD<f64> {
        let (mut random, size) = (fastrand::Rng::with_seed(seed), self.basis.function_count());
        let mut trial = self
            .density
            .clone()
            .into_shape_with_order((self.density.len() / size / size, size, size))
            .unwrap();
        for mut matrix in trial.outer_iter_mut() {
            let mixing = matrix.map(|_| random.f64() - 0.5);
            let mixed = mixing.dot(&matrix);
            matrix.assign(&mixed);
        }
        trial.into_shape_with_order(self.density.shape()).unwrap()
    }
}

pub fn stored(case: &str, name: &str) -> ArrayD<f64> {
    read_density(format!("{}/tests/library/data/{case}-{name}.npy", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn functional(name: &str) -> Functional {
    name.parse().unwrap()
}

/// A grid that is far too coarse for chemistry, and quick. Every check holds on any grid.
pub fn coarse(backend: Backend) -> Settings {
    let grid = GridSettings { size: "24x50".parse().unwrap(), ..GridSettings::default() };
    let mut settings = Settings::default().with_grid(grid.clone()).with_backend(backend);
    settings.vv10_grid = GridSettings { size: "16x26".parse().unwrap(), ..grid };
    settings
}

#[track_caller]
pub fn assert_near(what: &str, got: f64, wanted: f64, allowed: f64) {
    assert!((got - wanted).abs() <= allowed, "{what}: {got} for {wanted}, off by {:e}", got - wanted);
}

#[track_caller]
pub fn assert_close<'a, 'b, D: Dimension, E: Dimension>(
    what: &str,
    got: impl AsArray<'a, f64, D>,
    wanted: impl AsArray<'b, f64, E>,
    allowed: f64,
) {
    let (got, wanted) = (got.into(), wanted.into());
    assert_eq!(got.len(), wanted.len(), "{what}");
    for ((place, &got), &wanted) in got.indexed_iter().zip(&wanted) {
        assert!(
            (got - wanted).abs() <= allowed,
            "{what} at {place:?}: {got} for {wanted}, off by {:e}",
            got - wanted
        );
    }
}
