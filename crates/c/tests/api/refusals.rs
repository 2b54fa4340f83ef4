//! Bad arguments give a status and a message, and leave the outputs alone.

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};

use xci::*;

use crate::water::*;

#[track_caller]
fn assert_refused<T>(status: XciStatus, words: &str, call: impl FnOnce(*mut *mut T) -> XciStatus) {
    let mut made = null_mut();
    assert_eq!(call(&raw mut made), status, "{}", message());
    assert!(made.is_null() && message().contains(words), "{}", message());
}

#[test]
fn bad_arguments_are_named() {
    use XciStatus::{BadArgument, BadBasisSet};
    let (water, positions) = (Water::new(), POSITIONS.as_ptr().cast());
    let molecule =
        |count, numbers| move |made| unsafe { xci_molecule_new(count, numbers, positions, null(), made) };
    assert_refused(BadArgument, "atom_count is -1", molecule(-1, NUMBERS.as_ptr()));
    assert_refused(BadArgument, "no atoms", molecule(0, null()));
    assert_refused(BadArgument, "atomic_numbers is a null pointer", molecule(3, null()));
    assert_refused(BadArgument, "atomic number is 119", molecule(1, &119));

    let basis =
        |name, harmonics| move |made| unsafe { xci_basis_load(Some(water.molecule), name, harmonics, made) };
    assert_refused(BadBasisSet, "def2-svq", basis(c"def2-svq".as_ptr(), XCI_HARMONICS_OF_SET));
    assert_refused(BadArgument, "harmonics is 3", basis(c"def2-svp".as_ptr(), 3));
    assert_refused(BadArgument, "not UTF-8", basis(c"\xff".as_ptr(), XCI_HARMONICS_OF_SET));
    assert_refused(BadArgument, "shell 0 (counting from 0): angular momentum 2147483647", |made| unsafe {
        xci_basis_new(1, &1, &c_int::MAX, &XCI_HARMONICS_SPHERICAL, &1, &1.0, &1.0, XCI_PRIMITIVES_BARE, made)
    });

    let density = |n, count| move |made| unsafe { xci_density_from_matrices(n, count, &1.0, made) };
    assert_refused(BadArgument, "matrix_count is 3", density(1, 3));
    assert_refused(BadArgument, "larger than any memory", density(c_int::MAX, 4));

    let integrator = |settings| {
        move |made| unsafe { xci_integrator_new(Some(water.molecule), Some(water.basis), settings, made) }
    };
    assert_refused(BadArgument, "settings is a null pointer", integrator(None));
    check(xci_settings_set_tolerance(Some(water.settings), f64::NAN));
    assert_refused(BadArgument, "tolerance is NaN", integrator(Some(water.settings)));
}

unsafe extern "C" fn fail(_: *const XciPoints, _: *mut c_void) -> c_int {
    7
}

#[test]
fn a_job_that_fails_writes_nothing_and_the_next_one_runs() {
    let water = Water::new();
    let (integrator, matrices, pbe) = (water.integrator(), water.matrices(1), functional(c"pbe"));
    let expected = exc_vxc(integrator, pbe, &matrices);
    let mut refuse = |functional: &XciFunctional, density: &XciDensity, words: &str| {
        let (mut integrals, mut vxc) = (XciIntegrals::default(), [0.0; N * N]);
        let status = unsafe {
            xci_exc_vxc(
                Some(integrator),
                Some(functional),
                Some(density),
                &raw mut integrals,
                vxc.as_mut_ptr(),
            )
        };
        assert!(integrals.exc == 0.0 && vxc == [0.0; N * N] && message().contains(words), "{}", message());
        status
    };
    let small = handle(|made| unsafe { xci_density_from_matrices(1, 1, &1.0, made) });
    assert_eq!(refuse(pbe, small, "the basis has 24 functions"), XciStatus::BadArgument);
    assert_eq!(refuse(pbe, density(&(&matrices / 0.0)), "not finite"), XciStatus::BadArgument);
    let failing =
        handle(|made| unsafe { xci_functional_from_callback(XCI_FAMILY_LDA, Some(fail), null_mut(), made) });
    assert_eq!(refuse(failing, density(&matrices), "it returned 7"), XciStatus::CallbackFailed);
    let progress = handle(|made| unsafe { xci_progress_new(Some(water.settings), made) });
    xci_progress_cancel(Some(progress));
    assert_eq!(refuse(pbe, density(&matrices), "cancelled"), XciStatus::Cancelled);
    xci_progress_resume(Some(progress));
    assert_eq!(exc_vxc(integrator, pbe, &matrices), expected);
    assert_eq!(xci_progress_fraction(Some(progress)), 1.0);
}
