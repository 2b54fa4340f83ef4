//! The GPU backend against the reference backend, with and without f64.
//!
//! These tests fail if there is no adapter: `scripts/with-lavapipe cargo test` provides one.

mod adapters;
mod faults;
mod functionals;
mod limits;
mod pairs;
mod passes;
mod tuning;

use std::sync::{Arc, LazyLock};

use ndarray::{Array2, ArrayView, Dimension, Zip, aview1};
use xc_integrate_core::basis::{Basis, Harmonics, Shell};
use xc_integrate_core::element::Element;
use xc_integrate_core::grid::{Grid, GridSettings};
use xc_integrate_core::molecule::{Atom, Molecule};
use xc_integrate_core::pass::{
    Backend, Pass, PassOutput, PointOutputs, Pointwise, SymmetricMatrix, Variables,
};
use xc_integrate_core::plan::Plan;
use xc_integrate_core::reference::ReferenceBackend;
use xc_integrate_cpu::make_plan;
use xc_integrate_gpu::{Adapter, Gpu, GpuBackend};

const TOLERANCE: f64 = 1e-9;

/// The best adapter as it is, and without f64. The tests share them, and so their compiled shaders.
static GPUS: LazyLock<[Gpu; 2]> = LazyLock::new(open_both);

/// Long enough for tiles in f64, tiles in f32 and tiles that are skipped.
static CHAIN: LazyLock<Arc<Plan>> = LazyLock::new(|| chain(8, 0.0, TOLERANCE));

fn open_both() -> [Gpu; 2] {
    let adapter =
        Adapter::all().into_iter().next().expect("no adapter: run the tests under scripts/with-lavapipe");
    [adapter.clone(), adapter.without_f64()].map(|adapter| adapter.open().unwrap())
}

fn shell(angular_momentum: usize, contraction: &[(f64, f64)]) -> Shell {
    Shell::new(angular_momentum, Harmonics::Spherical, contraction).unwrap()
}

/// A zigzag of atoms with 13 functions each, which starts at `start_bohr` on every axis.
fn chain(atoms: usize, start_bohr: f64, tolerance: f64) -> Arc<Plan> {
    let shells = [
        shell(0, &[(900.0, 0.1), (40.0, 0.4), (4.0, 0.6)]),
        shell(0, &[(0.3, 1.0)]),
        shell(1, &[(5.0, 0.3), (1.1, 0.7)]),
        shell(1, &[(0.35, 1.0)]),
        shell(2, &[(0.8, 1.0)]),
    ];
    plan(&shells, atoms, start_bohr, tolerance)
}

fn plan(shells: &[Shell], atoms: usize, start_bohr: f64, tolerance: f64) -> Arc<Plan> {
    let place = |index: usize| [2.6 * index as f64, 1.3 * (index % 2) as f64, 0.4 * (index % 3) as f64];
    let atom = |index| Atom::new(Element::from_symbol("H").unwrap(), place(index).map(|x| x + start_bohr));
    let molecule = Molecule::new((0..atoms).map(atom).collect()).unwrap();
    let settings = GridSettings { size: "8x26".parse().unwrap(), ..GridSettings::default() };
    let grid = Grid::new(&molecule, &settings).unwrap();
    let basis = Basis::new(vec![shells.to_vec(); atoms]);
    Arc::new(make_plan(molecule, basis, (&grid).into(), GpuBackend::SHAPE, tolerance))
}

/// Densities of six random orbitals each.
fn densities(plan: &Plan, count: usize) -> Vec<SymmetricMatrix> {
    let mut random = fastrand::Rng::with_seed(7);
    let density = |_| {
        let orbitals =
            Array2::from_shape_simple_fn((plan.basis.function_count(), 6), || 0.5 * random.f64() - 0.25);
        SymmetricMatrix::new(orbitals.dot(&orbitals.t()).view()).unwrap()
    };
    (0..count).map(density).collect()
}

/// A short program in which every input counts, and not linearly. The potentials are `strength` times a slope.
fn model(kind: Variables, arrays: usize, matrices: usize, strength: f64) -> Pointwise {
    Pointwise::record(kind, arrays, matrices, |arrays, variables| {
        let shares = variables.iter().zip([1.0, 0.3, -0.2, 0.1, 0.05, 0.001, 0.7].into_iter().cycle());
        let mixed = shares.fold(variables[0] * 0.5, |sum, (&variable, share)| sum + variable * share);
        let mixed = arrays.iter().fold(mixed, |product, &array| product * array);
        let energy = (mixed * mixed + 1.0).sqrt() - 1.0 + 0.2 * mixed;
        PointOutputs {
            sums: vec![energy, variables[0]],
            arrays: variables.to_vec(),
            potentials: (energy * strength).gradient(variables),
        }
    })
}

fn run(gpu: &Gpu, plan: &Arc<Plan>, pass: &Pass) -> PassOutput {
    GpuBackend::new(gpu.clone(), plan.clone()).run(pass).unwrap()
}

fn reference(plan: &Arc<Plan>, pass: &Pass) -> PassOutput {
    ReferenceBackend::new(plan.clone()).run(pass).unwrap()
}

/// The largest absolute difference; NaN counts as infinite.
fn distance<D: Dimension>(got: ArrayView<f64, D>, wanted: ArrayView<f64, D>) -> f64 {
    let larger =
        |most: f64, a: &f64, b: &f64| if a.is_nan() { f64::INFINITY } else { most.max((a - b).abs()) };
    Zip::from(got).and(wanted).fold(0.0, larger)
}

/// The errors in the sums, the weighted arrays, the matrices and the two gradients.
fn errors(plan: &Plan, got: &PassOutput, wanted: &PassOutput) -> [f64; 5] {
    let weights: ndarray::Array1<f64> = plan.points.iter().map(|point| point.weight).collect();
    assert_eq!(got.matrices.len(), wanted.matrices.len());
    [
        distance(got.sums.view(), wanted.sums.view()),
        distance((&got.arrays * &weights).view(), (&wanted.arrays * &weights).view()),
        got.matrices
            .iter()
            .zip(&wanted.matrices)
            .map(|(a, b)| distance(a.view(), b.view()))
            .fold(0.0, f64::max),
        distance(aview1(got.atom_gradient.as_flattened()), aview1(wanted.atom_gradient.as_flattened())),
        distance(got.point_gradient.view(), wanted.point_gradient.view()),
    ]
}

/// Runs a pass with and without f64, and holds both to `allowed` against the reference, whose output it returns.
#[track_caller]
fn assert_matches_reference(plan: &Arc<Plan>, pass: &Pass, allowed: f64) -> PassOutput {
    let wanted = reference(plan, pass);
    for gpu in &*GPUS {
        let (got, what) =
            (run(gpu, plan, pass), (gpu.description(), pass.pointwise.signature(), pass.adjoint));
        let errors = errors(plan, &got, &wanted);
        assert!(errors.iter().all(|&error| error <= allowed), "{what:?}: {errors:?}");
        for (got, wanted) in got.batch_electrons.iter().zip(&wanted.batch_electrons) {
            assert!(
                got == wanted || (got - wanted).abs() <= allowed,
                "{what:?}: {got} electrons, not {wanted}"
            );
        }
    }
    wanted
}

fn bits(output: &PassOutput) -> Vec<u64> {
    let PassOutput { sums, arrays, matrices, atom_gradient, point_gradient, batch_electrons, .. } = output;
    let values =
        sums.iter().chain(arrays).chain(matrices.iter().flatten()).chain(atom_gradient.as_flattened());
    values.chain(point_gradient).chain(batch_electrons).map(|value| value.to_bits()).collect()
}
