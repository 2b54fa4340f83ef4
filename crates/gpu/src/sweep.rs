//! One sweep over the batches: matrices up, waves of dispatches, totals down.

use ndarray::{ArrayView3, ArrayView4, s};
use wgpu::Buffer;
use xc_integrate_core::pass::{Adjoint, FixedPoint, Observed, Pass, PassError, PassOutput, Screening};
use xc_integrate_core::plan::Plan;

use crate::records::{
    HUGE, POINTS, REPORT_ELECTRONS, REPORT_HEAD, REPORT_HOLDS, REPORT_POTENTIAL, SHELL_SLICES, SMALL_PEAK,
    TILE, Wave,
};
use crate::schedule::{ROW_BYTES, Request, ScheduledWave};
use crate::state::{Stages, State};

const WORD: usize = size_of::<f64>();

pub struct Sweep<'a> {
    state: &'a mut State,
    plan: &'a Plan,
    pass: &'a Pass<'a>,
    scale: FixedPoint,
    stages: Stages,
    matrices: Buffer,
    reports: Buffer,
    totals: Buffer,
    output: PassOutput,
}

impl<'a> Sweep<'a> {
    /// Uploads the matrices and clears the totals.
    pub fn new(
        state: &'a mut State,
        plan: &'a Plan,
        pass: &'a Pass<'a>,
        scale: FixedPoint,
    ) -> Result<Self, PassError> {
        let matrix_bytes = plan.basis.function_count().pow(2) * WORD;
        let matrices = state.buffer("matrices", pass.matrices.len() * (matrix_bytes + WORD))?;
        let reports = state.buffer("reports", plan.batches.len() * report_words(pass) * WORD)?;
        let totals = state.buffer("results", total_words(plan, pass) * WORD)?;
        let gpu = &state.gpu;
        for (index, matrix) in pass.matrices.iter().enumerate() {
            gpu.queue.write_buffer(
                &matrices,
                (index * matrix_bytes) as u64,
                bytemuck::cast_slice(matrix.as_slice()),
            );
        }
        let largest: Vec<f64> = pass.matrices.iter().map(|matrix| matrix.largest()).collect();
        gpu.queue.write_buffer(
            &matrices,
            (largest.len() * matrix_bytes) as u64,
            bytemuck::cast_slice(&largest),
        );
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&totals, 0, None);
        gpu.queue.submit([encoder.finish()]);
        let (stages, output) = (state.stages(pass), PassOutput::zeros(plan, pass));
        Ok(Self { state, plan, pass, scale, stages, matrices, reports, totals, output })
    }

    /// Does every batch, then those whose guess failed, and so on. Returns the output and a bound on its totals.
    pub fn run(mut self) -> Result<(PassOutput, f64), PassError> {
        let (screening, words) = (Screening::new(self.plan, self.pass), report_words(self.pass));
        let mut guesses: Vec<_> =
            (0..self.plan.batches.len()).map(|batch| (batch, screening.first_guess(batch))).collect();
        let mut reports = Vec::new();
        while !guesses.is_empty() {
            let request = Request::new(self.pass, guesses);
            self.run_round(&request)?;
            reports =
                self.state.gpu.download(&self.reports, self.plan.batches.len() * words, <[f64]>::to_vec)?;
            guesses = request.guesses;
            guesses.retain_mut(|(batch, guess)| {
                let report = &reports[*batch * words..];
                let observed =
                    Observed { electrons: report[REPORT_ELECTRONS], potential: report[REPORT_POTENTIAL] };
                let has_failed = report[REPORT_HOLDS] == 0.0;
                if has_failed {
                    *guess = screening.next_guess(*batch, guess, observed);
                }
                has_failed
            });
        }
        for (report, electrons) in reports.chunks_exact(words).zip(&mut self.output.batch_electrons) {
            self.output.sums.iter_mut().zip(&report[REPORT_HEAD..]).for_each(|(total, part)| *total += part);
            *electrons =
                if report[REPORT_ELECTRONS] < HUGE { report[REPORT_ELECTRONS] } else { f64::INFINITY };
        }
        let (gpu, totals) = (self.state.gpu.clone(), self.totals.clone());
        let bound =
            gpu.download(&totals, total_words(self.plan, self.pass), |totals| self.take_totals(totals))?;
        Ok((self.output, bound))
    }

    fn run_round(&mut self, request: &Request) -> Result<(), PassError> {
        let waves = self.state.waves(self.plan, self.pass, request)?;
        let bytes =
            |plane: usize| waves.iter().map(|wave| wave.rows[plane]).max().unwrap_or(0) * ROW_BYTES[plane];
        let scratch =
            [self.state.buffer("f64 functions", bytes(0))?, self.state.buffer("f32 functions", bytes(1))?];
        waves.iter().try_for_each(|wave| self.run_wave(wave, &scratch))
    }

    /// One submission a wave keeps each short enough for a display's watchdog.
    fn run_wave(&mut self, wave: &ScheduledWave, scratch: &[Buffer; 2]) -> Result<(), PassError> {
        let (pass, tasks) = (self.pass, wave.batches.len());
        let array_shape = (tasks, pass.set_count(), pass.pointwise.signature().arrays_out, POINTS);
        let array_words = tasks * array_shape.1 * array_shape.2 * POINTS;
        let arrays: Vec<&[f64]> = wave
            .batches
            .iter()
            .flat_map(|batch| {
                pass.arrays
                    .chunks_exact(self.plan.points.len())
                    .map(move |array| &array[batch * POINTS..][..POINTS])
            })
            .collect();
        let arrays_in = self.state.buffer("arrays that go in", arrays.len() * POINTS * WORD)?;
        let arrays_out = self.state.buffer("arrays that come out", array_words * WORD)?;
        let header = self.state.buffer("wave", size_of::<Wave>())?;
        let gpu = &self.state.gpu;
        // A write takes effect after the submissions before it, so the waves can share these buffers.
        gpu.queue.write_buffer(&arrays_in, 0, bytemuck::cast_slice(&arrays.concat()));
        gpu.queue.write_buffer(&header, 0, bytemuck::bytes_of(&self.header(wave)));

        let mut buffers: Vec<_> = self.state.resident.buffers.iter().collect();
        buffers.extend([&self.matrices, &scratch[0], &scratch[1], &self.reports, &self.totals]);
        buffers.extend([&header, &wave.tasks, &wave.jobs, &arrays_in, &arrays_out]);
        gpu.dispatch(&self.state.bindings, &buffers, &self.dispatches(wave));

        gpu.download(&arrays_out, array_words, |values: &[f64]| {
            let values = ArrayView4::from_shape(array_shape, values).expect("the count is that of the shape");
            for (batch, values) in wave.batches.iter().zip(values.outer_iter()) {
                self.output
                    .arrays
                    .slice_mut(s![.., .., batch * POINTS..(batch + 1) * POINTS])
                    .assign(&values);
            }
        })
    }

    fn header(&self, wave: &ScheduledWave) -> Wave {
        let start = |stage: usize| wave.job_counts[..stage].iter().sum();
        Wave {
            unit: self.scale.unit() as f32,
            functions: self.plan.basis.function_count() as u32,
            batches: self.plan.batches.len() as u32,
            sets: self.pass.set_count() as u32,
            double_products_at: start(0),
            single_products_at: start(1),
            double_tiles_at: start(2),
            single_tiles_at: start(3),
        }
    }

    fn dispatches(&self, wave: &ScheduledWave) -> [(&wgpu::ComputePipeline, [u32; 2]); 7] {
        let (stages, tasks, matrices) =
            (&self.stages, wave.batches.len() as u32, self.pass.matrices.len() as u32);
        let products = |plane: usize| [wave.job_counts[plane], matrices];
        let adjoint = |plane: usize| match self.pass.adjoint {
            Adjoint::Matrices => [wave.job_counts[2 + plane], self.pass.output_matrix_count() as u32],
            Adjoint::Gradient => products(plane),
        };
        [
            (&stages.collocate[0], [SHELL_SLICES, tasks]),
            (&stages.collocate[1], [SHELL_SLICES, tasks]),
            (&stages.density[0], products(0)),
            (&stages.density[1], products(1)),
            (&stages.pointwise, [tasks, 1]),
            (&stages.adjoint[0], adjoint(0)),
            (&stages.adjoint[1], adjoint(1)),
        ]
    }

    /// Moves the matrices or the gradient into the output, and returns a bound on them.
    fn take_totals(&mut self, totals: &[i64]) -> f64 {
        let (plan, functions) = (self.plan, self.plan.basis.function_count());
        let (peaks, sums) = totals.split_at(plan.batches.len());
        let peaks: f64 = peaks
            .iter()
            .map(|&bits| f64::from(f32::from_bits((bits as u32).max(SMALL_PEAK.to_bits()))))
            .sum();
        if self.pass.adjoint == Adjoint::Matrices {
            let shape = (self.pass.output_matrix_count(), functions, functions);
            let matrices = ArrayView3::from_shape(shape, sums).expect("the count is that of the shape");
            self.output.matrices = matrices.outer_iter().map(|matrix| self.scale.to_matrix(matrix)).collect();
            return peaks;
        }
        let (by_function, by_point) = sums.split_at(3 * functions);
        let (quantum, by_function) = (self.scale.unit().recip(), by_function.as_chunks::<3>().0);
        for (atom, total) in self.output.atom_gradient.iter_mut().enumerate() {
            for sum in &by_function[plan.basis.functions_on(atom)] {
                (0..3).for_each(|axis| total[axis] += sum[axis] as f64 * quantum);
            }
        }
        self.output
            .point_gradient
            .iter_mut()
            .zip(by_point)
            .for_each(|(total, &sum)| *total = sum as f64 * quantum);
        // Each matrix and plane adds to a function's total once a batch, and to a point's once a row of tiles.
        let largest_peak = totals[..plan.batches.len()]
            .iter()
            .map(|&bits| f32::from_bits(bits as u32))
            .fold(SMALL_PEAK, f32::max);
        (2 * self.pass.matrices.len()) as f64
            * (peaks + f64::from(largest_peak) * functions.div_ceil(TILE) as f64)
    }
}

fn report_words(pass: &Pass) -> usize {
    REPORT_HEAD + pass.set_count() * pass.pointwise.signature().sums
}

fn total_words(plan: &Plan, pass: &Pass) -> usize {
    let functions = plan.basis.function_count();
    plan.batches.len()
        + match pass.adjoint {
            Adjoint::Matrices => pass.output_matrix_count() * functions * functions,
            Adjoint::Gradient => 3 * (functions + plan.points.len()),
        }
}
