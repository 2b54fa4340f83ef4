//! The forms in which Python gives a density.

use numpy::ndarray::{Array1, Array2, ArrayViewD, Axis, CowArray, Ix1, Ix2, IxDyn};
use pyo3::prelude::*;
use xc_integrate::{self as xc, DensityError};

use crate::arrays::Input;
use crate::errors::bad_value;

/// Orbitals, one a column, in place of the matrix C diag(occupations) Cᵀ. A pair of these is alpha and beta.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Orbitals {
    coefficients: Array2<f64>,
    occupations: Array1<f64>,
}

#[pymethods]
impl Orbitals {
    #[new]
    fn new(coefficients: Input<Ix2>, occupations: Input<Ix1>) -> PyResult<Self> {
        let (coefficients, occupations) = (coefficients.view(), occupations.view());
        let orbitals = coefficients.ncols();
        if orbitals != occupations.len() {
            return Err(bad_value(DensityError::Occupations { orbitals, occupations: occupations.len() }));
        }
        let occupied: Vec<_> = (0..orbitals).filter(|&orbital| occupations[orbital] != 0.0).collect();
        Ok(Self {
            coefficients: coefficients.select(Axis(1), &occupied),
            occupations: occupations.select(Axis(0), &occupied),
        })
    }
}

impl Orbitals {
    fn view(&self) -> xc::Orbitals<'_> {
        xc::Orbitals { coefficients: self.coefficients.view(), occupations: self.occupations.view() }
    }
}

/// A density as an argument.
pub enum Density<'py> {
    Matrices(Input<'py, IxDyn>),
    Restricted(Py<Orbitals>),
    Unrestricted([Py<Orbitals>; 2]),
}

/// A [`Density`] that other threads can read.
pub enum DensityView<'a> {
    Matrices(ArrayViewD<'a, f64>),
    Restricted(xc::Orbitals<'a>),
    Unrestricted([xc::Orbitals<'a>; 2]),
}

impl<'py> FromPyObject<'_, 'py> for Density<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let restricted = object.extract().map(Self::Restricted).ok();
        let orbitals = restricted.or_else(|| object.extract().map(Self::Unrestricted).ok());
        orbitals.map_or_else(|| object.extract().map(Self::Matrices), Ok)
    }
}

impl Density<'_> {
    pub fn view(&self) -> DensityView<'_> {
        match self {
            Self::Matrices(matrices) => DensityView::Matrices(matrices.view()),
            Self::Restricted(orbitals) => DensityView::Restricted(orbitals.get().view()),
            Self::Unrestricted(spins) => {
                DensityView::Unrestricted([0, 1].map(|spin| spins[spin].get().view()))
            }
        }
    }
}

impl xc::Density for DensityView<'_> {
    type Axes = IxDyn;

    fn matrices(&self) -> Result<CowArray<'_, f64, IxDyn>, DensityError> {
        match self {
            Self::Matrices(matrices) => matrices.matrices(),
            Self::Restricted(orbitals) => Ok(orbitals.matrices()?.into_dyn()),
            Self::Unrestricted(spins) => Ok(spins.matrices()?.into_dyn()),
        }
    }
}
