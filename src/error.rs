//! What can go wrong in an integrator.

use xc_integrate_core::grid::GridError;
use xc_integrate_core::pass::PassError;
use xc_integrate_gpu::GpuUnavailable;

use crate::DensityError;
use crate::settings::{MAX_THREADS, TOLERANCES};

/// The most basis functions. One matrix of this size takes 80 GB.
pub(crate) const MAX_FUNCTIONS: usize = 100_000;

/// Why an [`Integrator`](crate::Integrator) could not be made, or gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("the basis is for {basis_atoms} atoms, but the molecule has {atoms}")]
    WrongBasis { atoms: usize, basis_atoms: usize },
    #[error("the basis has {found} functions; it must have from 1 to {MAX_FUNCTIONS}")]
    FunctionCount { found: usize },
    #[error("the tolerance is {found:e}; it must be from {:e} to {:e} hartree", TOLERANCES.start(), TOLERANCES.end())]
    Tolerance { found: f64 },
    #[error("{found} threads are more than the limit of {MAX_THREADS}")]
    TooManyThreads { found: usize },
    #[error("the threads could not be started: {cause}")]
    Threads { cause: String },
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error("the GPU backend cannot run")]
    NoGpu(#[from] GpuUnavailable),
    #[error(transparent)]
    Density(#[from] DensityError),
    #[error(transparent)]
    Pass(#[from] PassError),
}
