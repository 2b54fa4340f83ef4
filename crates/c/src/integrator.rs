//! Making an integrator, and asking about it.

use std::ffi::{CString, c_char, c_int};

use xc_integrate::{Integrator, Quadrature};

use crate::arguments::{ArgumentError, Output, count, given, slice};
use crate::settings::{BACKENDS, XciSettings};
use crate::status::{XciStatus, c_string, guard};
use crate::system::{XciBasis, XciMolecule};

/// The grid and screening of one geometry and basis. Make one a geometry, and use it with any functional.
pub struct XciIntegrator {
    pub(crate) inner: Integrator,
    device: CString,
}

/// The sizes of an integrator's arrays, and where it runs.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct XciIntegratorInfo {
    /// n, the size of a matrix.
    pub function_count: c_int,
    /// Ghosts are included.
    pub atom_count: c_int,
    /// A grid leaves out points of negligible weight; the caller's own are all kept.
    pub point_count: c_int,
    /// An XCI_BACKEND_ constant, never XCI_BACKEND_AUTO.
    pub backend: c_int,
}

impl XciIntegrator {
    fn of(inner: Integrator) -> Self {
        Self { device: c_string(&inner.backend().device), inner }
    }
}

/// Builds the grid, screens the basis on it, and chooses the backend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_integrator_new(
    molecule: Option<&XciMolecule>,
    basis: Option<&XciBasis>,
    settings: Option<&XciSettings>,
    integrator: *mut *mut XciIntegrator,
) -> XciStatus {
    guard(|| unsafe {
        let (integrator, settings) = (Output::new("integrator", integrator)?, given("settings", settings)?);
        let inner = Integrator::new(&given("molecule", molecule)?.0, &given("basis", basis)?.0, &settings.0)?;
        integrator.set_handle(XciIntegrator::of(inner));
        Ok(())
    })
}

/// The same on the caller's positions_bohr[point][3] and weights[point], in any order.
///
/// Weight derivatives and sums by atom also need parent_atoms[point] and unpartitioned_weights[point], the weight
/// that the point would have if its atom were alone. The settings' grid then names the partition that was used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_integrator_with_points(
    molecule: Option<&XciMolecule>,
    basis: Option<&XciBasis>,
    settings: Option<&XciSettings>,
    point_count: c_int,
    positions_bohr: *const f64,
    weights: *const f64,
    parent_atoms_or_null: *const c_int,
    unpartitioned_weights_or_null: *const f64,
    integrator: *mut *mut XciIntegrator,
) -> XciStatus {
    guard(|| unsafe {
        let (integrator, settings) =
            (Output::new("integrator", integrator)?, &given("settings", settings)?.0);
        let (molecule, basis) = (&given("molecule", molecule)?.0, &given("basis", basis)?.0);
        let points = count("point_count", point_count)?;
        let positions = slice("positions_bohr", positions_bohr.cast(), points)?;
        let mut quadrature = Quadrature::new(positions, slice("weights", weights, points)?)?;
        let parents = slice("parent_atoms", parent_atoms_or_null, points).ok();
        match (parents, slice("unpartitioned_weights", unpartitioned_weights_or_null, points).ok()) {
            (Some(parents), Some(weights)) => {
                let parents =
                    parents.iter().map(|&atom| count("a parent atom", atom).map(|atom| atom as u32));
                let parents = parents.collect::<Result<Vec<_>, _>>()?;
                quadrature = quadrature.with_parents(&parents, weights, settings.grid.partition.clone())?;
            }
            (None, None) => {}
            _ => Err(ArgumentError::Incomplete("parent_atoms and unpartitioned_weights"))?,
        }
        integrator.set_handle(XciIntegrator::of(Integrator::with_points(
            molecule,
            basis,
            &quadrature,
            settings,
        )?));
        Ok(())
    })
}

/// Gives the sizes and the backend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_integrator_describe(
    integrator: Option<&XciIntegrator>,
    info: *mut XciIntegratorInfo,
) -> XciStatus {
    guard(|| unsafe {
        let inner = &given("integrator", integrator)?.inner;
        Output::new("info", info)?.set(XciIntegratorInfo {
            function_count: inner.function_count().try_into()?,
            atom_count: inner.atom_count().try_into()?,
            point_count: inner.point_count().try_into()?,
            backend: BACKENDS
                .iter()
                .find(|known| known.1 == inner.backend().backend)
                .expect("all are listed")
                .0,
        });
        Ok(())
    })
}

/// The adapter's name, or the instruction set and threads. The text lasts as long as the integrator.
#[unsafe(no_mangle)]
pub extern "C" fn xci_integrator_device(integrator: Option<&XciIntegrator>) -> *const c_char {
    integrator.map_or(c"".as_ptr(), |integrator| integrator.device.as_ptr())
}

/// Writes positions_bohr[point][3] and weights[point], in the order of every array over points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_integrator_points(
    integrator: Option<&XciIntegrator>,
    positions_bohr: *mut f64,
    weights: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (positions, weights) =
            (Output::new("positions_bohr", positions_bohr)?, Output::new("weights", weights)?);
        let quadrature = given("integrator", integrator)?.inner.quadrature();
        positions.fill(quadrature.positions_bohr().flatten());
        weights.fill(quadrature.weights_bohr3());
        Ok(())
    })
}

/// Frees an integrator.
#[unsafe(no_mangle)]
pub extern "C" fn xci_integrator_free(integrator: Option<Box<XciIntegrator>>) {
    // Releasing a GPU runs code that can panic.
    guard(|| {
        drop(integrator);
        Ok(())
    });
}
