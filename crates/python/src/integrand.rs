//! What a job integrates: a functional, VV10 alone, or a Python function.

use numpy::ToPyArray;
use numpy::ndarray::{ArrayView2, IxDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};
use xc_integrate::{self as xc, Family, LibxcPoints};

use crate::arrays::Input;
use crate::choices::FAMILIES;
use crate::functional::Named;

const VARIABLES: [&str; 4] = ["rho", "sigma", "lapl", "tau"];

#[rustfmt::skip]
const OUTPUTS: [&str; 15] = [
    "zk", "vrho", "vsigma", "vlapl", "vtau",
    "v2rho2", "v2rhosigma", "v2rholapl", "v2rhotau", "v2sigma2",
    "v2sigmalapl", "v2sigmatau", "v2lapl2", "v2lapltau", "v2tau2",
];

/// The nonlocal correlation of Vydrov and Van Voorhis alone, on the integrator's own points.
#[pyclass(frozen, get_all, module = "xc_integrate")]
pub struct Vv10 {
    /// The damping at short range.
    pub b: f64,
    /// The constant of the local band gap.
    pub c: f64,
}

#[pymethods]
impl Vv10 {
    #[new]
    fn new(b: f64, c: f64) -> Self {
        Self { b, c }
    }
}

/// A functional that Python evaluates, in Libxc's names and layout.
///
/// `evaluate(variables, order)` gets "rho", and "sigma", "tau" and "lapl" as the family needs, each shaped
/// (points, components). It returns "zk", "vrho" and so on; if `order` is 2, "v2rho2" and its like too.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Callback {
    family: Family,
    evaluate: Py<PyAny>,
}

#[pymethods]
impl Callback {
    #[new]
    fn new(family: &str, evaluate: Py<PyAny>) -> PyResult<Self> {
        Ok(Self { family: FAMILIES.parse(family)?, evaluate })
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.evaluate)
    }
}

impl Callback {
    fn call(&self, py: Python, points: LibxcPoints) -> PyResult<()> {
        let LibxcPoints { count, variables, energy, first, second, .. } = points;
        let inputs = PyDict::new(py);
        for (name, values) in VARIABLES.into_iter().zip(variables).filter(|(_, values)| !values.is_empty()) {
            let values = ArrayView2::from_shape((count, values.len() / count), values);
            inputs.set_item(name, values.expect("each point has every component").to_pyarray(py))?;
        }
        let order = if second[0].is_empty() { 1 } else { 2 };
        let outputs = self.evaluate.bind(py).call1((inputs, order))?;
        let targets = [energy].into_iter().chain(first).chain(second);
        for (name, target) in OUTPUTS.into_iter().zip(targets).filter(|(_, target)| !target.is_empty()) {
            let values: Input<IxDyn> = outputs.get_item(name)?.extract()?;
            let (values, expected) = (values.view(), [count, target.len() / count]);
            if values.len() != target.len() || values.shape().first() != Some(&count) {
                let found = values.shape();
                let message = format!("the callback's {name} has shape {found:?}: expected {expected:?}");
                return Err(PyValueError::new_err(message));
            }
            target.iter_mut().zip(values).for_each(|(place, value)| *place = *value);
        }
        Ok(())
    }
}

/// An integrand as an argument.
pub enum Integrand {
    Functional(xc::Functional),
    Vv10(xc::Vv10),
    Callback(Py<Callback>),
}

impl FromPyObject<'_, '_> for Integrand {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(parameters) = object.cast::<Vv10>() {
            return Ok(Self::Vv10(xc::Vv10 { b: parameters.get().b, c: parameters.get().c }));
        }
        let callback = object.extract().map(Self::Callback);
        callback.or_else(|_| object.extract().map(|Named(functional)| Self::Functional(functional)))
    }
}

impl Integrand {
    /// Lends it to a job. The thread need not be attached to the interpreter.
    pub fn lend<T>(&self, job: impl FnOnce(xc::Integrand) -> T) -> T {
        match self {
            Self::Functional(functional) => job(functional.into()),
            Self::Vv10(parameters) => job((*parameters).into()),
            Self::Callback(callback) => {
                let callback = callback.get();
                let evaluate = |points: LibxcPoints| Ok(Python::attach(|py| callback.call(py, points))?);
                job((&xc::Callback::new(callback.family, evaluate)).into())
            }
        }
    }
}
