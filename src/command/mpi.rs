//! What passes between the processes of a run, over MPI.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, ensure};
use mpi::Threading;
use mpi::collective::SystemOperation;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};

use super::ranks::Ranks;

/// The most numbers in one all-reduce. Larger matrices go in pieces, which bounds the buffers.
const PIECE_NUMBERS: usize = 1 << 20;

/// Does some work between MPI's start and its end.
pub fn session<T>(work: impl FnOnce(Ranks) -> anyhow::Result<T>) -> anyhow::Result<T> {
    // The calls come from one thread at a time, but not all from the main one.
    let (universe, threading) =
        mpi::initialize_with_threading(Threading::Serialized).context("MPI has been started before")?;
    ensure!(threading >= Threading::Serialized, "this MPI library lacks MPI_THREAD_SERIALIZED");
    let world = universe.world();
    let machine = world.split_shared(world.rank());
    let [index, count, index_on_machine, count_on_machine] =
        [world.rank(), world.size(), machine.rank(), machine.size()].map(|number| number as usize);
    let ranks = Ranks { index, count, index_on_machine, count_on_machine };
    // After a panic the others would wait for ever.
    catch_unwind(AssertUnwindSafe(|| work(ranks))).unwrap_or_else(|_| world.abort(101))
}

/// The least of every process's number.
pub fn least(own: usize) -> usize {
    let mut least = 0;
    SimpleCommunicator::world().all_reduce_into(&own, &mut least, SystemOperation::min());
    least
}

/// Replaces each number by its sum over the processes.
pub fn add_up<'a>(mut numbers: impl Iterator<Item = &'a mut f64>) {
    loop {
        let places: Vec<&mut f64> = numbers.by_ref().take(PIECE_NUMBERS).collect();
        if places.is_empty() {
            return;
        }
        let own: Vec<f64> = places.iter().map(|place| **place).collect();
        let mut sums = vec![0.0; own.len()];
        SimpleCommunicator::world().all_reduce_into(&own[..], &mut sums[..], SystemOperation::sum());
        places.into_iter().zip(sums).for_each(|(place, sum)| *place = sum);
    }
}
