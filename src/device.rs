//! Chooses where the work runs, and starts the threads.

use std::num::NonZeroUsize;
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};
use xc_integrate_core::pass::{self, PassError};
use xc_integrate_core::plan::{Plan, Shape};
use xc_integrate_core::reference::ReferenceBackend;
use xc_integrate_core::team::Team;
use xc_integrate_cpu::{CpuBackend, InstructionSet};
use xc_integrate_gpu::{Gpu, GpuBackend, GpuUnavailable};

use crate::{Backend, Basis, Error, Settings};

/// A whole SCF of builds this quick ends before a GPU has started and compiled its shaders.
const QUICK_BUILD_SECONDS: f64 = 0.03;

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

/// The threads and the GPUs, if any, that an integrator runs on. Clones share them.
#[derive(Clone)]
pub struct Device {
    pool: Option<Arc<ThreadPool>>,
    gpus: Vec<Gpu>,
    instruction_set: InstructionSet,
    may_fall_back: bool,
    pub(crate) info: BackendInfo,
}

impl std::fmt::Debug for Device {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.info.fmt(formatter)
    }
}

impl Device {
    /// Chooses for a job of about so many points.
    pub(crate) fn choose(basis: &Basis, points: usize, settings: &Settings) -> Result<Self, Error> {
        let shared = settings.device.as_ref();
        let pool = match (shared, settings.threads) {
            (Some(shared), _) => shared.pool.clone(),
            (None, Some(threads)) => Some(Arc::new(start_threads(threads)?)),
            (None, None) => None,
        };
        let threads =
            pool.as_deref().map_or_else(rayon::current_num_threads, ThreadPool::current_num_threads);
        let open = || match shared {
            Some(shared) if !shared.gpus.is_empty() => Ok(shared.gpus.clone()),
            _ => open_gpus(settings),
        };
        let fitting = || open().and_then(|gpus| gpus[0].check_fits(basis).map(|()| gpus));
        let (gpus, reason) = match settings.backend {
            Backend::Auto if cpu_seconds(basis, points, threads) < QUICK_BUILD_SECONDS => {
                (Vec::new(), "the job is too small to gain from a GPU".to_owned())
            }
            Backend::Auto => match fitting() {
                Ok(gpus) => (gpus, "it is a real GPU and passed the self-test".to_owned()),
                Err(cause) => (Vec::new(), cause.to_string()),
            },
            Backend::Gpu => (fitting()?, "asked for".to_owned()),
            Backend::Cpu | Backend::Reference => (Vec::new(), "asked for".to_owned()),
        };
        let (backend, device) = match settings.backend {
            Backend::Reference => (Backend::Reference, "scalar f64".to_owned()),
            _ if gpus.is_empty() => (Backend::Cpu, describe_cpu(settings.instruction_set, threads)),
            _ => (Backend::Gpu, gpus.iter().map(Gpu::description).collect::<Vec<_>>().join(" + ")),
        };
        let (instruction_set, may_fall_back) = (settings.instruction_set, settings.backend == Backend::Auto);
        Ok(Self { pool, gpus, instruction_set, may_fall_back, info: BackendInfo { backend, device, reason } })
    }

    /// Gives up the GPUs after a failure, unless the caller asked for them. Says whether it did.
    pub(crate) fn fall_back(&mut self, cause: &PassError) -> bool {
        let falls_back = self.may_fall_back && !self.gpus.is_empty() && matches!(cause, PassError::Device(_));
        if falls_back {
            let device = describe_cpu(self.instruction_set, self.install(rayon::current_num_threads));
            self.gpus.clear();
            self.info = BackendInfo { backend: Backend::Cpu, device, reason: cause.to_string() };
        }
        falls_back
    }

    /// The shape of the plans that the backend takes.
    pub(crate) fn shape(&self) -> Shape {
        if self.gpus.is_empty() { CpuBackend::SHAPE } else { GpuBackend::SHAPE }
    }

    pub(crate) fn backend(&self, plan: Arc<Plan>) -> Box<dyn pass::Backend> {
        let on_gpu = |index: usize, plan| Box::new(GpuBackend::new(self.gpus[index].clone(), plan)) as _;
        match self.gpus.len() {
            0 if self.info.backend == Backend::Reference => Box::new(ReferenceBackend::new(plan)),
            0 => Box::new(CpuBackend::new(plan, self.instruction_set)),
            1 => on_gpu(0, plan),
            count => Box::new(Team::new(plan, count, on_gpu)),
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

fn start_threads(threads: NonZeroUsize) -> Result<ThreadPool, Error> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.get()).build();
    pool.map_err(|cause| Error::Threads { cause: cause.to_string() })
}

fn open_gpus(settings: &Settings) -> Result<Vec<Gpu>, GpuUnavailable> {
    let count = settings.gpu_count.get();
    let open = |member| {
        let index = settings.gpu_index.wrapping_mul(count).wrapping_add(member);
        let gpu = Gpu::open_nth(index, settings.backend == Backend::Gpu)?;
        Ok(settings.gpu_memory_bytes.into_iter().fold(gpu, Gpu::with_memory))
    };
    (0..count).map(open).collect()
}

/// About how long a GGA build takes on the CPU. A batch of a large molecule sees only a part of the basis.
fn cpu_seconds(basis: &Basis, points: usize, threads: usize) -> f64 {
    const SECONDS_A_PAIR: f64 = 1.5e-11;
    SECONDS_A_PAIR * points as f64 * (basis.function_count().min(400) as f64).powi(2) / threads as f64
}

fn describe_cpu(instruction_set: InstructionSet, threads: usize) -> String {
    format!("{instruction_set}, {threads} thread{}", if threads == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use xc_integrate_gpu::Fault;

    use crate::{Backend, BasisSet, GridSettings, Integrator, LengthUnit, Settings, parse_xyz};

    #[test]
    fn a_failed_gpu_is_an_error_if_it_was_asked_for_and_else_gives_way_to_the_cpu() {
        let molecule = parse_xyz("H 0 0 0\nH 0 0 0.7", LengthUnit::Angstrom).unwrap();
        let basis = BasisSet::bundled("sto-3g").unwrap().for_molecule(&molecule, None).unwrap();
        let (lda, density) =
            ("svwn5".parse::<crate::Functional>().unwrap(), ndarray::Array2::from_elem((2, 2), 0.6));
        let settings = Settings::default().with_grid(GridSettings::preset("20x26".parse().unwrap()));
        let mut integrator =
            Integrator::new(&molecule, &basis, &settings.with_backend(Backend::Gpu)).unwrap();
        let wanted = integrator.exc_vxc(&lda, &density).unwrap().exc;

        integrator.engine.device.gpus[0].inject(Fault::Allocation, 0);
        assert!(integrator.exc_vxc(&lda, &density).unwrap_err().to_string().starts_with("the GPU failed"));
        // `auto` takes no software adapter, so this stands in for it.
        integrator.engine.device.may_fall_back = true;
        integrator.engine.device.gpus[0].inject(Fault::Loss, 0);
        assert!((integrator.exc_vxc(&lda, &density).unwrap().exc - wanted).abs() < 1e-9);
        assert_eq!(integrator.backend().backend, Backend::Cpu);
        assert!(integrator.backend().reason.starts_with("the GPU failed"));
    }
}
