//! Basis functions, from a basis set, a wavefunction file or the caller's own shells.

use std::path::PathBuf;

use numpy::ndarray::Ix1;
use numpy::{IntoPyArray, PyArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xc_integrate::{self as xc, BasisSet, Frames, Harmonics, LengthUnit, Structure};

use crate::arrays::Input;
use crate::errors::{bad_file, bad_value};
use crate::molecule::Molecule;

fn harmonics(is_cartesian: bool) -> Harmonics {
    if is_cartesian { Harmonics::Cartesian } else { Harmonics::Spherical }
}

/// One contraction, as a basis file lists it: the coefficients are those of normalised primitives.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Shell(xc::Shell);

#[pymethods]
impl Shell {
    #[new]
    #[pyo3(signature = (angular_momentum, exponents, coefficients, *, cartesian = false))]
    fn new(
        angular_momentum: usize,
        exponents: Input<Ix1>,
        coefficients: Input<Ix1>,
        cartesian: bool,
    ) -> PyResult<Self> {
        let (count, found) = (exponents.view().len(), coefficients.view().len());
        if count != found {
            return Err(PyValueError::new_err(format!(
                "there are {count} exponents, but {found} coefficients"
            )));
        }
        let contraction: Vec<_> = exponents.to_vec().into_iter().zip(coefficients.to_vec()).collect();
        xc::Shell::new(angular_momentum, harmonics(cartesian), &contraction).map(Self).map_err(bad_value)
    }
}

/// A list of shells for each atom. It holds no positions, so it serves every geometry of its molecule.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Basis {
    pub functions: xc::Basis,
    /// Kept for its core potentials.
    set: Option<BasisSet>,
}

#[pymethods]
impl Basis {
    #[new]
    fn new(shells: Vec<Vec<Py<Shell>>>) -> Self {
        let of_atom = |shells: &Vec<Py<Shell>>| shells.iter().map(|shell| shell.get().0.clone()).collect();
        Self { functions: xc::Basis::new(shells.iter().map(of_atom).collect()), set: None }
    }

    /// Puts a bundled basis set, or one from a file, on a molecule. By default the set chooses `cartesian`.
    #[staticmethod]
    #[pyo3(signature = (name_or_path, molecule, *, cartesian = None))]
    fn load(name_or_path: PathBuf, molecule: &Molecule, cartesian: Option<bool>) -> PyResult<Self> {
        let set = BasisSet::load(name_or_path).map_err(bad_file)?;
        let functions = set.for_molecule(&molecule.0, cartesian.map(harmonics)).map_err(bad_file)?;
        Ok(Self { functions, set: Some(set) })
    }

    /// The size of a density matrix.
    #[getter]
    fn function_count(&self) -> usize {
        self.functions.function_count()
    }

    /// The density of the free atoms: (n, n) if the electrons are even, and (2, n, n) if they are odd.
    ///
    /// Functions are in PySCF's convention, with each atom's shells sorted by angular momentum.
    fn superposed_atoms<'py>(
        &self,
        py: Python<'py>,
        molecule: &Molecule,
    ) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let core_potential = |element| self.set.as_ref()?.core_potential(element);
        let guess = py.detach(|| xc::superposed_atoms(&molecule.0, &self.functions, core_potential));
        Ok(guess.map_err(bad_value)?.into_lowest_spin().into_pyarray(py))
    }
}

/// The molecule, basis and density of a Molden or fchk file.
#[pyfunction]
pub fn read_wavefunction(py: Python<'_>, path: PathBuf) -> PyResult<(Molecule, Basis, Py<PyArrayDyn<f64>>)> {
    let structure = py.detach(|| xc::read_structure(&path, LengthUnit::Angstrom, Frames::All));
    let Structure::Wavefunction(file) = structure.map_err(bad_file)? else {
        return Err(PyValueError::new_err(format!("{}: an XYZ file has no wavefunction", path.display())));
    };
    let density = py.detach(|| file.density()).map_err(bad_file)?.into_pyarray(py).unbind();
    Ok((Molecule(file.molecule().clone()), Basis { functions: file.basis().clone(), set: None }, density))
}
