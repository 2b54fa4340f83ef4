//! What a caller can choose when making an integrator.

use std::fmt;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use crate::device::Device;
use crate::{Convention, Error, GridSettings, InstructionSet, Part, Progress};

/// The tolerances that are taken, in hartree. Rounding in f64 is about the lower end.
pub(crate) const TOLERANCES: RangeInclusive<f64> = 1e-14..=1e-3;

/// The most threads that an integrator starts.
pub(crate) const MAX_THREADS: usize = 4096;

/// The most GPUs that an integrator opens.
pub(crate) const MAX_GPUS: usize = 64;

/// Where the work runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// A real GPU that passes the self-test, unless the job is small; else, or if that GPU fails, the CPU.
    #[default]
    Auto,
    /// The CPU, with the widest SIMD instructions that it has.
    Cpu,
    /// A GPU, or a software adapter if there is no other.
    Gpu,
    /// Plain scalar f64 with no screening, to check the others against. Hundreds of times slower.
    Reference,
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The choices that go into an [`Integrator`](crate::Integrator). Start from `Settings::default()`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The quadrature.
    pub grid: GridSettings,
    /// The quadrature for a functional's VV10 part, whose cost is quadratic in the points. 50x194 by default.
    pub vv10_grid: GridSettings,
    /// The order and norms of the functions in every matrix that the caller gives or gets.
    pub convention: Convention,
    /// The error allowed in Exc and in any element of Vxc, against exact arithmetic on the same grid.
    /// From 1e-14 to 1e-3; 1e-9 by default.
    pub tolerance_hartree: f64,
    /// Where the work runs.
    pub backend: Backend,
    /// What the CPU backend's passes use: the widest that the machine has, by default.
    pub instruction_set: InstructionSet,
    /// Which of several equally good GPUs to take, counting round them. Each process on a machine gives its own.
    pub gpu_index: usize,
    /// How many GPUs share the work, up to 64: one, by default. Process k takes the k-th group of that size.
    pub gpu_count: NonZeroUsize,
    /// What the integrator may take on each GPU. By default 16 GiB on a discrete card, else 4 GiB.
    pub gpu_memory_bytes: Option<usize>,
    /// An earlier integrator's device, whose threads and open GPUs to use.
    /// That saves opening and testing a GPU for each geometry.
    pub device: Option<Device>,
    /// The size of a thread pool of the integrator's own. With none, it uses the caller's rayon pool.
    pub threads: Option<NonZeroUsize>,
    /// The share of the work that this integrator does: all of it, by default.
    pub part: Part,
    /// Keep a clone to watch or cancel the integrator's work from another thread.
    pub progress: Progress,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            grid: GridSettings::default(),
            vv10_grid: GridSettings {
                size: "50x194".parse().expect("a valid size"),
                ..GridSettings::default()
            },
            convention: Convention::default(),
            tolerance_hartree: 1e-9,
            backend: Backend::Auto,
            gpu_index: 0,
            gpu_count: NonZeroUsize::MIN,
            gpu_memory_bytes: None,
            device: None,
            instruction_set: InstructionSet::default(),
            threads: None,
            part: Part::WHOLE,
            progress: Progress::default(),
        }
    }
}

impl Settings {
    /// These settings with another grid.
    #[must_use]
    pub fn with_grid(self, grid: GridSettings) -> Self {
        Self { grid, ..self }
    }

    /// These settings with another convention for the functions.
    #[must_use]
    pub fn with_convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// These settings with another tolerance.
    #[must_use]
    pub fn with_tolerance(self, tolerance_hartree: f64) -> Self {
        Self { tolerance_hartree, ..self }
    }

    /// These settings with another backend.
    #[must_use]
    pub fn with_backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// These settings with a pool of this many threads. Zero means the caller's pool.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// These settings for one of `count` processes, with `index` from 0. Each builds only its share of the grid.
    /// Their energies, electrons, matrices and gradients add up to the whole; the caller adds them.
    #[must_use]
    pub fn with_part(self, index: usize, count: usize) -> Self {
        Self { part: Part { index, count }, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !TOLERANCES.contains(&self.tolerance_hartree) {
            return Err(Error::Tolerance { found: self.tolerance_hartree });
        }
        if self.gpu_count.get() > MAX_GPUS {
            return Err(Error::TooManyGpus { found: self.gpu_count.get() });
        }
        match self.threads {
            Some(threads) if threads.get() > MAX_THREADS => {
                Err(Error::TooManyThreads { found: threads.get() })
            }
            _ => Ok(()),
        }
    }
}
