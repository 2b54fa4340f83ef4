//! A handle by which another thread watches and cancels work.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::PassError;

/// Shows how far an integrator's current sweep over the grid has come, and stops it on request.
///
/// Clones share their state: give one to the integrator, and keep one on another thread.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// The share of the current sweep that is done, from 0 to 1. A job may take several sweeps.
    pub fn fraction(&self) -> f64 {
        (self.0.done.load(Relaxed) as f64 / self.0.total.load(Relaxed).max(1) as f64).min(1.0)
    }

    /// Makes the current job, and all later ones until [`resume`](Self::resume), end with an error.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    /// Lets jobs run again after [`cancel`](Self::cancel).
    pub fn resume(&self) {
        self.0.is_cancelled.store(false, Relaxed);
    }

    /// Starts a sweep of so many steps.
    #[doc(hidden)]
    pub fn begin(&self, steps: usize) -> Result<(), PassError> {
        self.0.total.store(steps, Relaxed);
        self.0.done.store(0, Relaxed);
        self.advance(0)
    }

    /// Counts steps as done, and says whether to go on.
    #[doc(hidden)]
    pub fn advance(&self, steps: usize) -> Result<(), PassError> {
        self.0.done.fetch_add(steps, Relaxed);
        if self.0.is_cancelled.load(Relaxed) { Err(PassError::Cancelled) } else { Ok(()) }
    }
}
