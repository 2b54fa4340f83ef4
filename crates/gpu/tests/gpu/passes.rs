//! Passes of every kind give what the reference backend gives.

use ndarray::Array2;
use xc_integrate_core::basis::{Harmonics, MAX_ANGULAR_MOMENTUM};
use xc_integrate_core::pass::{
    Adjoint, Backend, Observed, Pass, PassError, PointOutputs, Pointwise, Screening, SymmetricMatrix,
    Variables,
};
use xc_integrate_core::plan::Precision;
use xc_integrate_functional::{Functional, SpinDensity};
use xc_integrate_gpu::GpuBackend;

use crate::{
    CHAIN, GPUS, TOLERANCE, assert_matches_reference, chain, densities, distance, model, plan, run, shell,
};

const KINDS: [Variables; 4] = [Variables::Density, Variables::Gradient, Variables::Tau, Variables::Laplacian];

fn random_arrays(count: usize) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(3);
    (0..count * CHAIN.points.len()).map(|_| 2.0 * random.f64() - 1.0).collect()
}

fn from_arrays() -> Pointwise {
    Pointwise::record(Variables::Gradient, 4, 0, |arrays, _| PointOutputs {
        potentials: arrays.to_vec(),
        ..Default::default()
    })
}

#[test]
fn matrices_of_every_kind_of_variables() {
    for (kind, spins) in KINDS.into_iter().zip([4, 1, 2, 1]) {
        let (pointwise, matrices) = (model(kind, 0, spins, 1.0), densities(&CHAIN, spins));
        assert_matches_reference(&CHAIN, &Pass::new(&pointwise, &matrices), TOLERANCE);
    }
}

#[test]
fn gradients_of_every_kind_of_variables() {
    for (kind, spins) in KINDS.into_iter().zip([1, 2, 1, 1]) {
        let (pointwise, matrices) = (model(kind, 0, spins, 1.0), densities(&CHAIN, spins));
        let pass = Pass { adjoint: Adjoint::Gradient, ..Pass::new(&pointwise, &matrices) };
        assert_matches_reference(&CHAIN, &pass, 10.0 * TOLERANCE);
    }
}

#[test]
fn several_sets_with_arrays_and_an_empty_matrix() {
    let (pointwise, mut matrices) = (model(Variables::Gradient, 2, 2, 1.0), densities(&CHAIN, 6));
    matrices[3] = SymmetricMatrix::new(Array2::zeros(matrices[3].view().dim()).view()).unwrap();
    let pass = Pass { arrays: &random_arrays(2), ..Pass::new(&pointwise, &matrices) };
    assert_matches_reference(&CHAIN, &pass, TOLERANCE);
}

#[test]
fn passes_with_no_matrices_in_or_none_out() {
    assert_matches_reference(
        &CHAIN,
        &Pass { arrays: &random_arrays(4), ..Pass::new(&from_arrays(), &[]) },
        TOLERANCE,
    );
    let to_sums = Pointwise::record(Variables::Density, 0, 1, |_, variables| PointOutputs {
        sums: variables.to_vec(),
        ..Default::default()
    });
    assert_matches_reference(&CHAIN, &Pass::new(&to_sums, &densities(&CHAIN, 1)), TOLERANCE);
}

#[test]
fn halves_add_up_and_the_f32_half_is_not_idle() {
    let pointwise = Pointwise::record(Variables::Gradient, 4, 1, |arrays, variables| PointOutputs {
        sums: variables.to_vec(),
        potentials: arrays.to_vec(),
        ..Default::default()
    });
    let (matrices, arrays) = (densities(&CHAIN, 1), random_arrays(4));
    let pass = Pass { arrays: &arrays, ..Pass::new(&pointwise, &matrices) };
    let whole = assert_matches_reference(&CHAIN, &pass, TOLERANCE);
    for gpu in &*GPUS {
        let half = |only| Pass { only: Some(only), batch_electrons: Some(&whole.batch_electrons), ..pass };
        let [double, single] = Precision::BOTH.map(|precision| run(gpu, &CHAIN, &half(precision)));
        assert!(distance((&double.sums + &single.sums).view(), whole.sums.view()) <= TOLERANCE);
        assert!(
            distance((&double.matrices[0] + &single.matrices[0]).view(), whole.matrices[0].view())
                <= TOLERANCE
        );
        // So the other tests would notice a fault in the f32 plane.
        assert!(distance(double.sums.view(), whole.sums.view()) > 100.0 * TOLERANCE);
        assert!(distance(double.matrices[0].view(), whole.matrices[0].view()) > 100.0 * TOLERANCE);
    }
}

#[test]
fn batches_without_electrons_are_done_again() {
    // Large diagonal elements that nearly cancel make the estimate of the electrons far too high.
    let shells = [
        shell(0, &[(0.3, 1.0)]),
        shell(0, &[(0.303, 1.0)]),
        shell(1, &[(0.4, 1.0)]),
        shell(2, &[(0.8, 1.0)]),
    ];
    let plan = plan(&shells, 8, 0.0, TOLERANCE);
    let orbitals =
        Array2::from_shape_fn((80, 8), |(function, atom)| match function.wrapping_sub(10 * atom) {
            0 => 1.0,
            1 if atom > 0 => -1.0,
            _ => 0.0,
        });
    let matrices = [SymmetricMatrix::new(orbitals.dot(&orbitals.t()).view()).unwrap()];
    let functional: Functional = "pbe".parse().unwrap();
    let pointwise = Pointwise::record(Variables::Gradient, 0, 1, |_, variables| {
        let (gradient, zero) = ([1, 2, 3].map(|axis| variables[axis]), variables[0].constant(0.0));
        let energy = functional.energy_density(&[SpinDensity {
            density: variables[0],
            gradient,
            tau: zero,
            laplacian: zero,
        }]);
        PointOutputs { sums: vec![energy], potentials: energy.gradient(variables), ..Default::default() }
    });
    let pass = Pass::new(&pointwise, &matrices);
    let found = assert_matches_reference(&plan, &pass, TOLERANCE).batch_electrons;
    let screening = Screening::new(&plan, &pass);
    let holds = |batch: &usize| {
        screening.first_guess(*batch).holds(Observed { electrons: found[*batch], potential: 0.0 })
    };
    assert!(
        (1..found.len()).contains(&(0..found.len()).filter(holds).count()),
        "some guesses must fail, not all"
    );
}

#[test]
fn a_huge_potential_tightens_the_cutoffs_and_widens_the_totals() {
    let (pointwise, arrays) =
        (from_arrays(), random_arrays(4).iter().map(|value| 1e4 * value).collect::<Vec<_>>());
    let wanted =
        assert_matches_reference(&CHAIN, &Pass { arrays: &arrays, ..Pass::new(&pointwise, &[]) }, TOLERANCE);
    assert!(wanted.matrices[0].iter().any(|element| element.abs() > 2048.0));
}

#[test]
fn a_result_that_overflows_is_an_error() {
    let (pointwise, matrices) = (model(Variables::Gradient, 0, 1, 1e307), densities(&CHAIN, 1));
    for gpu in &*GPUS {
        let result = GpuBackend::new(gpu.clone(), CHAIN.clone()).run(&Pass::new(&pointwise, &matrices));
        assert_eq!(result.err(), Some(PassError::NotFinite), "{}", gpu.description());
    }
}

#[test]
fn tolerances_hold_far_from_the_origin() {
    for tolerance in [1e-6, 1e-11, 1e-13] {
        let plan = chain(6, 9e5, tolerance);
        let (pointwise, matrices) = (model(Variables::Gradient, 0, 1, 1.0), densities(&plan, 1));
        assert_matches_reference(&plan, &Pass::new(&pointwise, &matrices), tolerance);
    }
}

#[test]
fn high_angular_momenta_spherical_and_cartesian() {
    let of = |degree: usize, harmonics| shell(degree, &[(0.9, 1.0)]).with_harmonics(harmonics);
    let mut shells: Vec<_> =
        (3..=MAX_ANGULAR_MOMENTUM).map(|degree| of(degree, Harmonics::Spherical)).collect();
    shells.push(of(MAX_ANGULAR_MOMENTUM, Harmonics::Cartesian));
    // Only Cartesian shells have a Laplacian of their own.
    let cartesian = [of(3, Harmonics::Cartesian)];
    for (shells, atoms, kind, adjoint) in [
        (&shells[..], 4, Variables::Gradient, Adjoint::Matrices),
        (&cartesian[..], 7, Variables::Laplacian, Adjoint::Gradient),
    ] {
        let plan = plan(shells, atoms, 0.0, TOLERANCE);
        let (pointwise, matrices) = (model(kind, 0, 1, 1.0), densities(&plan, 1));
        assert_matches_reference(
            &plan,
            &Pass { adjoint, ..Pass::new(&pointwise, &matrices) },
            10.0 * TOLERANCE,
        );
    }
}
