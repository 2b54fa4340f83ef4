//! Turns batches and their cut-offs into waves of jobs that fit the scratch memory.

use wgpu::Buffer;
use xc_integrate_core::pass::{Adjoint, Guess, Pass, PassError, Signature};
use xc_integrate_core::plan::{Batch, Plan, Precision};

use crate::device::Gpu;
use crate::records::{HUGE, Job, POINTS, Part, TILE, Task};

/// The workgroups that every device allows along one dimension.
const MOST_WORKGROUPS: usize = 65_535;

/// The bytes of one row of scratch memory, in each plane.
pub const ROW_BYTES: [usize; 2] = [POINTS * size_of::<f64>(), POINTS * size_of::<f32>()];

/// All that a schedule depends on. While it stays the same, nothing is uploaded again.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub guesses: Vec<(usize, Guess)>,
    shape: (Signature, usize, Adjoint, Option<Precision>),
}

impl Request {
    pub fn new(pass: &Pass, guesses: Vec<(usize, Guess)>) -> Self {
        Self { guesses, shape: (pass.pointwise.signature(), pass.set_count(), pass.adjoint, pass.only) }
    }
}

/// Tasks that run together, and their jobs, on the device.
#[derive(Clone)]
pub struct ScheduledWave {
    pub batches: Vec<usize>,
    pub tasks: Buffer,
    /// The products of each plane, then the tiles of V of each plane.
    pub jobs: Buffer,
    pub job_counts: [u32; 4],
    /// The rows of scratch memory that each plane needs.
    pub rows: [usize; 2],
}

/// `placed` has each batch's lists. No buffer of a wave passes `most_bytes`, unless one batch alone does.
pub fn schedule(
    gpu: &Gpu,
    plan: &Plan,
    pass: &Pass,
    request: &Request,
    placed: &[Task],
    most_bytes: usize,
) -> Result<Vec<ScheduledWave>, PassError> {
    let signature = pass.pointwise.signature();
    let array_rows = signature.arrays_in.max(pass.set_count() * signature.arrays_out);
    let most_tasks = (most_bytes / (array_rows * ROW_BYTES[0]).max(1)).clamp(1, MOST_WORKGROUPS);
    let (mut waves, mut draft) = (Vec::new(), Draft::default());
    for (index, guess) in &request.guesses {
        let one = Draft::of_batch(pass, &plan.batches[*index], guess, placed[*index]);
        let fits = draft.tasks.len() < most_tasks
            && (0..2).all(|plane| (draft.rows[plane] + one.rows[plane]) * ROW_BYTES[plane] <= most_bytes)
            && (0..4).all(|stage| draft.jobs[stage].len() + one.jobs[stage].len() <= MOST_WORKGROUPS);
        if !fits && !draft.tasks.is_empty() {
            waves.push(std::mem::take(&mut draft).upload(gpu)?);
        }
        draft.append(one);
    }
    waves.push(draft.upload(gpu)?);
    Ok(waves)
}

#[derive(Default)]
struct Draft {
    tasks: Vec<Task>,
    jobs: [Vec<Job>; 4],
    rows: [usize; 2],
}

impl Draft {
    fn of_batch(pass: &Pass, batch: &Batch, guess: &Guess, placed: Task) -> Self {
        let (mut draft, signature) = (Self::default(), pass.pointwise.signature());
        let mut parts = [Part::default(); 2];
        for (plane, precision) in Precision::BOTH.into_iter().enumerate() {
            let [density, potential] =
                [guess.density, guess.potential].map(|cutoffs| pass.staircase(batch, cutoffs, precision));
            let job = |row: usize, first: usize, end: usize, slot: usize| Job {
                task: 0,
                row: row as u32,
                first_column: first as u32,
                end_column: end as u32,
                slot: slot as u32,
            };
            let products = density.rows(pass.needs_only_triangle()).enumerate();
            draft.jobs[plane] =
                products.map(|(slot, (row, columns))| job(row, columns.start, columns.end, slot)).collect();
            let tiles = potential
                .rows(true)
                .flat_map(|(row, columns)| columns.map(move |column| job(row, column, column + 1, 0)));
            draft.jobs[2 + plane] = tiles.collect();

            let (height, product_count) =
                (TILE * density.extent().max(potential.extent()), draft.jobs[plane].len());
            parts[plane] = Part { first_row: 0, height: height as u32, product_count: product_count as u32 };
            let per_set =
                (signature.potentials + product_count * signature.matrices) * signature.variables.count();
            draft.rows[plane] = pass.derivative_count() * height + pass.set_count() * per_set;
        }
        draft.tasks.push(Task {
            least_electrons: guess.least_electrons,
            most_potential: guess.most_potential.min(HUGE),
            log_negligible: guess.negligible_value(batch).clamp(HUGE.recip(), HUGE).ln() as f32,
            in_double: parts[0],
            in_single: parts[1],
            ..placed
        });
        draft
    }

    fn append(&mut self, other: Self) {
        let first_task = self.tasks.len() as u32;
        for (jobs, more) in self.jobs.iter_mut().zip(other.jobs) {
            jobs.extend(more.into_iter().map(|job| Job { task: job.task + first_task, ..job }));
        }
        for mut task in other.tasks {
            task.in_double.first_row += self.rows[0] as u32;
            task.in_single.first_row += self.rows[1] as u32;
            self.tasks.push(task);
        }
        self.rows = [0, 1].map(|plane| self.rows[plane] + other.rows[plane]);
    }

    fn upload(self, gpu: &Gpu) -> Result<ScheduledWave, PassError> {
        Ok(ScheduledWave {
            batches: self.tasks.iter().map(|task| task.batch as usize).collect(),
            tasks: gpu.upload("tasks", &self.tasks)?,
            jobs: gpu.upload("jobs", &self.jobs.concat())?,
            job_counts: self.jobs.map(|jobs| jobs.len() as u32),
            rows: self.rows,
        })
    }
}
