//! From the library's errors to Python's exceptions.

use std::error::Error as StdError;
use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use xc_integrate::{Error, Fault, FileError, PassError};

/// An error and its causes.
fn message(error: &dyn StdError) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}"))
}

pub fn bad_value(error: impl StdError) -> PyErr {
    PyValueError::new_err(message(&error))
}

pub fn bad_file(error: FileError) -> PyErr {
    match error.fault() {
        Fault::Unreadable(cause) => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => bad_value(error),
    }
}

/// What a callback raised is raised again. A fault of the machine is a `RuntimeError`.
pub fn failed_job(error: Error) -> PyErr {
    match error {
        Error::Callback(cause) => {
            cause.downcast().map_or_else(|other| bad_value(Error::Callback(other)), |raised| *raised)
        }
        Error::NoGpu(_) | Error::Threads { .. } | Error::Pass(PassError::Device(_)) => {
            PyRuntimeError::new_err(message(&error))
        }
        _ => bad_value(error),
    }
}
