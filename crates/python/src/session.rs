//! Runs jobs with the interpreter free for other threads, and stops them on Ctrl-C.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, TryLockError};
use std::time::Duration;
use std::{panic, process, thread};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use xc_integrate::{self as xc, Error, Progress, Settings};

use crate::errors::failed_job;
use crate::integrand::Integrand;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// An integrator that Python's threads can share.
pub struct Session {
    integrator: Mutex<xc::Integrator>,
    progress: Progress,
    process: u32,
}

/// The size of a pool. Rayon's global one is never used: a forked process would inherit it without its threads.
pub fn thread_count(wanted: Option<NonZeroUsize>) -> usize {
    wanted.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

impl Session {
    pub fn start(
        py: Python,
        settings: &Settings,
        make: impl FnOnce() -> Result<xc::Integrator, Error> + Send,
    ) -> PyResult<Self> {
        let progress = settings.progress.clone();
        let integrator = Mutex::new(interruptibly(py, &progress, make)?);
        Ok(Self { integrator, progress, process: process::id() })
    }

    /// Runs something quick on this thread.
    pub fn with<T>(&self, action: impl FnOnce(&mut xc::Integrator) -> T) -> PyResult<T> {
        let refuse = |why| Err(PyRuntimeError::new_err(format!("this integrator {why}: make another")));
        match self.integrator.try_lock() {
            _ if self.process != process::id() => refuse("left its threads in the parent process"),
            Ok(mut integrator) => Ok(action(&mut integrator)),
            Err(TryLockError::WouldBlock) => refuse("is busy with a job"),
            Err(TryLockError::Poisoned(_)) => refuse("broke down in an earlier job"),
        }
    }

    pub fn run<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce(&mut xc::Integrator) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.with(|integrator| interruptibly(py, &self.progress, || job(integrator)))?
    }

    /// A callback stays on the calling thread, whose OpenMP and NumPy settings it expects. It sees signals itself.
    pub fn integrate<T: Send>(
        &self,
        py: Python,
        integrand: &Integrand,
        job: impl FnOnce(&mut xc::Integrator, xc::Integrand) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let job = |integrator: &mut xc::Integrator| integrand.lend(|integrand| job(integrator, integrand));
        match integrand {
            Integrand::Callback(_) => {
                self.with(|integrator| py.detach(|| job(integrator)))?.map_err(failed_job)
            }
            _ => self.run(py, job),
        }
    }
}

/// Python handles signals only on its main thread, so the job goes to another while this one watches.
fn interruptibly<T: Send>(
    py: Python,
    progress: &Progress,
    job: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let watch = |ended: mpsc::Receiver<()>| {
        while ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            Python::attach(|py| py.check_signals()).inspect_err(|_| progress.cancel())?;
        }
        PyResult::Ok(())
    };
    py.detach(|| {
        thread::scope(|scope| {
            let (running, ended) = mpsc::channel();
            let worker = thread::Builder::new().spawn_scoped(scope, move || (job(), drop(running)).0)?;
            let signal = watch(ended);
            let result = worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
            progress.resume();
            signal.and(result.map_err(failed_job))
        })
    })
}
