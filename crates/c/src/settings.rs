//! The choices that go into an integrator, and the handle that watches or cancels its work.

use std::ffi::{c_char, c_int};
use std::str::FromStr;

use xc_integrate::{Backend, Convention, GridError, GridSettings, Progress, Settings};

use crate::arguments::{Output, choice, count, given, optional_text, text};
use crate::status::{Failure, XciStatus, guard};

/// The default: a GPU if one is fit for the work, else the CPU.
pub const XCI_BACKEND_AUTO: c_int = 0;
/// The CPU.
pub const XCI_BACKEND_CPU: c_int = 1;
/// A GPU, or a software adapter if there is no other.
pub const XCI_BACKEND_GPU: c_int = 2;
/// Plain, slow code to check the others against.
pub const XCI_BACKEND_REFERENCE: c_int = 3;

/// The default: PySCF's and libcint's.
pub const XCI_CONVENTION_PYSCF: c_int = 0;
/// GauXC's, which is that of the Common Component Architecture.
pub const XCI_CONVENTION_GAUXC: c_int = 1;
/// Psi4's.
pub const XCI_CONVENTION_PSI4: c_int = 2;
/// The Molden format's.
pub const XCI_CONVENTION_MOLDEN: c_int = 3;
/// That of Gaussian's checkpoint files.
pub const XCI_CONVENTION_GAUSSIAN: c_int = 4;

pub(crate) const BACKENDS: [(c_int, Backend); 4] = [
    (XCI_BACKEND_AUTO, Backend::Auto),
    (XCI_BACKEND_CPU, Backend::Cpu),
    (XCI_BACKEND_GPU, Backend::Gpu),
    (XCI_BACKEND_REFERENCE, Backend::Reference),
];

const CONVENTIONS: [(c_int, Convention); 5] = [
    (XCI_CONVENTION_PYSCF, Convention::Pyscf),
    (XCI_CONVENTION_GAUXC, Convention::GauXc),
    (XCI_CONVENTION_PSI4, Convention::Psi4),
    (XCI_CONVENTION_MOLDEN, Convention::Molden),
    (XCI_CONVENTION_GAUSSIAN, Convention::Gaussian),
];

/// The choices for an integrator. Numbers are checked against their limits when the integrator is made.
pub struct XciSettings(pub(crate) Settings);

/// Lets any thread watch or cancel work.
pub struct XciProgress(Progress);

/// The default settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_settings_new(settings: *mut *mut XciSettings) -> XciStatus {
    guard(|| unsafe {
        Output::new("settings", settings)?.set_handle(XciSettings(Settings::default()));
        Ok(())
    })
}

/// Chooses the grid by the names that the command takes: "fine", "150x974" or "pyscf-3", say; "ultrafine" by
/// default. A null name leaves that choice to the grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_settings_set_grid(
    settings: Option<&mut XciSettings>,
    grid: *const c_char,
    radial_or_null: *const c_char,
    pruning_or_null: *const c_char,
    partition_or_null: *const c_char,
    adjustment_or_null: *const c_char,
) -> XciStatus {
    change(settings, |settings| unsafe {
        let mut grid: GridSettings = text("grid", grid)?.parse()?;
        replace(&mut grid.radial, optional_text("radial", radial_or_null)?)?;
        replace(&mut grid.pruning, optional_text("pruning", pruning_or_null)?)?;
        replace(&mut grid.partition.scheme, optional_text("partition", partition_or_null)?)?;
        replace(&mut grid.partition.adjustment, optional_text("adjustment", adjustment_or_null)?)?;
        Ok(settings.with_grid(grid))
    })
}

/// Chooses the grid for a functional's VV10 part; "50x194" by default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_settings_set_vv10_grid(
    settings: Option<&mut XciSettings>,
    grid: *const c_char,
) -> XciStatus {
    change(settings, |mut settings| unsafe {
        settings.vv10_grid = text("grid", grid)?.parse()?;
        Ok(settings)
    })
}

/// Chooses the order and norms of the functions in every matrix and orbital, by an XCI_CONVENTION_ constant.
#[unsafe(no_mangle)]
pub extern "C" fn xci_settings_set_convention(
    settings: Option<&mut XciSettings>,
    convention: c_int,
) -> XciStatus {
    change(settings, |settings| Ok(settings.with_convention(choice("convention", convention, &CONVENTIONS)?)))
}

/// Sets the error allowed in Exc and in any element of Vxc, from 1e-14 to 1e-3; 1e-9 by default.
#[unsafe(no_mangle)]
pub extern "C" fn xci_settings_set_tolerance(
    settings: Option<&mut XciSettings>,
    tolerance_hartree: f64,
) -> XciStatus {
    change(settings, |settings| Ok(settings.with_tolerance(tolerance_hartree)))
}

/// Chooses where the work runs, by an XCI_BACKEND_ constant.
#[unsafe(no_mangle)]
pub extern "C" fn xci_settings_set_backend(settings: Option<&mut XciSettings>, backend: c_int) -> XciStatus {
    change(settings, |settings| Ok(settings.with_backend(choice("backend", backend, &BACKENDS)?)))
}

/// Sets the number of threads. 0, the default, is RAYON_NUM_THREADS if that is set, else every core at hand.
#[unsafe(no_mangle)]
pub extern "C" fn xci_settings_set_threads(
    settings: Option<&mut XciSettings>,
    thread_count: c_int,
) -> XciStatus {
    change(settings, |settings| Ok(settings.with_threads(count("thread_count", thread_count)?)))
}

/// Integrates over one part of the grid, as an MPI rank does. Over all parts, the results add up to the whole.
#[unsafe(no_mangle)]
pub extern "C" fn xci_settings_set_part(
    settings: Option<&mut XciSettings>,
    part_index: c_int,
    part_count: c_int,
) -> XciStatus {
    change(settings, |settings| {
        Ok(settings.with_part(count("part_index", part_index)?, count("part_count", part_count)?))
    })
}

/// Frees settings.
#[unsafe(no_mangle)]
pub extern "C" fn xci_settings_free(settings: Option<Box<XciSettings>>) {
    drop(settings);
}

/// A handle on the work of every integrator that is made with these settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_progress_new(
    settings: Option<&XciSettings>,
    progress: *mut *mut XciProgress,
) -> XciStatus {
    guard(|| unsafe {
        Output::new("progress", progress)?
            .set_handle(XciProgress(given("settings", settings)?.0.progress.clone()));
        Ok(())
    })
}

/// The share of the current sweep over the grid that is done, from 0 to 1. A job may take several sweeps.
#[unsafe(no_mangle)]
pub extern "C" fn xci_progress_fraction(progress: Option<&XciProgress>) -> f64 {
    progress.map_or(0.0, |progress| progress.0.fraction())
}

/// Ends the current job, and all later ones until xci_progress_resume. A signal handler may call it.
#[unsafe(no_mangle)]
pub extern "C" fn xci_progress_cancel(progress: Option<&XciProgress>) {
    progress.inspect(|progress| progress.0.cancel());
}

/// Lets jobs run again.
#[unsafe(no_mangle)]
pub extern "C" fn xci_progress_resume(progress: Option<&XciProgress>) {
    progress.inspect(|progress| progress.0.resume());
}

/// Frees the handle; the work goes on.
#[unsafe(no_mangle)]
pub extern "C" fn xci_progress_free(progress: Option<Box<XciProgress>>) {
    drop(progress);
}

/// Leaves the settings as they were if `changed` fails.
fn change(
    settings: Option<&mut XciSettings>,
    changed: impl FnOnce(Settings) -> Result<Settings, Failure>,
) -> XciStatus {
    guard(|| {
        let settings = given("settings", settings)?;
        settings.0 = changed(settings.0.clone())?;
        Ok(())
    })
}

fn replace<T: FromStr<Err = GridError>>(setting: &mut T, name: Option<&str>) -> Result<(), GridError> {
    if let Some(name) = name {
        *setting = name.parse()?;
    }
    Ok(())
}
