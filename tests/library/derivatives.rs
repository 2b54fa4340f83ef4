//! Each derivative against finite differences of the quantity below it.

use xc_integrate::ndarray::{Array2, ArrayD, Axis, arr0, stack};
use xc_integrate::{Backend, Functional, Integrator, Molecule, PartitionScheme, Settings, Vv10};

use crate::case::{Case, FAMILIES, assert_close, assert_near, coarse, functional};

fn exact() -> Settings {
    coarse(Backend::Cpu).with_tolerance(1e-13)
}

/// The slope at zero from four points, so that its error is of fourth order in the step.
fn slope(step: f64, mut value: impl FnMut(f64) -> ArrayD<f64>) -> ArrayD<f64> {
    let mut difference = |step| value(step) - value(-step);
    (8.0 * difference(step) - difference(2.0 * step)) / (12.0 * step)
}

fn number(value: f64) -> ArrayD<f64> {
    arr0(value).into_dyn()
}

fn with_vv10() -> Functional {
    functional("wb97m-v")
}

#[test]
fn vxc_is_the_derivative_of_exc() {
    for case in [Case::water(), Case::amino(), Case::non_collinear()] {
        let (mut integrator, trial) = (case.integrator(&exact()), case.trial(1));
        // A non-collinear GGA's energy has steps, where the sign of ∇ρ·∇m changes.
        let step = if case.name == "non-collinear" { 1e-7 } else { 1e-5 };
        for functional in FAMILIES.map(functional).into_iter().chain([with_vv10()]) {
            let vxc = integrator.exc_vxc(&functional, &case.density).unwrap().vxc;
            let exc =
                |step| number(integrator.exc_vxc(&functional, &case.density + step * &trial).unwrap().exc);
            let what = format!("{}, {functional}", case.name);
            assert_near(&what, (vxc * &trial).sum(), slope(step, exc).sum(), 1e-7);
        }
    }
}

#[test]
fn the_kernel_is_the_derivative_of_vxc() {
    for case in [Case::water(), Case::amino()] {
        let (mut integrator, trial) = (case.integrator(&exact()), case.trial(2));
        for functional in FAMILIES.map(functional) {
            let kernel = integrator.kernel(&functional, &case.density).unwrap();
            let response = integrator.contract(&kernel, &trial).unwrap();
            let vxc = |step| integrator.exc_vxc(&functional, &case.density + step * &trial).unwrap().vxc;
            assert_close(&format!("{}, {functional}", case.name), &response, &slope(1e-6, vxc), 1e-6);
        }
    }
}

#[test]
fn the_triplet_kernel_is_the_derivative_of_alphas_vxc_by_the_spin_density() {
    let case = Case::water();
    let (mut integrator, trial) = (case.integrator(&exact()), case.trial(3));
    for functional in FAMILIES.map(functional) {
        let kernel = integrator.triplet_kernel(&functional, &case.density).unwrap();
        let response = integrator.contract(&kernel, &trial).unwrap();
        let alpha = |step: f64| {
            let spins = stack![Axis(0), &case.density + step * &trial, &case.density - step * &trial] / 2.0;
            integrator.exc_vxc(&functional, spins).unwrap().vxc.index_axis_move(Axis(0), 0)
        };
        assert_close(functional.name(), &response, &slope(1e-6, alpha), 1e-6);
    }
}

/// `[atom][axis]`: the slope of an energy as each atom moves.
fn slopes_by_atom(case: &Case, mut energy: impl FnMut(&Molecule) -> f64) -> Array2<f64> {
    Array2::from_shape_fn((case.molecule.atoms().len(), 3), |(atom, axis)| {
        let moved = |step| {
            let mut atoms = case.molecule.atoms().to_vec();
            atoms[atom].position_bohr[axis] += step;
            number(energy(&Molecule::new(atoms).unwrap()))
        };
        slope(1e-5, moved).sum()
    })
}

fn assert_forces(case: &Case, functional: &Functional, settings: &Settings) {
    let gradient = case.integrator(settings).gradient(functional, &case.density).unwrap().gradient;
    let exc = |molecule: &Molecule| {
        Integrator::new(molecule, &case.basis, settings)
            .unwrap()
            .exc_vxc(functional, &case.density)
            .unwrap()
            .exc
    };
    assert_close(&format!("{}, {functional}", case.name), &gradient, &slopes_by_atom(case, exc), 2e-8);
}

#[test]
fn every_atoms_force_is_the_derivative_of_exc() {
    for case in [Case::water(), Case::amino()] {
        FAMILIES.map(functional).iter().for_each(|functional| assert_forces(&case, functional, &exact()));
        assert_forces(&case, &with_vv10(), &exact());
    }
    assert_forces(&Case::non_collinear(), &functional("svwn5"), &exact());
}

#[test]
fn forces_hold_with_ghosts_and_each_partition() {
    for scheme in [PartitionScheme::Ssf, PartitionScheme::Becke, PartitionScheme::Lko] {
        let mut settings = exact();
        settings.grid.partition.scheme = scheme;
        assert_forces(&Case::counterpoise(), &functional("pbe"), &settings);
    }
}

#[test]
fn without_weight_derivatives_only_the_functions_move() {
    let (case, pbe, vv10) = (Case::amino(), functional("pbe"), Vv10 { b: 6.0, c: 0.01 });
    let mut integrator = case.integrator(&exact());
    let points = integrator.quadrature();
    let semilocal = integrator.fixed_grid_gradient(&pbe, &case.density).unwrap().gradient;
    let nonlocal = integrator.fixed_grid_gradient(vv10, &case.density).unwrap().gradient;
    let exc = |molecule: &Molecule| {
        let mut moved = Integrator::with_points(molecule, &case.basis, &points, &exact()).unwrap();
        moved.exc_vxc(&pbe, &case.density).unwrap().exc + moved.exc_vxc(vv10, &case.density).unwrap().exc
    };
    assert_close("gradient", &(semilocal + nonlocal), &slopes_by_atom(&case, exc), 2e-8);
}
