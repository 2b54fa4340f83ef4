//! Each job's arrays, in the layout that the header gives.

use std::ffi::{c_int, c_void};
use std::ptr::{from_ref, null, null_mut};

use xc_integrate::ndarray::{Array, Array3, ArrayD, Axis, Dimension};
use xc_integrate::{Convention, Family, Functional, Shell, Vv10};
use xci::*;

use crate::water::*;

fn flat(array: Array<f64, impl Dimension>) -> Vec<f64> {
    array.iter().copied().collect()
}

fn named(name: &str) -> Functional {
    name.parse().unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let worst = found.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    assert!(worst < tolerance, "they differ by {worst:e}");
}

#[test]
fn potentials_and_gradients_for_each_spin_case_in_another_convention() {
    let mut water = Water::new();
    check(xci_settings_set_convention(Some(water.settings), XCI_CONVENTION_PSI4));
    check(xci_settings_set_tolerance(Some(water.settings), 1e-7));
    water.rust_settings = water.rust_settings.with_convention(Convention::Psi4).with_tolerance(1e-7);
    let (integrator, mut rust, scan) = (water.integrator(), water.rust_integrator(), functional(c"r2scan"));
    for matrices in [1, 2, 4].map(|count| water.matrices(count)) {
        let ((integrals, vxc), expected) =
            (exc_vxc(integrator, scan, &matrices), rust.exc_vxc(&named("r2scan"), &matrices).unwrap());
        assert_eq!((integrals.exc, integrals.electrons), (expected.exc, expected.electrons));
        assert_eq!([integrals.alpha_electrons, integrals.beta_electrons], expected.spin_electrons);
        assert_eq!(vxc, flat(expected.vxc));
        let mut gradient = |motion| {
            written(9, |out| unsafe {
                xci_gradient(Some(integrator), Some(scan), Some(density(&matrices)), motion, out)
            })
        };
        assert_eq!(
            gradient(XCI_GRID_MOVING),
            flat(rust.gradient(&named("r2scan"), &matrices).unwrap().gradient)
        );
        let fixed = rust.fixed_grid_gradient(&named("r2scan"), &matrices).unwrap();
        assert_eq!(gradient(XCI_GRID_FIXED), flat(fixed.gradient));
    }
}

#[test]
fn own_shells_of_either_normalisation_are_the_named_basis() {
    let mut water = Water::new();
    let (pbe, matrices) = (functional(c"pbe"), water.matrices(1));
    let expected = exc_vxc(water.integrator(), pbe, &matrices).1;
    let shells: Vec<_> = (0..3).flat_map(|atom| water.rust_basis.shells_on(atom).to_vec()).collect();
    let each =
        |value: fn(&Shell) -> usize| shells.iter().map(|shell| value(shell) as c_int).collect::<Vec<_>>();
    let (momenta, counts) = (each(Shell::angular_momentum), each(|shell| shell.primitives().len()));
    let harmonics = vec![XCI_HARMONICS_SPHERICAL; shells.len()];
    for kind in [XCI_PRIMITIVES_BARE, XCI_PRIMITIVES_NORMALISED] {
        let norm =
            |l, exponent| if kind == XCI_PRIMITIVES_BARE { 1.0 } else { Shell::primitive_norm(l, exponent) };
        let (exponents, coefficients): (Vec<_>, Vec<_>) = shells
            .iter()
            .flat_map(|shell| {
                shell.primitives().iter().map(|&(a, c)| (a, c * norm(shell.angular_momentum(), a)))
            })
            .unzip();
        let [by_atom, momenta, harmonics, counts] =
            [&[6, 3, 3][..], &momenta, &harmonics, &counts].map(<[_]>::as_ptr);
        water.basis = handle(|made| unsafe {
            xci_basis_new(
                3,
                by_atom,
                momenta,
                harmonics,
                counts,
                exponents.as_ptr(),
                coefficients.as_ptr(),
                kind,
                made,
            )
        });
        assert_eq!(xci_basis_function_count(Some(water.basis)), N as c_int);
        assert_close(&exc_vxc(water.integrator(), pbe, &matrices).1, &expected, 1e-11);
    }
}

#[test]
fn orbitals_of_two_spins_stand_for_their_matrices() {
    let (integrator, pbe) = (Water::new().integrator(), functional(c"pbe"));
    let orbitals = Array3::from_shape_fn((2, 3, N), |(s, o, f)| ((1 + s + 3 * o * f + f) as f64).sin() / 4.0);
    let occupations = [1.0, 1.0, 0.5, 1.0, 0.25, 0.0];
    let matrices = ArrayD::from_shape_fn(vec![2, N, N], |at| {
        (0..3)
            .map(|o| occupations[3 * at[0] + o] * orbitals[[at[0], o, at[1]]] * orbitals[[at[0], o, at[2]]])
            .sum()
    });
    let given = handle(|made| unsafe {
        xci_density_from_orbitals(N as c_int, 3, 2, orbitals.as_ptr(), occupations.as_ptr(), made)
    });
    let vxc = written(2 * N * N, |vxc| unsafe {
        xci_exc_vxc(Some(integrator), Some(pbe), Some(given), &mut XciIntegrals::default(), vxc)
    });
    assert_close(&vxc, &exc_vxc(integrator, pbe, &matrices).1, 1e-10);
}

#[test]
fn kernels_and_their_values_on_the_grid() {
    let water = Water::new();
    let (integrator, mut rust, pbe) = (water.integrator(), water.rust_integrator(), functional(c"pbe"));
    for (spins, kind) in [(1, XCI_KERNEL_DIRECT), (1, XCI_KERNEL_TRIPLET), (2, XCI_KERNEL_DIRECT)] {
        let matrices = water.matrices(spins);
        let expected = match kind {
            XCI_KERNEL_DIRECT => rust.kernel(&named("pbe"), &matrices).unwrap(),
            _ => rust.triplet_kernel(&named("pbe"), &matrices).unwrap(),
        };
        let kernel = handle(|made| unsafe {
            xci_kernel_new(Some(integrator), Some(pbe), Some(density(&matrices)), kind, made)
        });
        let values = written(spins * spins * 16 * rust.point_count(), |out| unsafe {
            xci_kernel_on_grid(Some(integrator), Some(kernel), out)
        });
        assert_eq!(values, flat(rust.kernel_on_grid(&expected).unwrap()));
        let rho = flat(rust.density_on_grid(Family::Lda, &matrices).unwrap());
        let rebuilt = handle(|made| unsafe {
            xci_kernel_from_grid(
                Some(integrator),
                XCI_FAMILY_GGA,
                spins as c_int,
                values.as_ptr(),
                rho.as_ptr(),
                made,
            )
        });
        let trials = xc_integrate::ndarray::stack![Axis(0), matrices, matrices.mapv(f64::sin)];
        let (expected, trials) = (flat(rust.contract(&expected, &trials).unwrap()), flat(trials));
        for kernel in [kernel, rebuilt] {
            let changes = written(trials.len(), |out| unsafe {
                xci_kernel_contract(Some(integrator), Some(kernel), 2, trials.as_ptr(), out)
            });
            assert_close(&changes, &expected, 1e-9);
        }
    }
}

#[test]
fn values_on_own_points_and_their_matrices() {
    let water = Water::new();
    let (on_grid, mut rust, mut info) = (water.integrator(), water.rust_integrator(), Default::default());
    check(unsafe { xci_integrator_describe(Some(on_grid), &raw mut info) });
    let points = rust.point_count();
    assert_eq!((info.function_count, info.atom_count, info.point_count), (N as c_int, 3, points as c_int));
    let mut weights = vec![0.0; points];
    let positions =
        written(3 * points, |out| unsafe { xci_integrator_points(Some(on_grid), out, weights.as_mut_ptr()) });
    let (molecule, basis, settings) = (Some(water.molecule), Some(water.basis), Some(&*water.settings));
    let (positions, weights, parents) = (positions.as_ptr(), weights.as_ptr(), vec![2; points]);
    let integrator = handle(|made| unsafe {
        let count = points as c_int;
        xci_integrator_with_points(
            molecule,
            basis,
            settings,
            count,
            positions,
            weights,
            parents.as_ptr(),
            weights,
            made,
        )
    });

    let matrices = water.matrices(2);
    let (given, pbe) = (Some(density(&matrices)), functional(c"pbe"));
    let variables = rust.density_on_grid(Family::Gga, &matrices).unwrap();
    let found =
        written(8 * points, |out| unsafe { xci_density_on_grid(Some(on_grid), XCI_FAMILY_GGA, given, out) });
    assert_eq!(found, flat(variables.clone()));
    let energy = written(points, |out| unsafe { xci_energy_on_grid(Some(on_grid), Some(pbe), given, out) });
    assert_eq!(energy, flat(rust.energy_on_grid(&named("pbe"), &matrices).unwrap()));
    let potential = variables.mapv(f64::tanh);
    let found = written(2 * N * N, |out| unsafe {
        xci_potential_matrices(Some(integrator), XCI_FAMILY_GGA, 2, flat(potential.clone()).as_ptr(), out)
    });
    assert_close(&found, &flat(rust.potential_matrices(potential.view()).unwrap()), 1e-9);

    let (both, mut exc) = ([from_ref(pbe), from_ref(functional(c"blyp"))], [0.0; 2]);
    let by_atom = written(6, |out| unsafe {
        xci_energies(Some(integrator), 2, both.as_ptr(), given, exc.as_mut_ptr(), out)
    });
    assert_close(&exc, &["pbe", "blyp"].map(|name| rust.exc_vxc(&named(name), &matrices).unwrap().exc), 1e-9);
    assert_eq!(by_atom, [0.0, 0.0, exc[0], 0.0, 0.0, exc[1]]);
}

#[test]
fn parts_add_up_to_the_whole() {
    let water = Water::new();
    // A coarse grid on water is too small to be divided.
    let grid = c"ultrafine".as_ptr();
    check(unsafe { xci_settings_set_grid(Some(water.settings), grid, null(), null(), null(), null()) });
    let (pbe, matrices) = (functional(c"pbe"), water.matrices(1));
    let whole = exc_vxc(water.integrator(), pbe, &matrices).0.exc;
    let parts = [0, 1].map(|index| {
        check(xci_settings_set_part(Some(water.settings), index, 2));
        exc_vxc(water.integrator(), pbe, &matrices).0.exc
    });
    assert!(parts.iter().all(|&part| part < -1e-3), "{parts:?}");
    assert_close(&[parts.iter().sum()], &[whole], 1e-9);
}

#[test]
fn functionals_by_number_and_with_vv10() {
    let describe = |functional: &XciFunctional| {
        let mut info = XciFunctionalInfo::default();
        check(unsafe { xci_functional_describe(Some(functional), &raw mut info) });
        info
    };
    // CAM-B3LYP: Yanai, Tew and Handy, Chem. Phys. Lett. 393, 51 (2004).
    let cam = describe(handle(|made| unsafe { xci_functional_from_libxc(1, &433, &1.0, 0.0, made) }));
    assert_close(&[cam.short_range_exchange, cam.long_range_exchange, cam.omega], &[0.19, 0.65, 0.33], 1e-15);
    assert_eq!(cam.family, XCI_FAMILY_GGA);

    let mut water = Water::new();
    check(unsafe {
        xci_settings_set_grid(Some(water.settings), c"20x50".as_ptr(), null(), null(), null(), null())
    });
    water.rust_settings.grid = "20x50".parse().unwrap();
    let (integrator, matrices, whole) = (water.integrator(), water.matrices(1), functional(c"wb97m-v"));
    let (integrals, info) = (exc_vxc(integrator, whole, &matrices).0, describe(whole));
    let semilocal = handle(|made| unsafe { xci_functional_without_vv10(Some(whole), made) });
    let alone = handle(|made| unsafe { xci_functional_from_vv10(info.vv10_b, info.vv10_c, made) });
    let [semilocal, alone] = [semilocal, alone].map(|part| exc_vxc(integrator, part, &matrices).0.exc);
    assert_eq!(alone, water.rust_integrator().exc_vxc(Vv10 { b: 6.0, c: 0.01 }, &matrices).unwrap().exc);
    assert_close(&[integrals.vv10, integrals.exc], &[alone, semilocal + alone], 1e-12);
}

/// Notes which arrays are there, in Libxc's order.
unsafe extern "C" fn note_arrays(points: *const XciPoints, context: *mut c_void) -> c_int {
    let p = unsafe { &*points };
    let first = [p.zk, p.vrho, p.vsigma, p.vlapl, p.vtau];
    let by_rho = [p.v2rho2, p.v2rhosigma, p.v2rholapl, p.v2rhotau];
    let others = [p.v2sigma2, p.v2sigmalapl, p.v2sigmatau, p.v2lapl2, p.v2lapltau, p.v2tau2];
    let outputs = first.into_iter().chain(by_rho).chain(others).map(|array| array.cast_const());
    let arrays = [p.rho, p.sigma, p.lapl, p.tau].into_iter().chain(outputs);
    let marks: String = arrays.map(|array| if array.is_null() { '-' } else { 'x' }).collect();
    unsafe { *context.cast() = format!("{} {marks}", p.spin_count) };
    0
}

#[test]
fn a_callback_gets_only_the_arrays_that_its_family_and_job_need() {
    let (water, mut noted) = (Water::new(), String::new());
    let (integrator, matrices, context) = (water.integrator(), water.matrices(1), (&raw mut noted).cast());
    let callback = handle(|made| unsafe {
        xci_functional_from_callback(XCI_FAMILY_META_GGA, Some(note_arrays), context, made)
    });
    exc_vxc(integrator, callback, &matrices);
    assert_eq!(noted, "1 xx-xxxx-x----------");
    let mut kernel = null_mut();
    let given = Some(density(&matrices));
    check(unsafe {
        xci_kernel_new(Some(integrator), Some(callback), given, XCI_KERNEL_TRIPLET, &raw mut kernel)
    });
    assert_eq!(noted, "2 xx-xxxx-xxx-xx-x--x");
}
