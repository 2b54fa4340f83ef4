//! The functionals that the library has.

use pyo3::prelude::*;
use xc_integrate as xc;

use crate::choices::FAMILIES;
use crate::errors::bad_value;
use crate::integrand::Vv10;

/// A functional by its name, its Libxc name or number, or as a mixture such as "0.25*hf + 0.75*pbe_x + pbe_c".
///
/// `omega`, in 1/bohr, replaces the range separation.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Functional(xc::Functional);

#[pymethods]
impl Functional {
    #[new]
    #[pyo3(signature = (name, *, omega = None))]
    fn new(name: &str, omega: Option<f64>) -> PyResult<Self> {
        let functional: xc::Functional = name.parse().map_err(bad_value)?;
        match omega {
            Some(omega) => functional.with_omega(omega).map(Self).map_err(bad_value),
            None => Ok(Self(functional)),
        }
    }

    /// A sum of (weight, Libxc number) terms. `omega` replaces that of each range-separated term.
    #[staticmethod]
    #[pyo3(signature = (terms, *, omega = None))]
    fn from_libxc(terms: Vec<(f64, u32)>, omega: Option<f64>) -> PyResult<Self> {
        xc::Functional::from_libxc(&terms, omega).map(Self).map_err(bad_value)
    }

    /// The usual name of every whole functional.
    #[staticmethod]
    fn names() -> Vec<&'static str> {
        xc::Functional::names().collect()
    }

    /// The same without its VV10 part.
    fn without_vv10(&self) -> Self {
        Self(self.0.clone().without_vv10())
    }

    /// The usual name, or the terms of a mixture.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// "lda", "gga", "mgga" or "laplacian".
    #[getter]
    fn family(&self) -> &'static str {
        FAMILIES.name(self.0.family())
    }

    /// The short-range and long-range fractions of Hartree-Fock exchange, which the caller adds.
    #[getter]
    fn exact_exchange(&self) -> (f64, f64) {
        (self.0.exact_exchange().short_range, self.0.exact_exchange().long_range)
    }

    /// The range separation in 1/bohr, if there is one.
    #[getter]
    fn omega(&self) -> Option<f64> {
        self.0.omega()
    }

    /// The nonlocal correlation that jobs include, if there is one.
    #[getter]
    fn vv10(&self) -> Option<Vv10> {
        self.0.vv10().map(|xc::Vv10 { b, c }| Vv10 { b, c })
    }

    /// The same-spin and opposite-spin fractions of second-order correlation, which the caller adds.
    #[getter]
    fn perturbative(&self) -> Option<(f64, f64)> {
        self.0.perturbative().map(|fractions| (fractions.same_spin, fractions.opposite_spin))
    }

    /// The empirical dispersion that it was fitted with, which the caller adds.
    #[getter]
    fn dispersion(&self) -> Option<&'static str> {
        self.0.dispersion()
    }

    fn __repr__(&self) -> String {
        format!("<Functional {}: {}>", self.0.name(), self.0.recipe())
    }
}

/// A [`Functional`] or its name.
pub struct Named(pub xc::Functional);

impl FromPyObject<'_, '_> for Named {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.extract::<&str>() {
            Ok(name) => name.parse().map(Self).map_err(bad_value),
            Err(_) => Ok(Self(object.cast::<Functional>()?.get().0.clone())),
        }
    }
}
