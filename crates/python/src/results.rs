//! What jobs give.

use numpy::{PyArray1, PyArray2, PyArrayDyn};
use pyo3::prelude::*;
use xc_integrate as xc;

/// An energy and its potential matrix, in hartree.
#[pyclass(frozen, get_all, module = "xc_integrate")]
pub struct ExcVxc {
    /// The exchange-correlation energy.
    pub exc: f64,
    /// The part of `exc` that is the functional's VV10 correlation, if it has that.
    pub vv10: Option<f64>,
    /// The derivative of `exc` by the density, shaped like the density.
    pub vxc: Py<PyArrayDyn<f64>>,
    /// The total density, integrated over the grid.
    pub electrons: f64,
    /// The alpha and beta parts of `electrons`.
    pub spin_electrons: (f64, f64),
}

/// An energy and its nuclear gradient.
#[pyclass(frozen, get_all, module = "xc_integrate")]
pub struct ExcGradient {
    /// The exchange-correlation energy, in hartree.
    pub exc: f64,
    /// Its derivative in hartree/bohr, shaped (atoms, 3). The force is minus this.
    pub gradient: Py<PyArray2<f64>>,
}

/// An energy and its split among the atoms, in hartree.
#[pyclass(frozen, get_all, module = "xc_integrate")]
pub struct Energy {
    /// The exchange-correlation energy.
    pub exc: f64,
    /// What each atom's points give of it.
    pub by_atom: Py<PyArray1<f64>>,
}

/// The second derivatives of a functional at one density, for the integrator that made them to contract.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Kernel(pub xc::Kernel);
