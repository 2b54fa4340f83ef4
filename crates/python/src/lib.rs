//! `xc_integrate._native`: the library, with NumPy arrays. Doc comments here are Python's docstrings, and
//! `python/xc_integrate/_native.pyi` has the types.

mod arrays;
mod basis;
mod choices;
mod density;
mod errors;
mod functional;
mod grid;
mod integrand;
mod integrator;
mod molecule;
mod results;
mod session;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        basis::{Basis, Shell, read_wavefunction},
        density::Orbitals,
        functional::Functional,
        grid::{Grid, Partition, Quadrature},
        integrand::{Callback, Vv10},
        integrator::Integrator,
        molecule::Molecule,
        results::{Energy, ExcGradient, ExcVxc, Kernel},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const ANGSTROM_PER_BOHR: f64 = xc_integrate::ANGSTROM_PER_BOHR;

    /// Runs the `xc-integrate` command, and says whether it succeeded.
    #[pyfunction]
    fn run_command(arguments: Vec<OsString>) -> bool {
        xc_integrate::command::main(arguments) == ExitCode::SUCCESS
    }
}
