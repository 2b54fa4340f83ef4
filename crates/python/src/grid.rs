//! The library's grids, and a caller's own points.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::str::FromStr;

use numpy::ndarray::{Array2, Ix1, Ix2};
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::prelude::*;
use xc_integrate::{self as xc, GridError, GridSettings, SizeAdjustment};

use crate::arrays::Input;
use crate::errors::{bad_value, failed_job};
use crate::molecule::{Element, Molecule};
use crate::session::thread_count;

fn parse<T: FromStr<Err = GridError>>(name: &str) -> PyResult<T> {
    name.parse().map_err(bad_value)
}

/// How atoms share out space: "ssf", "becke" or "lko".
///
/// `size_adjustment` is "none", "becke", "treutler", or a radius for each atom.
#[pyclass(frozen, eq, module = "xc_integrate")]
#[derive(PartialEq)]
pub struct Partition(xc::Partition);

#[pymethods]
impl Partition {
    #[new]
    #[pyo3(signature = (scheme, size_adjustment = None))]
    fn new(scheme: &str, size_adjustment: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let adjustment = match size_adjustment.map(|given| (given, given.extract::<&str>())) {
            None => SizeAdjustment::None,
            Some((_, Ok(name))) => parse(name)?,
            Some((radii, Err(_))) => SizeAdjustment::Radii(radii.extract::<Input<Ix1>>()?.to_vec()),
        };
        Ok(Self(xc::Partition { scheme: parse(scheme)?, adjustment }))
    }
}

/// The recipe of a grid: a preset such as "fine" or "pyscf-3", or shells by points as in "150x974".
///
/// What is left out is the preset's. `element_sizes` gives some elements another size.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Grid(GridSettings);

#[pymethods]
impl Grid {
    #[new]
    #[pyo3(signature = (size, *, radial = None, pruning = None, partition = None, element_sizes = None))]
    fn new(
        size: &str,
        radial: Option<&str>,
        pruning: Option<&str>,
        partition: Option<&Partition>,
        element_sizes: Option<BTreeMap<Element, String>>,
    ) -> PyResult<Self> {
        let mut grid: GridSettings = parse(size)?;
        grid.radial = radial.map_or(Ok(grid.radial), parse)?;
        grid.pruning = pruning.map_or(Ok(grid.pruning), parse)?;
        grid.partition = partition.map_or(grid.partition, |partition| partition.0.clone());
        for (element, size) in element_sizes.unwrap_or_default() {
            grid.element_sizes.insert(element.0, parse(&size)?);
        }
        Ok(Self(grid))
    }
}

/// The settings of a [`Grid`] or of a preset's name.
pub fn recipe(grid: &Bound<PyAny>) -> PyResult<GridSettings> {
    match grid.extract::<&str>() {
        Ok(name) => parse(name),
        Err(_) => Ok(grid.cast::<Grid>()?.get().0.clone()),
    }
}

/// Points shaped (points, 3), in any order, with their weights. A weight may be negative or zero.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Quadrature(pub xc::Quadrature);

#[pymethods]
impl Quadrature {
    #[new]
    fn new(positions_bohr: Input<Ix2>, weights: Input<Ix1>) -> PyResult<Self> {
        xc::Quadrature::new(&positions_bohr.positions()?, &weights.to_vec()).map(Self).map_err(bad_value)
    }

    /// The same with each point's atom, the weight that it would have if that atom were alone, and the
    /// partition that made its weight. Weight derivatives and energies by atom need these.
    fn with_parents(
        &self,
        atoms: Input<Ix1, i64>,
        unpartitioned_weights: Input<Ix1>,
        partition: &Partition,
    ) -> PyResult<Self> {
        let (atoms, weights) = (indices(&atoms), unpartitioned_weights.to_vec());
        self.0.clone().with_parents(&atoms, &weights, partition.0.clone()).map(Self).map_err(bad_value)
    }

    /// Takes these weights as those of lone atoms, and gives each point its atom's share of its weight.
    #[pyo3(signature = (molecule, atoms, partition, *, threads = None))]
    fn partitioned(
        &self,
        py: Python,
        molecule: &Molecule,
        atoms: Input<Ix1, i64>,
        partition: &Partition,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<Self> {
        let atoms = indices(&atoms);
        let work = || self.0.clone().partitioned(&molecule.0, &atoms, partition.0.clone());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count(threads)).build();
        let pool = pool.map_err(|cause| failed_job(xc::Error::Threads { cause: cause.to_string() }))?;
        py.detach(|| pool.install(work)).map(Self).map_err(failed_job)
    }

    /// A copy of the positions, shaped (points, 3).
    #[getter]
    fn positions_bohr<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<f64>> {
        Array2::from(self.0.positions_bohr().collect::<Vec<_>>()).into_pyarray(py)
    }

    /// A copy of the weights, in bohr³.
    #[getter]
    fn weights<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        PyArray1::from_iter(py, self.0.weights_bohr3())
    }
}

/// PySCF gives its padding the atom −1. What is no index becomes one that no molecule has, which only a point
/// of weight 0 may hold.
fn indices(atoms: &Input<Ix1, i64>) -> Vec<u32> {
    atoms.view().iter().map(|&atom| atom.try_into().unwrap_or(u32::MAX)).collect()
}
