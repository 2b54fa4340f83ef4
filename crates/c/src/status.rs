//! How errors and panics become a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use xc_integrate::{Error, FileError, PassError};

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum XciStatus {
    /// It did its work.
    Ok = 0,
    /// An argument was refused.
    BadArgument = 1,
    /// A basis set is unknown, or its file cannot be read or lacks an element.
    BadBasisSet = 2,
    /// The GPU or the threads could not be started, or the GPU failed.
    DeviceFailed = 3,
    /// The caller's functional returned an error or a value that is not finite.
    CallbackFailed = 4,
    /// xci_progress_cancel stopped it.
    Cancelled = 5,
    /// A fault in this library: please report it. Free the handles that the call took.
    InternalError = 6,
}

pub(crate) type Failure = Box<dyn std::error::Error>;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Why this thread's latest failed call failed. The text lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn xci_error_message() -> *const c_char {
    MESSAGE.with_borrow(|message| message.as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn xci_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Runs the body of a function that C calls.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> XciStatus {
    let (status, message) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return XciStatus::Ok,
        Ok(Err(failure)) => {
            let causes = std::iter::successors(Some(&*failure), |cause| cause.source());
            (status_of(&failure), causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
        }
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            (XciStatus::InternalError, format!("internal error: {text}"))
        }
    };
    MESSAGE.set(c_string(&message));
    status
}

fn status_of(failure: &Failure) -> XciStatus {
    match failure.downcast_ref() {
        Some(Error::NoGpu(_) | Error::Threads { .. } | Error::Pass(PassError::Device(_))) => {
            XciStatus::DeviceFailed
        }
        Some(Error::Callback(_)) => XciStatus::CallbackFailed,
        Some(Error::Pass(PassError::Cancelled)) => XciStatus::Cancelled,
        None if failure.is::<FileError>() => XciStatus::BadBasisSet,
        _ => XciStatus::BadArgument,
    }
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
