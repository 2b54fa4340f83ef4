//! One sweep over the batches: matrices up, waves of dispatches, totals down.

use std::mem;

use rayon::prelude::*;
use wgpu::{Buffer, ComputePipeline};
use xc_integrate_core::pass::{Adjoint, FixedPoint, Guess, Pass, PassError, PassOutput, Screening};
use xc_integrate_core::plan::{Plan, Precision};

use crate::device::Gpu;
use crate::harvest::Harvest;
use crate::records::{Header, POINTS};
use crate::resident::{Region, Resident};
use crate::slabs::{self, Slab, elements_in};
use crate::source;
use crate::stage::Stage;
use crate::transfer::Submission;
use crate::tuning::Variant;
use crate::wave::{ROW_BYTES, Wave};

/// The header has a bit for each.
const MOST_MATRICES: usize = u32::BITS as usize;

/// The batches whose jobs are listed at once, while the device works on the wave before.
const BATCHES_A_STEP: usize = 512;

/// The stages of a pass in one variant.
type Pipelines = [(Stage, Precision, ComputePipeline)];

pub struct Sweep<'a> {
    gpu: &'a Gpu,
    resident: &'a mut Resident,
    plan: &'a Plan,
    pass: &'a Pass<'a>,
    scale: FixedPoint,
    slabs: Vec<Slab>,
    /// The latest wave. It is read once the next has been submitted, so that the device never waits.
    in_flight: Option<(Vec<(usize, Guess)>, Submission)>,
    harvest: Harvest<'a>,
}

impl<'a> Sweep<'a> {
    /// Uploads the matrices.
    pub fn new(
        gpu: &'a Gpu,
        resident: &'a mut Resident,
        plan: &'a Plan,
        pass: &'a Pass<'a>,
        scale: FixedPoint,
    ) -> Result<Self, PassError> {
        pass.progress.begin(plan.batches.len())?;
        if pass.matrices.len() > MOST_MATRICES {
            return Err(PassError::Device(format!("it takes at most {MOST_MATRICES} matrices a pass")));
        }
        let slabs = slabs::upload(gpu, pass, plan.basis.function_count())?;
        let harvest = Harvest::new(gpu, plan, pass, scale);
        Ok(Self { gpu, resident, plan, pass, scale, slabs, in_flight: None, harvest })
    }

    /// Does every batch, then those whose guess failed, and so on. Returns the output and a bound on its totals.
    pub fn run(mut self) -> Result<(PassOutput, f64), PassError> {
        let screening = Screening::new(self.plan, self.pass);
        let first = |batch| (batch, screening.first_guess(batch));
        let mut guesses: Vec<_> = (0..self.plan.batches.len()).into_par_iter().map(first).collect();
        while !guesses.is_empty() {
            self.run_round(&guesses)?;
            let next = |(batch, guess, observed)| (batch, screening.next_guess(batch, &guess, observed));
            guesses = self.harvest.failures.drain(..).map(next).collect();
        }
        let matrices = slabs::download(self.gpu, self.slabs, self.pass.output_matrix_count(), self.scale)?;
        let (output, bound) = self.harvest.finish();
        Ok((PassOutput { matrices, ..output }, bound))
    }

    /// The batches of each variant go in waves of their own.
    fn run_round(&mut self, guesses: &[(usize, Guess)]) -> Result<(), PassError> {
        let chosen = self.gpu.tuning.choose(&self.resident.bins, self.pass.pointwise.signature().variables);
        for (_, &variant) in
            chosen.iter().enumerate().filter(|(bin, variant)| !chosen[..*bin].contains(variant))
        {
            let own =
                guesses.iter().filter(|(batch, _)| chosen[self.resident.bins.of_batch(*batch)] == variant);
            let own: Vec<_> = own.map(|&(batch, guess)| (batch, variant.split(guess))).collect();
            if !own.is_empty() {
                self.run_variant(&self.compile(variant)?, &own)?;
            }
        }
        self.replace_in_flight(None)
    }

    fn compile(&self, variant: Variant) -> Result<Box<Pipelines>, PassError> {
        let has_f64 = self.gpu.adapter().has_f64();
        let compile = |stage: (Stage, Precision)| {
            let source = source::stage(stage, variant, self.pass, &self.resident.basis.forms, has_f64);
            Ok((stage.0, stage.1, self.gpu.pipeline(source, Some(&self.resident.layout))?))
        };
        Stage::of(self.pass, has_f64).into_iter().map(compile).collect()
    }

    fn run_variant(&mut self, stages: &Pipelines, mut guesses: &[(usize, Guess)]) -> Result<(), PassError> {
        while let Some(&(batch, _)) = guesses.first() {
            let index = self.resident.region_of(batch);
            let count =
                guesses.iter().take_while(|(batch, _)| self.resident.region_of(*batch) == index).count();
            let region = self.resident.region(self.gpu, self.plan, index)?;
            self.run_region(stages, &region, guesses.split_off(..count).expect("counted among them"))?;
        }
        Ok(())
    }

    fn run_region(
        &mut self,
        stages: &Pipelines,
        region: &Region,
        guesses: &[(usize, Guess)],
    ) -> Result<(), PassError> {
        let (plan, pass, has_f64) = (self.plan, self.pass, self.gpu.adapter().has_f64());
        let of_batch = |&(batch, guess): &(usize, Guess)| {
            Wave::of_batch(pass, &plan.batches[batch], (batch, guess), region.task(batch), has_f64)
        };
        let mut wave = Wave::default();
        for step in guesses.chunks(BATCHES_A_STEP) {
            for one in step.par_iter().with_min_len(32).map(of_batch).collect::<Vec<_>>() {
                if !wave.has_room_for(&one, self.gpu.budget) {
                    self.submit(stages, region, mem::take(&mut wave))?;
                }
                wave.append(one);
            }
        }
        self.submit(stages, region, wave)
    }

    fn submit(&mut self, stages: &Pipelines, region: &Region, wave: Wave) -> Result<(), PassError> {
        let (gpu, sizes) = (self.gpu, self.harvest.returned_bytes(wave.tasks.len()));
        let mut scratch =
            |plane: usize| self.resident.scratch(gpu, plane, wave.rows[plane] * ROW_BYTES[plane]);
        let mut own = vec![scratch(0)?, scratch(1)?, gpu.upload("tasks", &wave.tasks)?];
        let jobs: Vec<_> = wave.products.iter().chain(&wave.potentials).map(Vec::as_slice).collect();
        own.extend([gpu.upload("jobs", &jobs.concat())?, self.upload_arrays(&wave)?]);
        let results = sizes.iter().map(|&bytes| gpu.buffer("results of a wave", bytes));
        let results = results.collect::<Result<Vec<_>, _>>()?;
        let (gradient, others) = results.split_last().expect("a wave has results");

        let bind = |slab: &Slab| {
            let header = gpu.upload("header", &[self.header(&wave, slab)])?;
            let totals = if self.pass.adjoint == Adjoint::Gradient { gradient } else { &slab.totals };
            let mut buffers = vec![&header, &slab.matrices, totals];
            buffers
                .extend(self.resident.basis_buffers.iter().chain(&region.buffers).chain(&own).chain(others));
            Ok(gpu.bind(&self.resident.bindings, &buffers))
        };
        let groups = self.slabs.iter().map(bind).collect::<Result<Vec<_>, PassError>>()?;
        let mut dispatches = Vec::new();
        for (stage, precision, pipeline) in stages {
            let workgroups = stage.workgroups(*precision, self.pass, &wave);
            let visited = if stage.visits_slabs() { &groups[..] } else { &groups[..1] };
            dispatches.extend(visited.iter().map(|group| (pipeline, group, workgroups)));
        }
        let submission = gpu.submit(&dispatches, &results.iter().zip(sizes).collect::<Vec<_>>())?;
        self.replace_in_flight(Some((wave.guesses, submission)))
    }

    fn replace_in_flight(
        &mut self,
        next: Option<(Vec<(usize, Guess)>, Submission)>,
    ) -> Result<(), PassError> {
        match mem::replace(&mut self.in_flight, next) {
            Some((guesses, submission)) => self.harvest.take(&guesses, &self.gpu.finish(submission)?),
            None => Ok(()),
        }
    }

    /// As `[task][array][point]`.
    fn upload_arrays(&self, wave: &Wave) -> Result<Buffer, PassError> {
        let arrays = || self.pass.arrays.chunks_exact(self.plan.points.len());
        let rows_of =
            |&(batch, _): &(usize, Guess)| arrays().map(move |array| &array[batch * POINTS..][..POINTS]);
        let rows: Vec<_> = wave.guesses.iter().flat_map(rows_of).collect();
        self.gpu.upload("arrays", &self.gpu.narrow(&rows.concat()))
    }

    fn header(&self, wave: &Wave, slab: &Slab) -> Header {
        let (pass, [double, single]) = (self.pass, wave.products.each_ref().map(|jobs| jobs.len() as u32));
        let filled = pass.matrices.iter().enumerate().filter(|(_, matrix)| matrix.largest() > 0.0);
        Header {
            unit: self.scale.unit() as f32,
            functions: self.plan.basis.function_count() as u32,
            sets: pass.set_count() as u32,
            matrices: pass.matrices.len() as u32,
            potentials: (pass.set_count() * pass.pointwise.signature().potentials) as u32,
            filled_matrices: filled.map(|(index, _)| 1 << index).sum(),
            double_products_at: 0,
            single_products_at: double,
            double_potentials_at: double + single,
            single_potentials_at: double + single + wave.potentials[0].len() as u32,
            slab_start: slab.rows.start as u32,
            slab_end: slab.rows.end as u32,
            slab_elements: elements_in(&slab.rows) as u32,
        }
    }
}
