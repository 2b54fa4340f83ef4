//! Energies, potentials, gradients, and values on the grid.

use std::ffi::c_int;

use xc_integrate::ndarray::{Array, Dimension};

use crate::arguments::{ArgumentError, Output, array, choice, count, given, slice};
use crate::density::XciDensity;
use crate::functional::{FAMILIES, XciFunctional};
use crate::integrator::XciIntegrator;
use crate::status::{XciStatus, guard};

/// The points move with their atoms and their weights change: the exact derivative of the energy.
pub const XCI_GRID_MOVING: c_int = 0;
/// Only the basis functions move.
pub const XCI_GRID_FIXED: c_int = 1;

/// The integrals that come with a potential matrix.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct XciIntegrals {
    /// The exchange-correlation energy, with a functional's VV10 part but without exact exchange.
    pub exc: f64,
    /// That VV10 part, or 0.
    pub vv10: f64,
    /// The total density, integrated over the grid.
    pub electrons: f64,
    /// Its alpha part; if the spin is not collinear, the part along the magnetisation.
    pub alpha_electrons: f64,
    /// The rest.
    pub beta_electrons: f64,
}

impl Output<f64> {
    /// Writes the last axis fastest, whatever the array's own order.
    pub(crate) fn copy(self, values: &Array<f64, impl Dimension>) {
        self.fill(values.iter().copied());
    }
}

/// The energy, and vxc[matrix][n][n]: its derivative by each of the density's matrices. They are symmetric.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_exc_vxc(
    integrator: Option<&mut XciIntegrator>,
    functional: Option<&XciFunctional>,
    density: Option<&XciDensity>,
    integrals: *mut XciIntegrals,
    vxc: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (integrals, vxc) = (Output::new("integrals", integrals)?, Output::new("vxc", vxc)?);
        let (integrand, density) =
            (given("functional", functional)?.integrand(), &given("density", density)?.0);
        let result = given("integrator", integrator)?.inner.exc_vxc(integrand, density)?;
        let (exc, electrons, [alpha_electrons, beta_electrons]) =
            (result.exc, result.electrons, result.spin_electrons);
        let vv10 = result.vv10.unwrap_or(0.0);
        integrals.set(XciIntegrals { exc, vv10, electrons, alpha_electrons, beta_electrons });
        vxc.copy(&result.vxc);
        Ok(())
    })
}

/// Writes gradient[atom][3], the energy's derivative in hartree/bohr at a fixed density matrix: minus the force.
/// grid_motion is an XCI_GRID_ constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_gradient(
    integrator: Option<&mut XciIntegrator>,
    functional: Option<&XciFunctional>,
    density: Option<&XciDensity>,
    grid_motion: c_int,
    gradient: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (gradient, inner) =
            (Output::new("gradient", gradient)?, &mut given("integrator", integrator)?.inner);
        let (integrand, density) =
            (given("functional", functional)?.integrand(), &given("density", density)?.0);
        let result =
            match choice("grid_motion", grid_motion, &[(XCI_GRID_MOVING, true), (XCI_GRID_FIXED, false)])? {
                true => inner.gradient(integrand, density)?,
                false => inner.fixed_grid_gradient(integrand, density)?,
            };
        gradient.copy(&result.gradient);
        Ok(())
    })
}

/// Writes exc[functional] and by_atom[functional][atom], the part that each atom's points give. The density is
/// evaluated once for them all. Callbacks and VV10 alone are not taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_energies(
    integrator: Option<&mut XciIntegrator>,
    functional_count: c_int,
    functionals: *const *const XciFunctional,
    density: Option<&XciDensity>,
    exc: *mut f64,
    by_atom_or_null: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (exc, inner) = (Output::new("exc", exc)?, &mut given("integrator", integrator)?.inner);
        let handles = slice("functionals", functionals, count("functional_count", functional_count)?)?;
        let named = handles.iter().map(|handle| given("a functional", handle.as_ref())?.named().cloned());
        let functionals = named.collect::<Result<Vec<_>, ArgumentError>>()?;
        let energies = inner.energies(&functionals, &given("density", density)?.0)?;
        exc.fill(energies.iter().map(|energy| energy.exc));
        if let Some(by_atom) = Output::optional(by_atom_or_null) {
            by_atom.fill(energies.into_iter().flat_map(|energy| energy.by_atom));
        }
        Ok(())
    })
}

/// Writes variables[matrix][variable][point]: as many of rho, its gradient along x, y and z, tau and the Laplacian
/// as family, an XCI_FAMILY_ constant, says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_density_on_grid(
    integrator: Option<&mut XciIntegrator>,
    family: c_int,
    density: Option<&XciDensity>,
    variables: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (variables, inner) =
            (Output::new("variables", variables)?, &mut given("integrator", integrator)?.inner);
        variables.copy(
            &inner.density_on_grid(choice("family", family, &FAMILIES)?, &given("density", density)?.0)?,
        );
        Ok(())
    })
}

/// Writes energy[point], the semilocal energy per volume. Callbacks and VV10 alone are not taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_energy_on_grid(
    integrator: Option<&mut XciIntegrator>,
    functional: Option<&XciFunctional>,
    density: Option<&XciDensity>,
    energy: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (energy, inner) = (Output::new("energy", energy)?, &mut given("integrator", integrator)?.inner);
        energy.copy(
            &inner
                .energy_on_grid(given("functional", functional)?.named()?, &given("density", density)?.0)?,
        );
        Ok(())
    })
}

/// The adjoint of xci_density_on_grid. From potential[matrix][variable][point], the derivatives of an energy per
/// volume by those variables with no weights in them, it writes matrices[matrix][n][n].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_potential_matrices(
    integrator: Option<&mut XciIntegrator>,
    family: c_int,
    matrix_count: c_int,
    potential: *const f64,
    matrices: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (matrices, inner) =
            (Output::new("matrices", matrices)?, &mut given("integrator", integrator)?.inner);
        let shape = (count("matrix_count", matrix_count)?, variable_count(family)?, inner.point_count());
        matrices.copy(&inner.potential_matrices(array("potential", potential, shape)?)?);
        Ok(())
    })
}

pub(crate) fn variable_count(family: c_int) -> Result<usize, ArgumentError> {
    choice("family", family, &FAMILIES).map(|_| family as usize)
}
