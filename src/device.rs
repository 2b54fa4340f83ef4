//! Chooses where the work runs, and starts the threads.

use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use xc_integrate_core::pass;
use xc_integrate_core::plan::{Plan, Shape};
use xc_integrate_core::reference::ReferenceBackend;
use xc_integrate_cpu::{CpuBackend, InstructionSet};
use xc_integrate_gpu::{Gpu, GpuBackend};

use crate::{Backend, Basis, Error, Settings};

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

/// The threads and the GPU, if any, that an integrator runs on. Clones share them.
#[derive(Clone)]
pub struct Device {
    pool: Option<Arc<ThreadPool>>,
    gpu: Option<Gpu>,
    instruction_set: InstructionSet,
    pub(crate) info: BackendInfo,
}

impl std::fmt::Debug for Device {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.info.fmt(formatter)
    }
}

impl Device {
    pub(crate) fn choose(basis: &Basis, settings: &Settings) -> Result<Self, Error> {
        let fits = |device: &&Self| device.gpu.as_ref().is_none_or(|gpu| gpu.check_fits(basis).is_ok());
        if let Some(shared) = settings.device.as_ref().filter(fits) {
            return Ok(shared.clone());
        }
        let pool =
            settings.threads.map(|threads| ThreadPoolBuilder::new().num_threads(threads.get()).build());
        let pool = pool.transpose().map_err(|cause| Error::Threads { cause: cause.to_string() })?;
        let fitting = |gpu: Gpu| gpu.check_fits(basis).map(|()| gpu);
        let (gpu, reason) = match settings.backend {
            Backend::Auto => match Gpu::open_hardware().and_then(fitting) {
                Ok(gpu) => (Some(gpu), "it has f64 and passed the self-test".to_owned()),
                Err(cause) => (None, cause.to_string()),
            },
            Backend::Gpu => (Some(Gpu::open_any().and_then(fitting)?), "asked for".to_owned()),
            Backend::Cpu | Backend::Reference => (None, "asked for".to_owned()),
        };
        let (backend, device) = match &gpu {
            Some(gpu) => (Backend::Gpu, gpu.description()),
            None if settings.backend == Backend::Reference => (Backend::Reference, "scalar f64".to_owned()),
            None => {
                let threads =
                    pool.as_ref().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads);
                let plural = if threads == 1 { "" } else { "s" };
                (Backend::Cpu, format!("{}, {threads} thread{plural}", settings.instruction_set))
            }
        };
        Ok(Self {
            pool: pool.map(Arc::new),
            gpu,
            instruction_set: settings.instruction_set,
            info: BackendInfo { backend, device, reason },
        })
    }

    /// The shape of the plans that the backend takes.
    pub(crate) fn shape(&self) -> Shape {
        if self.gpu.is_some() { GpuBackend::SHAPE } else { CpuBackend::SHAPE }
    }

    pub(crate) fn backend(&self, plan: Arc<Plan>) -> Box<dyn pass::Backend> {
        match &self.gpu {
            Some(gpu) => Box::new(GpuBackend::new(gpu.clone(), plan)),
            None if self.info.backend == Backend::Reference => Box::new(ReferenceBackend::new(plan)),
            None => Box::new(CpuBackend::new(plan, self.instruction_set)),
        }
    }

    /// Runs work that may be parallel on the integrator's threads.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            // On a thread of the pool, each parallel step starts without a hand-over.
            None => rayon::scope(|_| work()),
        }
    }
}
