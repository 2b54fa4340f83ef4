//! What can go wrong in an integrator.

use xc_integrate_core::basis::MAX_FUNCTIONS;
use xc_integrate_core::grid::GridError;
use xc_integrate_core::pass::PassError;
use xc_integrate_gpu::GpuUnavailable;

use crate::settings::{MAX_GPUS, MAX_THREADS, TOLERANCES};
use crate::{CallbackError, DensityError, QuadratureError};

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
    #[error("{found} GPUs are more than the limit of {MAX_GPUS}")]
    TooManyGpus { found: usize },
    #[error("the threads could not be started: {cause}")]
    Threads { cause: String },
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error("the GPU backend cannot run")]
    NoGpu(#[from] GpuUnavailable),
    #[error(transparent)]
    Density(#[from] DensityError),
    #[error(transparent)]
    Quadrature(#[from] QuadratureError),
    #[error("the points have no parent atoms, which weight derivatives and sums by atom need")]
    NoParents,
    #[error("the trial has shape {found:?}: expected the density's, {density:?}, or a stack of such")]
    TrialShape { found: Vec<usize>, density: Vec<usize> },
    #[error("element {index:?} of the trial is not finite (indices count from 0)")]
    TrialNotFinite { index: Vec<usize> },
    #[error("the kernel was made by another integrator")]
    ForeignKernel,
    #[error("a triplet kernel needs a restricted density")]
    TripletOfOpenShell,
    #[error("there is no kernel for a non-collinear density")]
    NonCollinearKernel,
    #[error("there is no kernel for VV10: take the functional without it, as most response programs do")]
    Vv10Kernel,
    #[error("VV10 has b = {b} and C = {c}; b must be from 0.001 to 1000, and C from 0 to 1000")]
    Vv10Parameters { b: f64, c: f64 },
    #[error(
        "VV10 alone needs all the points, but this integrator has one part: use a functional that has VV10"
    )]
    Vv10OfPart,
    #[error("a caller's own points are not cut into parts: give each process its share of them")]
    PartOfOwnPoints,
    #[error("there are {found} variables at each point; there must be 1, 4, 5 or 6")]
    VariableCount { found: usize },
    #[error("the {what} has shape {found:?}: expected {expected:?}")]
    GridShape { what: &'static str, found: Vec<usize>, expected: Vec<usize> },
    #[error("the {what} is not finite at point {point} (points count from 0)")]
    GridNotFinite { what: &'static str, point: usize },
    #[error("the functional's callback failed")]
    Callback(#[source] CallbackError),
    #[error(transparent)]
    Pass(#[from] PassError),
}
