//! Bad input gets an error that says what was wrong, and leaves the integrator usable.

use std::fmt::Debug;

use xc_integrate::ndarray::{Array2, Array3, ArrayD, IxDyn};
use xc_integrate::{Backend, Callback, Error, Family, Integrator, Quadrature, Vv10};

use crate::case::{Case, FAST_BACKENDS, coarse, functional};

#[track_caller]
fn assert_refused<T, E: std::error::Error + Debug>(result: Result<T, E>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn a_density_must_fit_the_basis_and_be_finite() {
    let (case, pbe) = (Case::water(), functional("pbe"));
    let mut integrator = case.integrator(&coarse(Backend::Cpu));
    for shape in [&[23, 23][..], &[24], &[3, 24, 24], &[24, 24, 2], &[]] {
        assert_refused(integrator.exc_vxc(&pbe, ArrayD::zeros(IxDyn(shape))), "expected [24, 24]");
    }
    let mut density = case.density.clone();
    density[[3, 7]] = f64::NAN;
    assert_refused(integrator.exc_vxc(&pbe, &density), "element [3, 7]");
}

#[test]
fn only_the_symmetric_part_of_a_density_counts() {
    let (case, pbe) = (Case::water(), functional("pbe"));
    let mut integrator = case.integrator(&coarse(Backend::Cpu));
    let twist = Array2::from_shape_fn((24, 24), |(row, column)| (row as f64 - column as f64) / 64.0);
    let (twisted, plain) =
        (integrator.exc_vxc(&pbe, &case.density + twist), integrator.exc_vxc(&pbe, &case.density));
    crate::case::assert_close("Vxc", &twisted.unwrap().vxc, &plain.unwrap().vxc, 1e-9);
}

#[test]
fn a_density_of_any_size_gives_finite_numbers_or_an_error() {
    let (case, pbe) = (Case::water(), functional("pbe"));
    for backend in FAST_BACKENDS {
        let mut integrator = case.integrator(&coarse(backend));
        for size in [0.0, 1e-300, 1e-30, -1.0, 1e6, 1e30, 1e300] {
            match integrator.exc_vxc(&pbe, size * &case.density) {
                Ok(result) => {
                    assert!(result.exc.is_finite() && result.vxc.iter().all(|element| element.is_finite()))
                }
                Err(error) => assert!(size > 1e6, "{size:e} on the {backend}: {error}"),
            }
        }
    }
}

#[test]
fn a_kernel_refuses_what_it_cannot_answer() {
    let (case, pbe) = (Case::amino(), functional("pbe"));
    let mut integrator = case.integrator(&coarse(Backend::Cpu));
    let kernel = integrator.kernel(&pbe, &case.density).unwrap();
    assert_refused(integrator.contract(&kernel, &Array2::zeros((24, 24))), "[2, 24, 24]");
    assert_refused(integrator.contract(&kernel, &(f64::INFINITY * &case.density)), "not finite");
    assert_refused(
        case.integrator(&coarse(Backend::Cpu)).contract(&kernel, &case.density),
        "another integrator",
    );
    assert_refused(integrator.triplet_kernel(&pbe, &case.density), "restricted");
    assert_refused(integrator.kernel(&functional("wb97m-v"), &case.density), "VV10");
    assert_refused(integrator.kernel(&pbe, &Case::non_collinear().density), "non-collinear");
    assert!(integrator.contract(&kernel, &ArrayD::zeros(IxDyn(&[0, 2, 24, 24]))).unwrap().is_empty());
}

#[test]
fn a_callers_points_and_values_are_checked() {
    let (case, settings, pbe) = (Case::water(), coarse(Backend::Cpu), functional("pbe"));
    assert_refused(Quadrature::new(&[], &[]), "0 points");
    assert_refused(Quadrature::new(&[[0.0; 3]], &[1.0, 1.0]), "2 weights");
    assert_refused(Quadrature::new(&[[0.0; 3], [f64::NAN; 3]], &[1.0; 2]), "point 1");
    let points = Quadrature::new(&[[0.0; 3], [1e5; 3]], &[1.0, 0.0]).unwrap();
    let orphans = points.clone().with_parents(&[3, 0], &[1.0; 2], Default::default()).unwrap();
    assert_refused(Integrator::with_points(&case.molecule, &case.basis, &orphans, &settings), "atom 3");

    let mut integrator = Integrator::with_points(&case.molecule, &case.basis, &points, &settings).unwrap();
    assert_refused(integrator.gradient(&pbe, &case.density), "no parent atoms");
    assert_refused(integrator.potential_matrices(Array3::zeros((1, 3, 2)).view()), "3 variables");
    assert_refused(integrator.potential_matrices(Array3::zeros((1, 4, 5)).view()), "expected [1, 4, 2]");
    assert_refused(integrator.potential_matrices(Array3::from_elem((1, 1, 2), f64::NAN).view()), "point 0");
    assert_refused(integrator.exc_vxc(Vv10 { b: 0.0, c: 0.01 }, &case.density), "b = 0");
    let failing = Callback::new(Family::Lda, |_| Err("no such functional".into()));
    assert!(matches!(integrator.exc_vxc(&failing, &case.density), Err(Error::Callback(_))));
}

#[test]
fn cancelled_work_ends_with_an_error_and_can_be_resumed() {
    let (case, pbe) = (Case::water(), functional("pbe"));
    for backend in FAST_BACKENDS {
        let settings = coarse(backend);
        let mut integrator = case.integrator(&settings);
        let wanted = integrator.exc_vxc(&pbe, &case.density).unwrap();
        assert_eq!(settings.progress.fraction(), 1.0);
        settings.progress.cancel();
        assert_refused(integrator.exc_vxc(&pbe, &case.density), "cancelled");
        settings.progress.resume();
        assert_eq!(integrator.exc_vxc(&pbe, &case.density).unwrap(), wanted);
    }
}
