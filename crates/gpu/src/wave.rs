//! Turns batches and their cut-offs into waves of jobs that fit the scratch memory and one short submission.

use std::array;

use xc_integrate_core::pass::{Guess, Pass, Variables};
use xc_integrate_core::plan::{Batch, Precision, Staircase};

use crate::budget::{Budget, F64_COST};
use crate::records::{HUGE, Job, PLAN_TILES, POINTS, Part, TILE, Task};
use crate::stage::derivative_count;

/// The workgroups that every device allows along one dimension.
const MOST_WORKGROUPS: usize = 65_535;

/// The bytes of one row of scratch memory, in each plane.
pub const ROW_BYTES: [usize; 2] = [POINTS * size_of::<f64>(), POINTS * size_of::<f32>()];

/// About what one value of the collocation takes, its trips to memory counted as arithmetic.
const COLLOCATION_FLOPS: usize = 32;

/// Tasks that run together, and their jobs.
#[derive(Default)]
pub struct Wave {
    /// The batch of each task, and its guess.
    pub guesses: Vec<(usize, Guess)>,
    pub tasks: Vec<Task>,
    /// For each plane, the rows of tiles of P.
    pub products: [Vec<Job>; 2],
    /// For each plane, the rows of tiles of V.
    pub potentials: [Vec<Job>; 2],
    /// The rows of scratch memory that each plane needs.
    pub rows: [usize; 2],
    /// The per-point arrays, with their copies on the way to and from the host.
    array_bytes: usize,
    flops: usize,
}

impl Wave {
    /// A wave of one batch. `placed` says where its points and lists are.
    pub fn of_batch(
        pass: &Pass,
        batch: &Batch,
        (index, guess): (usize, Guess),
        placed: Task,
        has_f64: bool,
    ) -> Self {
        let (signature, mut wave) = (pass.pointwise.signature(), Self::default());
        let (matrices, potentials) = (pass.matrices.len(), pass.set_count() * signature.potentials);
        let parts = array::from_fn(|plane| {
            let precision = Precision::BOTH[plane];
            let [density, potential] =
                [guess.density, guess.potential].map(|cutoffs| pass.staircase(batch, cutoffs, precision));
            wave.products[plane] = jobs(density, pass.needs_only_triangle(), has_f64);
            wave.potentials[plane] = jobs(potential, true, has_f64);
            let height = TILE * density.extent().max(potential.extent()).div_ceil(PLAN_TILES);
            let (values, product_count) = (derivative_count(pass) * height, wave.products[plane].len());
            let tiles = [
                matrices * tile_count(&wave.products[plane]),
                potentials * tile_count(&wave.potentials[plane]),
            ];
            wave.rows[plane] = values
                + (potentials + product_count * matrices) * signature.variables.count()
                + tiles[0].max(tiles[1]) * (TILE * TILE / POINTS);
            let products = most_products(signature.variables) * (tiles[0] + tiles[1]);
            let cost = if precision == Precision::Double { F64_COST } else { 1 };
            wave.flops += cost * POINTS * (2 * TILE * TILE * products + COLLOCATION_FLOPS * values);
            Part { first_row: 0, height: height as u32, product_count: product_count as u32 }
        });
        let [in_double, in_single] = parts;
        wave.flops += F64_COST * POINTS * pass.set_count() * pass.pointwise.program().operation_count();
        wave.array_bytes =
            2 * ROW_BYTES[0] * (signature.arrays_in + pass.set_count() * signature.arrays_out + 3);
        wave.guesses.push((index, guess));
        wave.tasks.push(Task {
            least_electrons: guess.least_electrons,
            most_potential: guess.most_potential.min(HUGE),
            log_negligible: guess.negligible_value(batch).clamp(HUGE.recip(), HUGE).ln() as f32,
            in_double,
            in_single,
            ..placed
        });
        wave
    }

    /// An empty wave has room for anything, since a batch cannot be cut.
    pub fn has_room_for(&self, other: &Self, budget: Budget) -> bool {
        let plane_fits = |plane: usize| {
            (self.rows[plane] + other.rows[plane]) * ROW_BYTES[plane] <= budget.wave_bytes()
                && self.products[plane].len() + other.products[plane].len() <= MOST_WORKGROUPS
                && self.potentials[plane].len() + other.potentials[plane].len() <= MOST_WORKGROUPS
        };
        self.tasks.is_empty()
            || (0..2).all(plane_fits)
                && self.tasks.len() + other.tasks.len() <= MOST_WORKGROUPS
                && self.array_bytes + other.array_bytes <= budget.wave_bytes()
                && self.flops + other.flops <= budget.submission_flops
    }

    pub fn append(&mut self, other: Self) {
        let first_task = self.tasks.len() as u32;
        let own = self.products.iter_mut().chain(&mut self.potentials);
        for (jobs, more) in own.zip(other.products.into_iter().chain(other.potentials)) {
            jobs.extend(more.into_iter().map(|job| Job { task: job.task + first_task, ..job }));
        }
        for mut task in other.tasks {
            task.in_double.first_row += self.rows[0] as u32;
            task.in_single.first_row += self.rows[1] as u32;
            self.tasks.push(task);
        }
        self.guesses.extend(other.guesses);
        self.rows = [0, 1].map(|plane| self.rows[plane] + other.rows[plane]);
        self.array_bytes += other.array_bytes;
        self.flops += other.flops;
    }
}

/// The most products over the points that a stage forms for one tile.
fn most_products(variables: Variables) -> usize {
    match variables {
        Variables::Density => 1,
        Variables::Gradient => 2,
        Variables::Tau => 4,
        Variables::Laplacian => 5,
    }
}

/// The tiles in a job.
pub fn length(job: &Job) -> usize {
    (job.end_column - job.first_column) as usize
}

fn tile_count(jobs: &[Job]) -> usize {
    jobs.iter().map(length).sum()
}

/// A job for each row of tiles. A tile takes the precision of the largest of the plan's tiles in it.
/// Without f64 the host does exactly the plan's f64 tiles, so the device takes in f32 what it leaves of each.
fn jobs(staircase: Staircase, is_triangle: bool, has_f64: bool) -> Vec<Job> {
    let (extent, mut jobs, mut first_tile) = (staircase.extent(), Vec::new(), 0);
    for row in 0..extent.div_ceil(PLAN_TILES) {
        let top = staircase.columns(row * PLAN_TILES);
        let (own, start) = if has_f64 {
            ([0; PLAN_TILES], top.start.div_ceil(PLAN_TILES))
        } else {
            let start_of = |line: usize| if line < extent { staircase.columns(line).start } else { 0 };
            let own = array::from_fn(|line| start_of(row * PLAN_TILES + line));
            (own, own[PLAN_TILES - 1] / PLAN_TILES)
        };
        let (start, end) = (if is_triangle { start.max(row) } else { start }, top.end.div_ceil(PLAN_TILES));
        if start < end {
            let [row, first_column, end_column, slot] =
                [row, start, end, jobs.len()].map(|count| count as u32);
            let own_columns = own.map(|column| (column * (TILE / PLAN_TILES)) as u32);
            jobs.push(Job { task: 0, row, first_column, end_column, slot, first_tile, own_columns });
            first_tile += end_column - first_column;
        }
    }
    jobs
}
