//! The processes that share a run: those that `mpirun` started, with the feature `mpi`, or else one.

use sysinfo::{CpuRefreshKind, System};
use xc_integrate::ndarray::{Array, Dimension};
use xc_integrate::{ExcVxc, Integrator};

#[cfg(feature = "mpi")]
use super::mpi as transport;

/// This process's place among the others.
#[derive(Clone, Copy)]
pub struct Ranks {
    pub index: usize,
    pub count: usize,
    pub index_on_machine: usize,
    pub count_on_machine: usize,
}

/// Why a process stops whose own work went well. The one that failed says why.
#[derive(Debug, thiserror::Error)]
#[error("another process failed")]
pub struct OtherFailed;

impl Ranks {
    /// Does some work on every process. Of those that fail, the first gives its error and all others
    /// [`OtherFailed`].
    pub fn run<T>(work: impl FnOnce(Self) -> anyhow::Result<T>) -> anyhow::Result<T> {
        transport::session(|ranks| {
            let result = work(ranks);
            if result.as_ref().is_err_and(anyhow::Error::is::<OtherFailed>) {
                return result;
            }
            // A process that has failed meets the others here, at whichever check they come to next.
            match transport::least(if result.is_ok() { ranks.count } else { ranks.index }) {
                first if first == ranks.count => result,
                first if first != ranks.index => Err(OtherFailed.into()),
                0 => result,
                first => result.map_err(|error| error.context(format!("rank {first}"))),
            }
        })
    }

    /// Whether this is the process that reports and writes.
    pub fn is_first(self) -> bool {
        self.index == 0
    }

    /// The threads for one process; 0, for rayon's default, if it has the machine to itself.
    pub fn share_of_cores(self) -> anyhow::Result<usize> {
        if self.count_on_machine == 1 {
            return Ok(0);
        }
        // A launcher may or may not have bound each process to cores of its own.
        let mut system = System::new()?;
        system.refresh_cpu_list(CpuRefreshKind::nothing());
        let allowed = std::thread::available_parallelism()?.get();
        Ok((system.cpus().len() / self.count_on_machine).clamp(1, allowed))
    }

    /// Waits for the others, and stops if one has failed.
    pub fn check(self) -> Result<(), OtherFailed> {
        if transport::least(self.count) == self.count { Ok(()) } else { Err(OtherFailed) }
    }

    /// The sum of every process's result.
    pub fn add_up<T: Additive>(self, mut result: T) -> Result<T, OtherFailed> {
        if self.count > 1 {
            self.check()?;
            transport::add_up(result.numbers());
        }
        Ok(result)
    }
}

/// A result to which each process gives a part.
pub trait Additive {
    fn numbers(&mut self) -> impl Iterator<Item = &mut f64>;
}

impl Additive for f64 {
    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        std::iter::once(self)
    }
}

impl<D: Dimension> Additive for Array<f64, D> {
    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        self.iter_mut()
    }
}

impl<D: Dimension> Additive for ExcVxc<D> {
    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        let sums = [&mut self.exc, &mut self.electrons].into_iter().chain(&mut self.spin_electrons);
        sums.chain(&mut self.vv10).chain(&mut self.vxc)
    }
}

/// Set-up has nothing to add, but ends together, so that its time is the slowest process's.
impl Additive for Integrator {
    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        std::iter::empty()
    }
}

#[cfg(not(feature = "mpi"))]
mod transport {
    use super::Ranks;

    pub fn session<T>(work: impl FnOnce(Ranks) -> anyhow::Result<T>) -> anyhow::Result<T> {
        work(Ranks { index: 0, count: 1, index_on_machine: 0, count_on_machine: 1 })
    }

    pub fn least(own: usize) -> usize {
        own
    }

    pub fn add_up<'a>(_: impl Iterator<Item = &'a mut f64>) {}
}
