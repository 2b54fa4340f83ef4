//! The integrator and its jobs.

use std::num::NonZeroUsize;

use numpy::ndarray::{Ix2, Ix3, Ix5, IxDyn};
use numpy::{IntoPyArray, PyArray1, PyArray3, PyArray5, PyArrayDyn};
use pyo3::prelude::*;
use xc_integrate::{self as xc, Settings};

use crate::arrays::Input;
use crate::basis::Basis;
use crate::choices::{BACKENDS, CONVENTIONS, FAMILIES};
use crate::density::Density;
use crate::functional::Named;
use crate::grid::{Quadrature, recipe};
use crate::integrand::Integrand;
use crate::molecule::Molecule;
use crate::results::{Energy, ExcGradient, ExcVxc, Kernel};
use crate::session::{Session, thread_count};

/// Integrates exchange-correlation quantities for one geometry and basis, with any functional and density.
///
/// `grid` is a preset's name ("ultrafine" by default), a Grid or a Quadrature. `convention` names the order and
/// norms of the functions in every matrix. `tolerance` is the error allowed in Exc and in any element of Vxc, in
/// hartree. With `part=(k, n)` it does the k-th of n shares of the grid, counted from 0; their results add up.
/// `device_of` is an earlier integrator whose GPU and threads it takes, in place of `backend` and `threads`.
///
/// A density is (n, n) for the total, (2, n, n) for alpha and beta, (4, n, n) for the total and the
/// magnetisation, or Orbitals.
#[pyclass(frozen, module = "xc_integrate")]
pub struct Integrator(Session);

#[pymethods]
impl Integrator {
    #[new]
    #[pyo3(signature = (
        molecule, basis, *, grid = None, vv10_grid = None, convention = "pyscf", tolerance = 1e-9,
        backend = "auto", threads = None, part = None, device_of = None,
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        py: Python,
        molecule: &Molecule,
        basis: &Basis,
        grid: Option<&Bound<PyAny>>,
        vv10_grid: Option<&Bound<PyAny>>,
        convention: &str,
        tolerance: f64,
        backend: &str,
        threads: Option<NonZeroUsize>,
        part: Option<(usize, usize)>,
        device_of: Option<&Integrator>,
    ) -> PyResult<Self> {
        let (index, count) = part.unwrap_or((0, 1));
        let mut settings = Settings::default()
            .with_convention(CONVENTIONS.parse(convention)?)
            .with_tolerance(tolerance)
            .with_backend(BACKENDS.parse(backend)?)
            .with_threads(thread_count(threads))
            .with_part(index, count);
        settings.device = device_of.map(|other| other.0.with(|other| other.device().clone())).transpose()?;
        let points = grid.and_then(|grid| grid.cast::<Quadrature>().ok()).map(Bound::get);
        settings.grid = grid.filter(|_| points.is_none()).map_or(Ok(settings.grid), recipe)?;
        settings.vv10_grid = vv10_grid.map_or(Ok(settings.vv10_grid), recipe)?;
        let make = || match points {
            Some(points) => xc::Integrator::with_points(&molecule.0, &basis.functions, &points.0, &settings),
            None => xc::Integrator::new(&molecule.0, &basis.functions, &settings),
        };
        Session::start(py, &settings, make).map(Self)
    }

    /// The backend that runs: "cpu", "gpu" or "reference".
    #[getter]
    fn backend(&self) -> PyResult<&'static str> {
        self.0.with(|integrator| BACKENDS.name(integrator.backend().backend))
    }

    /// The adapter's name, or the instruction set and the threads.
    #[getter]
    fn device(&self) -> PyResult<String> {
        self.0.with(|integrator| integrator.backend().device.clone())
    }

    /// The points and weights, in the order of every per-point array.
    fn quadrature(&self) -> PyResult<Quadrature> {
        self.0.with(|integrator| Quadrature(integrator.quadrature()))
    }

    /// The energy of a density and its derivative by that density, with any VV10 part but no exact exchange.
    fn exc_vxc(&self, py: Python, functional: Integrand, density: Density) -> PyResult<ExcVxc> {
        let density = density.view();
        let xc::ExcVxc { exc, vv10, vxc, electrons, spin_electrons, .. } =
            self.0
                .integrate(py, &functional, |integrator, integrand| integrator.exc_vxc(integrand, density))?;
        let vxc = vxc.into_pyarray(py).unbind();
        Ok(ExcVxc { exc, vv10, vxc, electrons, spin_electrons: spin_electrons.into() })
    }

    /// The derivative of the energy by each atom's position, at a fixed density matrix.
    ///
    /// Without `weight_derivatives` the points stand still, and only the basis functions move.
    #[pyo3(signature = (functional, density, *, weight_derivatives = true))]
    fn gradient(
        &self,
        py: Python,
        functional: Integrand,
        density: Density,
        weight_derivatives: bool,
    ) -> PyResult<ExcGradient> {
        let density = density.view();
        let result = self.0.integrate(py, &functional, |integrator, integrand| match weight_derivatives {
            true => integrator.gradient(integrand, density),
            false => integrator.fixed_grid_gradient(integrand, density),
        })?;
        Ok(ExcGradient { exc: result.exc, gradient: result.gradient.into_pyarray(py).unbind() })
    }

    /// The energy of each functional, split by atom. The density is evaluated once for them all.
    fn energies(&self, py: Python, functionals: Vec<Named>, density: Density) -> PyResult<Vec<Energy>> {
        let functionals: Vec<_> = functionals.into_iter().map(|named| named.0).collect();
        let density = density.view();
        let energies = self.0.run(py, |integrator| integrator.energies(&functionals, density))?;
        let convert =
            |one: xc::Energy| Energy { exc: one.exc, by_atom: one.by_atom.into_pyarray(py).unbind() };
        Ok(energies.into_iter().map(convert).collect())
    }

    /// The derivative of Vxc by the density, to `contract` with trial matrices.
    ///
    /// With `triplet`, a trial X adds X/2 to the alpha part of a restricted density and −X/2 to the beta part.
    #[pyo3(signature = (functional, density, *, triplet = false))]
    fn kernel(&self, py: Python, functional: Integrand, density: Density, triplet: bool) -> PyResult<Kernel> {
        let density = density.view();
        let kernel = self.0.integrate(py, &functional, |integrator, integrand| match triplet {
            true => integrator.triplet_kernel(integrand, density),
            false => integrator.kernel(integrand, density),
        });
        kernel.map(Kernel)
    }

    /// The change in Vxc for each trial, which is shaped like the density or is a stack of such.
    fn contract(&self, py: Python, kernel: &Kernel, trials: Input<IxDyn>) -> PyResult<Py<PyArrayDyn<f64>>> {
        let trials = trials.view();
        Ok(self.0.run(py, |integrator| integrator.contract(&kernel.0, trials))?.into_pyarray(py).unbind())
    }

    /// What a family needs of a density, shaped (matrices, variables, points).
    ///
    /// The variables are the first 1, 4, 5 or 6 of ρ, the three components of ∇ρ, τ and ∇²ρ.
    fn density_on_grid(&self, py: Python, family: &str, density: Density) -> PyResult<Py<PyArray3<f64>>> {
        let (family, density) = (FAMILIES.parse(family)?, density.view());
        Ok(self
            .0
            .run(py, |integrator| integrator.density_on_grid(family, density))?
            .into_pyarray(py)
            .unbind())
    }

    /// A functional's semilocal energy per volume at each point.
    fn energy_on_grid(&self, py: Python, functional: Named, density: Density) -> PyResult<Py<PyArray1<f64>>> {
        let density = density.view();
        let values = self.0.run(py, |integrator| integrator.energy_on_grid(&functional.0, density))?;
        Ok(values.into_pyarray(py).unbind())
    }

    /// From the derivatives of an energy per volume by the variables of `density_on_grid`, in that shape and
    /// with no weights in them, to matrices shaped (matrices, n, n).
    fn potential_matrices(&self, py: Python, potential: Input<Ix3>) -> PyResult<Py<PyArray3<f64>>> {
        let potential = potential.view();
        Ok(self.0.run(py, |integrator| integrator.potential_matrices(potential))?.into_pyarray(py).unbind())
    }

    /// A kernel's values, shaped (spins, variables, spins, variables, points), with no weights in them.
    fn kernel_on_grid(&self, py: Python, kernel: &Kernel) -> PyResult<Py<PyArray5<f64>>> {
        Ok(self.0.run(py, |integrator| integrator.kernel_on_grid(&kernel.0))?.into_pyarray(py).unbind())
    }

    /// A kernel from values shaped as `kernel_on_grid` gives them, and ρ shaped (spins, points).
    fn kernel_from_grid(
        &self,
        py: Python,
        values: Input<Ix5>,
        ground_density: Input<Ix2>,
    ) -> PyResult<Kernel> {
        let (values, ground_density) = (values.view(), ground_density.view());
        self.0.run(py, |integrator| integrator.kernel_from_grid(values, ground_density)).map(Kernel)
    }
}
