//! The response of the potential matrices to a change in the density.

use std::ffi::c_int;

use xc_integrate::Kernel;

use crate::arguments::{Output, array, choice, count, given};
use crate::density::{XciDensity, one_or_two};
use crate::functional::XciFunctional;
use crate::integrator::XciIntegrator;
use crate::jobs::variable_count;
use crate::status::{XciStatus, guard};

/// A trial changes the density's own matrices. For a restricted density this is the singlet kernel.
pub const XCI_KERNEL_DIRECT: c_int = 0;
/// For a restricted density: a trial X adds X/2 to alpha and -X/2 to beta, and the change is that in alpha's matrix.
pub const XCI_KERNEL_TRIPLET: c_int = 1;

/// A functional's second derivatives at one density, on the points of the integrator that made them.
pub struct XciKernel {
    inner: Kernel,
    /// The matrices in one trial.
    spins: usize,
}

/// kind is an XCI_KERNEL_ constant. There is no kernel for VV10 or for a non-collinear density.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_kernel_new(
    integrator: Option<&mut XciIntegrator>,
    functional: Option<&XciFunctional>,
    density: Option<&XciDensity>,
    kind: c_int,
    kernel: *mut *mut XciKernel,
) -> XciStatus {
    guard(|| unsafe {
        let (kernel, integrator) =
            (Output::new("kernel", kernel)?, &mut given("integrator", integrator)?.inner);
        let (integrand, density) =
            (given("functional", functional)?.integrand(), &given("density", density)?.0);
        let inner = match choice("kind", kind, &[(XCI_KERNEL_DIRECT, false), (XCI_KERNEL_TRIPLET, true)])? {
            false => integrator.kernel(integrand, density)?,
            true => integrator.triplet_kernel(integrand, density)?,
        };
        kernel.set_handle(XciKernel { inner, spins: if density.ndim() == 2 { 1 } else { 2 } });
        Ok(())
    })
}

/// From trials[trial][matrix][n][n], each with as many matrices as the kernel's density, it writes changes of the
/// same shape: those in vxc. Only a trial's symmetric part counts. Several trials in one call share work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_kernel_contract(
    integrator: Option<&mut XciIntegrator>,
    kernel: Option<&XciKernel>,
    trial_count: c_int,
    trials: *const f64,
    changes: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (changes, integrator) =
            (Output::new("changes", changes)?, &mut given("integrator", integrator)?.inner);
        let (kernel, n) = (given("kernel", kernel)?, integrator.function_count());
        let stack = count("trial_count", trial_count)?;
        let shape = if kernel.spins == 1 { vec![stack, n, n] } else { vec![stack, kernel.spins, n, n] };
        changes.copy(&integrator.contract(&kernel.inner, array("trials", trials, shape)?)?);
        Ok(())
    })
}

/// Writes values[spin][variable][spin][variable][point], with no weights in them. The variables are those of
/// xci_density_on_grid for the functional's family.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_kernel_on_grid(
    integrator: Option<&XciIntegrator>,
    kernel: Option<&XciKernel>,
    values: *mut f64,
) -> XciStatus {
    guard(|| unsafe {
        let (values, kernel) = (Output::new("values", values)?, given("kernel", kernel)?);
        values.copy(&given("integrator", integrator)?.inner.kernel_on_grid(&kernel.inner)?);
        Ok(())
    })
}

/// A kernel from values laid out as xci_kernel_on_grid writes them. ground_density[spin][point] is rho, which
/// tells the screening where they are large.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_kernel_from_grid(
    integrator: Option<&XciIntegrator>,
    family: c_int,
    spin_count: c_int,
    values: *const f64,
    ground_density: *const f64,
    kernel: *mut *mut XciKernel,
) -> XciStatus {
    guard(|| unsafe {
        let (kernel, integrator) = (Output::new("kernel", kernel)?, &given("integrator", integrator)?.inner);
        let (spins, variables) = (one_or_two("spin_count", spin_count)?, variable_count(family)?);
        let values = array("values", values, (spins, variables, spins, variables, integrator.point_count()))?;
        let density = array("ground_density", ground_density, (spins, integrator.point_count()))?;
        kernel.set_handle(XciKernel { inner: integrator.kernel_from_grid(values, density)?, spins });
        Ok(())
    })
}

/// Frees a kernel.
#[unsafe(no_mangle)]
pub extern "C" fn xci_kernel_free(kernel: Option<Box<XciKernel>>) {
    drop(kernel);
}
