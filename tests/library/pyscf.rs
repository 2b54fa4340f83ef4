//! Every job against PySCF's results, on the same density and points.

use xc_integrate::ndarray::{ArrayView1, s};
use xc_integrate::{Backend, GridSettings, Settings, Vv10};

use crate::case::{Case, FAST_BACKENDS, assert_close, assert_near, functional, stored};

fn level_zero(backend: Backend) -> Settings {
    Settings::default().with_grid(GridSettings::preset("pyscf-0".parse().unwrap())).with_backend(backend)
}

#[test]
fn energy_potential_response_and_gradients_match() {
    for case in [Case::water(), Case::amino()] {
        let (mut integrator, density) = (case.integrator(&level_zero(Backend::Cpu)), &case.density);
        for name in ["svwn5", "pbe", "r2scan"] {
            let (functional, values) = (functional(name), stored(case.name, name));
            let mut rest = values.as_slice().unwrap();
            let mut next = |count| ArrayView1::from(rest.split_off(..count).unwrap());
            let what = |job| format!("{job} of {}, {name}", case.name);
            let build = integrator.exc_vxc(&functional, density).unwrap();
            assert_near(&what("Exc"), build.exc, next(1)[0], 1e-9);
            assert_close(&what("Vxc"), &build.vxc, next(density.len()), 1e-9);
            let kernel = integrator.kernel(&functional, density).unwrap();
            let response = integrator.contract(&kernel, &stored(case.name, "trial")).unwrap();
            assert_close(&what("response"), &response, next(density.len()), 1e-7);
            let fixed = integrator.fixed_grid_gradient(&functional, density).unwrap().gradient;
            assert_close(&what("fixed-grid gradient"), &fixed, next(9), 1e-8);
            let moving = integrator.gradient(&functional, density).unwrap().gradient;
            assert_close(&what("gradient"), &moving, next(9), 1e-8);
        }
    }
}

#[test]
fn the_triplet_response_matches() {
    let case = Case::water();
    let mut integrator = case.integrator(&level_zero(Backend::Cpu));
    let kernel = integrator.triplet_kernel(&functional("pbe"), &case.density).unwrap();
    let response = integrator.contract(&kernel, &stored("water", "trial")).unwrap();
    assert_close("response", &response, &stored("water", "triplet"), 1e-7);
}

#[test]
fn vv10_matches() {
    let (case, wanted) = (Case::water(), stored("water", "vv10"));
    for backend in FAST_BACKENDS {
        let got =
            case.integrator(&level_zero(backend)).exc_vxc(Vv10 { b: 6.0, c: 0.01 }, &case.density).unwrap();
        assert_near("energy", got.exc, wanted[0], 1e-9);
        assert_close("matrix", &got.vxc, wanted.slice(s![1..]), 1e-9);
    }
}
