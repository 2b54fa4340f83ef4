//! One problem, set up through both interfaces. The handles live until the process ends.

use std::ffi::{CStr, c_int};
use std::ptr::{null, null_mut};

use xc_integrate::ndarray::{Array2, ArrayD};
use xc_integrate::{Atom, BasisSet, Element, Integrator, Molecule, Settings, superposed_atoms};
use xci::*;

pub const N: usize = 24;
pub const NUMBERS: [c_int; 3] = [8, 1, 1];
pub const POSITIONS: [[f64; 3]; 3] = [[0.0, 0.0, 0.2], [0.0, 1.4, -0.9], [0.1, -1.5, -0.9]];

pub fn message() -> String {
    unsafe { CStr::from_ptr(xci_error_message()) }.to_str().unwrap().to_owned()
}

#[track_caller]
pub fn check(status: XciStatus) {
    assert_eq!(status, XciStatus::Ok, "{}", message());
}

#[track_caller]
pub fn handle<T>(make: impl FnOnce(*mut *mut T) -> XciStatus) -> &'static mut T {
    let mut made = null_mut();
    check(make(&raw mut made));
    unsafe { &mut *made }
}

/// What a call writes, which must be exactly `length` values.
#[track_caller]
pub fn written(length: usize, call: impl FnOnce(*mut f64) -> XciStatus) -> Vec<f64> {
    let mut values = vec![f64::NAN; length + 1];
    check(call(values.as_mut_ptr()));
    assert!(values.pop().unwrap().is_nan() && values.iter().all(|value| value.is_finite()));
    values
}

pub fn functional(name: &CStr) -> &'static XciFunctional {
    handle(|made| unsafe { xci_functional_new(name.as_ptr(), made) })
}

pub fn density(matrices: &ArrayD<f64>) -> &'static XciDensity {
    let (count, matrices) = ((matrices.len() / (N * N)) as c_int, matrices.as_standard_layout());
    handle(|made| unsafe { xci_density_from_matrices(N as c_int, count, matrices.as_ptr(), made) })
}

pub struct Water {
    pub molecule: &'static XciMolecule,
    pub basis: &'static XciBasis,
    pub settings: &'static mut XciSettings,
    pub rust_molecule: Molecule,
    pub rust_basis: xc_integrate::Basis,
    pub rust_settings: Settings,
    pub total: Array2<f64>,
}

impl Water {
    pub fn new() -> Self {
        let molecule = handle(|made| unsafe {
            xci_molecule_new(3, NUMBERS.as_ptr(), POSITIONS.as_ptr().cast(), null(), made)
        });
        let name = c"def2-svp".as_ptr();
        let basis =
            handle(|made| unsafe { xci_basis_load(Some(molecule), name, XCI_HARMONICS_OF_SET, made) });
        let settings = handle(|made| unsafe { xci_settings_new(made) });
        check(unsafe {
            xci_settings_set_grid(Some(settings), c"coarse".as_ptr(), null(), null(), null(), null())
        });
        check(unsafe { xci_settings_set_vv10_grid(Some(settings), c"20x50".as_ptr()) });
        let atom = |index: usize| {
            Atom::new(Element::from_atomic_number(NUMBERS[index] as usize).unwrap(), POSITIONS[index])
        };
        let rust_molecule = Molecule::new((0..3).map(atom).collect()).unwrap();
        let rust_basis = BasisSet::bundled("def2-svp").unwrap().for_molecule(&rust_molecule, None).unwrap();
        let mut rust_settings = Settings::default().with_grid("coarse".parse().unwrap());
        rust_settings.vv10_grid = "20x50".parse().unwrap();
        let total = superposed_atoms(&rust_molecule, &rust_basis, |_| None).unwrap().total().clone();
        Self { molecule, basis, settings, rust_molecule, rust_basis, rust_settings, total }
    }

    pub fn integrator(&self) -> &'static mut XciIntegrator {
        handle(|made| unsafe {
            xci_integrator_new(Some(self.molecule), Some(self.basis), Some(self.settings), made)
        })
    }

    pub fn rust_integrator(&self) -> Integrator {
        Integrator::new(&self.rust_molecule, &self.rust_basis, &self.rust_settings).unwrap()
    }

    /// One, two or four matrices.
    pub fn matrices(&self, count: usize) -> ArrayD<f64> {
        let shares: &[f64] = if count == 2 { &[0.6, 0.4] } else { &[1.0, 0.1, -0.2, 0.3] };
        match count {
            1 => self.total.clone().into_dyn(),
            _ => ArrayD::from_shape_fn(vec![count, N, N], |at| shares[at[0]] * self.total[[at[1], at[2]]]),
        }
    }
}

pub fn exc_vxc(
    integrator: &mut XciIntegrator,
    functional: &XciFunctional,
    matrices: &ArrayD<f64>,
) -> (XciIntegrals, Vec<f64>) {
    let mut integrals = XciIntegrals::default();
    let vxc = written(matrices.len(), |vxc| unsafe {
        xci_exc_vxc(Some(integrator), Some(functional), Some(density(matrices)), &raw mut integrals, vxc)
    });
    (integrals, vxc)
}
