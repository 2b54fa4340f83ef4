//! Takes in what each wave brings back, in such a way that how the batches were grouped cannot change a bit.

use ndarray::{Array2, ArrayView1, ArrayView3, ArrayView4, s};
use xc_integrate_core::pass::{Adjoint, FixedPoint, Guess, Observed, Pass, PassError, PassOutput};
use xc_integrate_core::plan::Plan;

use crate::device::Gpu;
use crate::records::{
    HUGE, POINTS, REPORT_ELECTRONS, REPORT_FAILED, REPORT_HEAD, REPORT_POTENTIAL, SMALL_PEAK, TILE,
};
use crate::transfer::Returned;

pub struct Harvest<'a> {
    /// The batches to do again, with their guesses and what was found.
    pub failures: Vec<(usize, Guess, Observed)>,
    gpu: &'a Gpu,
    plan: &'a Plan,
    pass: &'a Pass<'a>,
    quantum: f64,
    output: PassOutput,
    /// `[batch][set and sum]`.
    sums: Array2<f64>,
    /// For each batch, the largest amount that it added to a total.
    peaks: Vec<f32>,
    /// `[function][axis]`, in a gradient pass.
    by_function: Vec<i64>,
}

impl<'a> Harvest<'a> {
    pub fn new(gpu: &'a Gpu, plan: &'a Plan, pass: &'a Pass<'a>, scale: FixedPoint) -> Self {
        let output = PassOutput::zeros(plan, pass);
        Self {
            failures: Vec::new(),
            gpu,
            plan,
            pass,
            quantum: scale.unit().recip(),
            sums: Array2::zeros((plan.batches.len(), output.sums.len())),
            peaks: vec![SMALL_PEAK; plan.batches.len()],
            by_function: vec![0; output.point_gradient.nrows() * plan.basis.function_count()],
            output,
        }
    }

    /// The sizes of a wave's arrays, reports, peaks and gradient.
    pub fn returned_bytes(&self, tasks: usize) -> [usize; 4] {
        let (sets, arrays, _) = self.output.arrays.dim();
        [
            tasks * sets * arrays * POINTS * self.gpu.float_bytes(),
            tasks * (REPORT_HEAD + self.sums.ncols()) * size_of::<f64>(),
            tasks * size_of::<u32>(),
            (self.by_function.len() + tasks * self.output.point_gradient.nrows() * POINTS) * size_of::<i64>(),
        ]
    }

    pub fn take(&mut self, guesses: &[(usize, Guess)], returned: &Returned) -> Result<(), PassError> {
        let ((sets, array_count, _), axes) = (self.output.arrays.dim(), self.output.point_gradient.nrows());
        let arrays = self.gpu.widen(returned.part(0));
        let arrays = ArrayView4::from_shape((guesses.len(), sets, array_count, POINTS), &arrays)
            .expect("the sizes agree");
        let reports = returned.part::<f64>(1).chunks_exact(REPORT_HEAD + self.sums.ncols());
        let (by_function, by_point) = returned.part::<i64>(3).split_at(self.by_function.len());
        let by_point =
            ArrayView3::from_shape((guesses.len(), axes, POINTS), by_point).expect("the sizes agree");
        self.by_function
            .iter_mut()
            .zip(by_function)
            .for_each(|(total, &part)| *total = total.wrapping_add(part));

        for (task, (&(batch, guess), report)) in guesses.iter().zip(reports).enumerate() {
            let electrons =
                if report[REPORT_ELECTRONS] < HUGE { report[REPORT_ELECTRONS] } else { f64::INFINITY };
            let observed = Observed { electrons, potential: report[REPORT_POTENTIAL] };
            if report[REPORT_FAILED] != 0.0 {
                if observed.potential > HUGE {
                    return Err(PassError::NotFinite);
                }
                self.failures.push((batch, guess, observed));
                continue;
            }
            let points = batch * POINTS..(batch + 1) * POINTS;
            self.output.batch_electrons[batch] = electrons;
            self.sums.row_mut(batch).assign(&ArrayView1::from(&report[REPORT_HEAD..]));
            self.peaks[batch] = f32::from_bits(returned.part::<u32>(2)[task].max(SMALL_PEAK.to_bits()));
            self.output.arrays.slice_mut(s![.., .., points.clone()]).assign(&arrays.slice(s![
                task,
                ..,
                ..,
                ..
            ]));
            let mut gradient = self.output.point_gradient.slice_mut(s![.., points]);
            gradient.zip_mut_with(&by_point.slice(s![task, .., ..]), |value, &sum| {
                *value = sum as f64 * self.quantum
            });
            self.pass.progress.advance(1)?;
        }
        Ok(())
    }

    /// The output, but for its matrices, and a bound on the totals.
    pub fn finish(mut self) -> (PassOutput, f64) {
        for batch in self.sums.rows() {
            self.output.sums.iter_mut().zip(batch).for_each(|(total, part)| *total += part);
        }
        let peaks: f64 = self.peaks.iter().copied().map(f64::from).sum();
        if self.pass.adjoint == Adjoint::Matrices {
            return (self.output, peaks);
        }
        for (atom, total) in self.output.atom_gradient.iter_mut().enumerate() {
            for sum in &self.by_function.as_chunks::<3>().0[self.plan.basis.functions_on(atom)] {
                (0..3).for_each(|axis| total[axis] += sum[axis] as f64 * self.quantum);
            }
        }
        // Each matrix and plane adds to a function's total once a batch, and to a point's once a row of tiles.
        let largest = f64::from(self.peaks.iter().copied().fold(0.0, f32::max));
        let rows = self.plan.basis.function_count().div_ceil(TILE) as f64;
        (self.output, (2 * self.pass.matrices.len()) as f64 * (peaks + largest * rows))
    }
}
