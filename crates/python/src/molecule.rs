//! Atoms and their positions.

use std::path::PathBuf;

use numpy::ndarray::{Array2, Ix2};
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xc_integrate::{self as xc, Atom};

use crate::arrays::Input;
use crate::choices::UNITS;
use crate::errors::{bad_file, bad_value};

/// A symbol or an atomic number.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Element(pub xc::Element);

impl FromPyObject<'_, '_> for Element {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let element = match object.extract::<&str>() {
            Ok(symbol) => xc::Element::from_symbol(symbol),
            Err(_) => {
                usize::try_from(object.extract::<i64>()?).ok().and_then(xc::Element::from_atomic_number)
            }
        };
        element.map(Self).ok_or_else(|| PyValueError::new_err(format!("unknown element {:?}", &*object)))
    }
}

/// Atoms, each given by its symbol or atomic number, at positions shaped (atoms, 3).
///
/// `ghosts` are the indices of those that have functions and grid points, but no nucleus or electrons.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Molecule(pub xc::Molecule);

#[pymethods]
impl Molecule {
    #[new]
    #[pyo3(signature = (elements, positions_bohr, *, ghosts = None))]
    fn new(elements: Vec<Element>, positions_bohr: Input<Ix2>, ghosts: Option<Vec<usize>>) -> PyResult<Self> {
        let (count, positions) = (elements.len(), positions_bohr.positions()?);
        if positions.len() != count {
            let found = positions.len();
            return Err(PyValueError::new_err(format!("there are {count} elements, but {found} positions")));
        }
        let mut atoms: Vec<_> = elements
            .iter()
            .zip(positions)
            .map(|(element, position)| Atom::new(element.0, position))
            .collect();
        for ghost in ghosts.unwrap_or_default() {
            let missing = || PyValueError::new_err(format!("ghost {ghost} is not among the {count} atoms"));
            atoms.get_mut(ghost).ok_or_else(missing)?.is_ghost = true;
        }
        xc::Molecule::new(atoms).map(Self).map_err(bad_value)
    }

    /// Reads an XYZ file.
    #[staticmethod]
    #[pyo3(signature = (path, *, unit = "angstrom"))]
    fn read(path: PathBuf, unit: &str) -> PyResult<Self> {
        xc::read_xyz(path, UNITS.parse(unit)?).map(Self).map_err(bad_file)
    }

    /// Takes the text of an XYZ file, with or without its first two lines.
    #[staticmethod]
    #[pyo3(signature = (text, *, unit = "angstrom"))]
    fn parse(text: &str, unit: &str) -> PyResult<Self> {
        xc::parse_xyz(text, UNITS.parse(unit)?).map(Self).map_err(bad_file)
    }

    /// Each atom's symbol.
    #[getter]
    fn elements(&self) -> Vec<&'static str> {
        self.0.atoms().iter().map(|atom| atom.element.symbol()).collect()
    }

    /// A copy of the positions, shaped (atoms, 3).
    #[getter]
    fn positions_bohr<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        Array2::from(self.0.atoms().iter().map(|atom| atom.position_bohr).collect::<Vec<_>>())
            .into_pyarray(py)
    }

    /// The indices of the ghosts.
    #[getter]
    fn ghosts(&self) -> Vec<usize> {
        (0..self.0.atoms().len()).filter(|&atom| self.0.atoms()[atom].is_ghost).collect()
    }
}
