//! The SIMD and rayon backend of xc-integrate.
//!
//! A thread takes a batch, gathers its tiles of each matrix, and carries one chunk of points at a time from
//! collocation to the batch's block of V, so that the functions never leave the cache. The instruction set
//! is chosen at run time. [`make_plan`], which serves every backend, is here because it collocates too.

mod accumulator;
mod collocate;
mod factor;
mod instruction_set;
mod lanes;
mod pairs;
mod panels;
mod plane;
mod survey;
mod sweep;
mod tables;
mod worker;

use std::sync::{Arc, Mutex};

use fearless_simd::{Level, dispatch};
use ndarray::{ArrayView1, Axis};
use rayon::prelude::*;
use xc_integrate_core::pass::{Backend, FixedPoint, PairSums, Pairs, Pass, PassError, PassOutput};
use xc_integrate_core::plan::{Plan, Shape};

use crate::accumulator::Sums;
pub use crate::instruction_set::InstructionSet;
pub use crate::survey::make_plan;
use crate::sweep::Sweep;
use crate::tables::Tables;
use crate::worker::{Task, Worker};

/// Runs passes on the current rayon pool.
pub struct CpuBackend {
    plan: Arc<Plan>,
    tables: Tables,
    level: Level,
    workers: Vec<Worker>,
}

impl CpuBackend {
    /// The shape of the plans that it takes.
    pub const SHAPE: Shape = Shape { batch_points: 512, tile_functions: lanes::TILE };

    /// Takes a plan of [this shape](Self::SHAPE), or with another multiple of 64 points in a batch.
    pub fn new(plan: Arc<Plan>, InstructionSet { level, .. }: InstructionSet) -> Self {
        assert!(
            plan.shape.tile_functions == lanes::TILE
                && plan.shape.batch_points.is_multiple_of(lanes::CHUNK_POINTS)
        );
        Self { tables: Tables::new(&plan.basis), plan, level, workers: Vec::new() }
    }
}

impl Backend for CpuBackend {
    fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError> {
        self.workers.resize_with(rayon::current_num_threads(), Worker::default);
        let sweep = Sweep::new(&self.plan, &self.tables, pass, self.level);
        FixedPoint::fit(&self.plan, |scale| run_batches(&sweep, &mut self.workers, scale))
    }

    fn pair_sums(&mut self, pairs: &Pairs) -> Result<Vec<PairSums>, PassError> {
        pairs::pair_sums(self.level, pairs, self.plan.tolerance)
    }
}

/// Returns the output and a bound on its matrices.
fn run_batches(
    sweep: &Sweep,
    workers: &mut [Worker],
    scale: FixedPoint,
) -> Result<(PassOutput, f64), PassError> {
    let (plan, batch_points) = (sweep.plan, sweep.plan.shape.batch_points);
    let progress = sweep.pass.progress;
    progress.begin(plan.batches.len())?;
    let mut output = PassOutput::zeros(plan, sweep.pass);
    let mut sums =
        Sums::new(sweep.pass.output_matrix_count(), plan.basis.function_count(), workers.len(), scale);
    let shared = sums.share();
    let arrays = output.arrays.axis_chunks_iter_mut(Axis(2), batch_points);
    let tasks = arrays.zip(output.point_gradient.axis_chunks_iter_mut(Axis(1), batch_points)).enumerate();
    let tasks =
        Mutex::new(tasks.map(|(batch, (arrays, point_gradient))| Task { batch, arrays, point_gradient }));
    let next_task = || progress.advance(1).ok().and_then(|()| tasks.lock().expect("no thread panics").next());
    let mut reports: Vec<_> = workers
        .par_iter_mut()
        .enumerate()
        .flat_map_iter(|(thread, worker)| {
            let mut accumulator = shared.accumulator(thread);
            std::iter::from_fn(next_task).map(
                move |task| dispatch!(sweep.level, simd => worker.run(simd, sweep, task, &mut accumulator)),
            )
        })
        .collect();
    if reports.len() < plan.batches.len() {
        return Err(PassError::Cancelled);
    }

    // Floats are summed in the order of the batches, whichever thread did them.
    reports.sort_unstable_by_key(|report| report.batch);
    for report in &reports {
        output.sums.iter_mut().zip(ArrayView1::from(&report.sums)).for_each(|(total, part)| *total += part);
        output.profile += report.profile;
        output.batch_electrons[report.batch] = report.electrons;
        for (atom, part) in &report.atom_gradient {
            (0..3).for_each(|axis| output.atom_gradient[*atom][axis] += part[axis]);
        }
    }
    output.matrices = sums.into_matrices();
    Ok((output, reports.iter().map(|report| report.peak).sum()))
}
