//! Functionals that the caller evaluates.

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};

use xc_integrate::{Callback, LibxcPoints};

use crate::arguments::{Output, choice, given};
use crate::functional::{FAMILIES, Kind, XciFunctional};
use crate::status::{XciStatus, guard};

/// Some points for a callback. The arrays have Libxc's names and layout, [point][component], and are null where
/// the family or the job has no use for them: only a kernel wants second derivatives. The outputs start at 0.
#[repr(C)]
#[allow(missing_docs, reason = "the arrays are Libxc's")]
pub struct XciPoints {
    /// The number of points.
    pub count: c_int,
    /// 1 or 2, as XC_UNPOLARIZED and XC_POLARIZED. A triplet kernel asks for 2, even of a restricted density.
    pub spin_count: c_int,
    pub rho: *const f64,
    pub sigma: *const f64,
    pub lapl: *const f64,
    pub tau: *const f64,
    /// The energy for each electron.
    pub zk: *mut f64,
    pub vrho: *mut f64,
    pub vsigma: *mut f64,
    pub vlapl: *mut f64,
    pub vtau: *mut f64,
    pub v2rho2: *mut f64,
    pub v2rhosigma: *mut f64,
    pub v2rholapl: *mut f64,
    pub v2rhotau: *mut f64,
    pub v2sigma2: *mut f64,
    pub v2sigmalapl: *mut f64,
    pub v2sigmatau: *mut f64,
    pub v2lapl2: *mut f64,
    pub v2lapltau: *mut f64,
    pub v2tau2: *mut f64,
}

/// Fills the outputs and returns 0, or returns another number to end the job. It is called many times a job,
/// always on the job's own thread. It must not throw, jump out, or use the job's integrator.
pub type XciCallback = Option<unsafe extern "C" fn(points: *const XciPoints, context: *mut c_void) -> c_int>;

/// A functional that the caller evaluates, for instance with its own Libxc. family is an XCI_FAMILY_ constant.
/// context is handed to each call, so what it points at must outlast the functional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_functional_from_callback(
    family: c_int,
    callback: XciCallback,
    context_or_null: *mut c_void,
    functional: *mut *mut XciFunctional,
) -> XciStatus {
    guard(|| unsafe {
        let (functional, callback) = (Output::new("functional", functional)?, given("callback", callback)?);
        let evaluate = move |points: LibxcPoints| match callback(&for_c(points), context_or_null) {
            0 => Ok(()),
            code => Err(format!("it returned {code}").into()),
        };
        let callback = Callback::new(choice("family", family, &FAMILIES)?, evaluate);
        functional.set_handle(XciFunctional(Kind::Callback(callback)));
        Ok(())
    })
}

fn for_c(points: LibxcPoints) -> XciPoints {
    let output = |values: &mut [f64]| if values.is_empty() { null_mut() } else { values.as_mut_ptr() };
    let [rho, sigma, lapl, tau] =
        points.variables.map(|values| if values.is_empty() { null() } else { values.as_ptr() });
    let ([vrho, vsigma, vlapl, vtau], second) = (points.first.map(output), points.second.map(output));
    XciPoints {
        count: points.count as c_int,
        spin_count: 1 + c_int::from(points.is_polarised),
        rho,
        sigma,
        lapl,
        tau,
        zk: output(points.energy),
        vrho,
        vsigma,
        vlapl,
        vtau,
        v2rho2: second[0],
        v2rhosigma: second[1],
        v2rholapl: second[2],
        v2rhotau: second[3],
        v2sigma2: second[4],
        v2sigmalapl: second[5],
        v2sigmatau: second[6],
        v2lapl2: second[7],
        v2lapltau: second[8],
        v2tau2: second[9],
    }
}
