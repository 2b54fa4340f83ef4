//! Chooses a backend, and makes the plan that it runs on.

use std::sync::Arc;

use xc_integrate_core::basis::Basis;
use xc_integrate_core::grid::Grid;
use xc_integrate_core::molecule::Molecule;
use xc_integrate_core::pass::{self, Pass, PassError, PassOutput};
use xc_integrate_core::plan::Plan;
use xc_integrate_core::reference::ReferenceBackend;
use xc_integrate_cpu::{CpuBackend, Level, make_plan};
use xc_integrate_gpu::{Gpu, GpuBackend};

use crate::{Backend, Error, Settings};

/// Which backend an integrator runs on, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BackendInfo {
    /// Never [`Backend::Auto`].
    pub backend: Backend,
    /// The adapter's name, or the instruction set and the threads.
    pub device: String,
    /// Why this backend was taken.
    pub reason: String,
}

/// A plan and the backend that runs passes over it.
pub(crate) struct Engine {
    pub plan: Arc<Plan>,
    pub backend: Box<dyn pass::Backend>,
    pub info: BackendInfo,
    /// The points of the grid, without the plan's padding.
    pub point_count: usize,
}

impl Engine {
    pub fn new(molecule: &Molecule, basis: &Basis, settings: &Settings) -> Result<Self, Error> {
        let (gpu, reason) = match settings.backend {
            Backend::Auto => match Gpu::open_hardware().and_then(|gpu| gpu.check_fits(basis).map(|()| gpu)) {
                Ok(gpu) => (Some(gpu), "it has f64 and passed the self-test".to_owned()),
                Err(cause) => (None, cause.to_string()),
            },
            Backend::Gpu => (Some(Gpu::open_any()?), "asked for".to_owned()),
            Backend::Cpu | Backend::Reference => (None, "asked for".to_owned()),
        };
        gpu.as_ref().map_or(Ok(()), |gpu| gpu.check_fits(basis))?;
        let points = Grid::new(molecule, &settings.grid)?.into_points();
        let mut shape = if gpu.is_some() { GpuBackend::SHAPE } else { CpuBackend::SHAPE };
        shape.batch_points = xc_integrate_core::pass::knob("BATCH", shape.batch_points as f64) as usize;
        let plan =
            Arc::new(make_plan(molecule.clone(), basis.clone(), &points, shape, settings.tolerance_hartree));
        let (kind, device, backend): (_, _, Box<dyn pass::Backend>) = match gpu {
            Some(gpu) => (Backend::Gpu, gpu.description(), Box::new(GpuBackend::new(gpu, plan.clone()))),
            None if settings.backend == Backend::Reference => {
                (Backend::Reference, "scalar f64".to_owned(), Box::new(ReferenceBackend::new(plan.clone())))
            }
            None => {
                let backend = CpuBackend::new(plan.clone(), Level::new());
                let threads = rayon::current_num_threads();
                let plural = if threads == 1 { "" } else { "s" };
                (
                    Backend::Cpu,
                    format!("{}, {threads} thread{plural}", backend.instruction_set()),
                    Box::new(backend),
                )
            }
        };
        Ok(Self {
            plan,
            backend,
            info: BackendInfo { backend: kind, device, reason },
            point_count: points.len(),
        })
    }

    /// Runs a pass, and refuses sums that are not finite. The backend does the same for matrices.
    pub fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError> {
        let output = self.backend.run(pass)?;
        let is_finite =
            output.sums.iter().chain(output.atom_gradient.as_flattened()).all(|sum| sum.is_finite());
        if is_finite { Ok(output) } else { Err(PassError::NotFinite) }
    }
}
