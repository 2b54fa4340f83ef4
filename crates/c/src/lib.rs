//! The C interface of xc-integrate. cbindgen makes `include/xc_integrate.h` from these functions and their
//! comments, and `fortran/generate.py` makes the Fortran module from that.

#![allow(clippy::missing_safety_doc, reason = "the header opens with the one contract that they all share")]

mod arguments;
mod callback;
mod density;
mod functional;
mod integrator;
mod jobs;
mod kernel;
mod settings;
mod status;
mod system;

pub use callback::*;
pub use density::*;
pub use functional::*;
pub use integrator::*;
pub use jobs::*;
pub use kernel::*;
pub use settings::*;
pub use status::*;
pub use system::*;
