//! The tolerance holds where screening is hardest.

use xc_integrate::{Backend, GridSettings, Settings};

use crate::case::{Case, FAST_BACKENDS, assert_close, assert_near, functional};

fn assert_tolerance_holds(case: &Case, name: &str) {
    let functional = functional(name);
    let build = |backend, tolerance| {
        let grid = GridSettings { size: "35x110".parse().unwrap(), ..GridSettings::default() };
        let mut settings =
            Settings::default().with_grid(grid).with_backend(backend).with_tolerance(tolerance);
        settings.vv10_grid = "25x86".parse().unwrap();
        case.integrator(&settings).exc_vxc(&functional, &case.density).unwrap()
    };
    let wanted = build(Backend::Reference, 1e-14);
    for backend in FAST_BACKENDS {
        for tolerance in [1e-6, 1e-7, 1e-8, 1e-9, 1e-10, 1e-11] {
            let (got, what) =
                (build(backend, tolerance), format!("{name} at {tolerance:e} on the {backend}"));
            assert_near(&what, got.exc, wanted.exc, tolerance);
            assert_close(&what, &got.vxc, &wanted.vxc, tolerance);
        }
    }
}

#[test]
fn it_holds_for_a_gga() {
    assert_tolerance_holds(&Case::amino(), "pbe");
}

#[test]
fn it_holds_for_r2scan_with_ghost_centres() {
    assert_tolerance_holds(&Case::counterpoise(), "r2scan");
}

#[test]
fn it_holds_with_one_spin_empty() {
    assert_tolerance_holds(&Case::dihydrogen_cation(), "pbe");
    assert_tolerance_holds(&Case::dihydrogen_cation(), "r2scan");
}

#[test]
fn it_holds_for_a_laplacian_functional() {
    assert_tolerance_holds(&Case::water(), "r2scan-l");
}

#[test]
fn it_holds_for_vv10() {
    assert_tolerance_holds(&Case::counterpoise(), "vv10");
}
