//! Arrays as arguments.

use numpy::ndarray::{ArrayView, Dimension, Ix1, Ix2};
use numpy::{Element, PyArray, PyArrayMethods, PyReadonlyArray, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

/// Whatever NumPy can make an array of `T` from without changing its kind: complex numbers are not cut to
/// reals. An aligned array of `T` is not copied, whatever its memory order.
pub struct Input<'py, D: Dimension, T: Element = f64>(PyReadonlyArray<'py, T, D>);

impl<'py, D: Dimension, T: Element> FromPyObject<'_, 'py> for Input<'py, D, T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = object.py();
        let numpy = py.import("numpy")?;
        let options = [("casting", "same_kind")].into_py_dict(py)?;
        options.set_item("copy", false)?;
        let array = numpy.call_method1("asarray", (object,))?;
        let array = array.call_method("astype", (T::get_dtype(py),), Some(&options))?;
        let array = numpy.call_method1("require", (array, py.None(), "A"))?.cast_into::<PyUntypedArray>()?;
        match D::NDIM {
            Some(axes) if axes != array.ndim() => Err(PyValueError::new_err(format!(
                "expected a {axes}-dimensional array, but the shape is {:?}",
                array.shape()
            ))),
            _ => Ok(Self(array.cast_into::<PyArray<T, D>>()?.try_readonly()?)),
        }
    }
}

impl<D: Dimension, T: Element> Input<'_, D, T> {
    pub fn view(&self) -> ArrayView<'_, T, D> {
        self.0.as_array()
    }
}

impl Input<'_, Ix1> {
    pub fn to_vec(&self) -> Vec<f64> {
        self.view().to_vec()
    }
}

impl Input<'_, Ix2> {
    pub fn positions(&self) -> PyResult<Vec<[f64; 3]>> {
        let rows = self.view();
        if rows.ncols() != 3 {
            let shape = rows.shape();
            return Err(PyValueError::new_err(format!(
                "positions have shape {shape:?}: expected [count, 3]"
            )));
        }
        Ok(rows.outer_iter().map(|row| [row[0], row[1], row[2]]).collect())
    }
}
