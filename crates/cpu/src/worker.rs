//! One thread's work on a batch: chunk by chunk from collocation to potentials, then into the matrices.

use std::time::Instant;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use ndarray::{ArrayView1, ArrayViewMut2, ArrayViewMut3, s};
use xc_integrate_core::basis::angular::LAPLACIAN;
use xc_integrate_core::pass::{Adjoint, Guess, Observed, Profile, Stage, Variables};

use crate::accumulator::Accumulator;
use crate::collocate::Chunk;
use crate::factor::Factor;
use crate::lanes::{CHUNK_POINTS, Row, Rows, Wide, weighted_sum};
use crate::plane::Plane;
use crate::sweep::Sweep;

/// A batch to do, with its part of the per-point outputs.
pub struct Task<'a> {
    pub batch: usize,
    /// `[set][array][point]`.
    pub arrays: ArrayViewMut3<'a, f64>,
    /// `[axis][point]`.
    pub point_gradient: ArrayViewMut2<'a, f64>,
}

/// What a batch gives besides its matrices and per-point outputs.
pub struct Report {
    pub batch: usize,
    /// `[set][sum]`.
    pub sums: Vec<f64>,
    pub electrons: f64,
    /// A bound on what the batch added to an element of a matrix.
    pub peak: f64,
    pub atom_gradient: Vec<(usize, [f64; 3])>,
    pub profile: Profile,
}

/// A thread's memory, which lasts from pass to pass.
#[derive(Default)]
pub struct Worker {
    double: Plane<f64>,
    single: Plane<f32>,
    /// For each matrix, whether this batch uses its orbitals.
    orbital_route: Vec<bool>,
    /// The orbitals on a chunk, then one of their derivatives.
    orbitals: Rows<f64>,
    inputs: Rows<f64>,
    outputs: Rows<f64>,
    registers: Vec<f64>,
    sums: Vec<f64>,
    /// For each matrix, `Σ |w ρ|`.
    electrons: Vec<f64>,
    /// For each output matrix, the size of its potential.
    potentials: Vec<f64>,
    atom_gradient: Vec<[f64; 3]>,
    stopwatch: Stopwatch,
}

/// Charges the time since the last lap to a stage.
#[derive(Default)]
struct Stopwatch {
    profile: Profile,
    last: Option<Instant>,
}

impl Stopwatch {
    fn lap(&mut self, stage: Stage) {
        let now = Instant::now();
        self.profile[stage].thread_seconds += (now - self.last.replace(now).unwrap_or(now)).as_secs_f64();
    }
}

impl Worker {
    /// Does a batch, again with tighter cut-offs if its outcome asks for them.
    #[simd]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        sweep: &Sweep,
        mut task: Task,
        accumulator: &mut Accumulator,
    ) -> Report {
        self.stopwatch.lap(Stage::Gather);
        let mut guess = sweep.screening.first_guess(task.batch);
        let observed = loop {
            let observed = self.attempt(simd, sweep, &guess, &mut task);
            if guess.holds(observed) {
                break observed;
            }
            guess = sweep.screening.next_guess(task.batch, &guess, observed);
        };
        let functions = sweep.plan.batches[task.batch].functions();
        let peak = self.double.scatter(simd, functions, accumulator)
            + self.single.scatter(simd, functions, accumulator);
        let atom_gradient =
            self.atom_gradient.iter().copied().enumerate().filter(|(_, sum)| *sum != [0.0; 3]).collect();
        self.stopwatch.lap(Stage::Scatter);
        Report {
            batch: task.batch,
            sums: self.sums.clone(),
            electrons: observed.electrons,
            peak,
            atom_gradient,
            profile: std::mem::take(&mut self.stopwatch).profile,
        }
    }

    #[inline(always)]
    fn attempt<S: Simd>(&mut self, simd: S, sweep: &Sweep, guess: &Guess, task: &mut Task) -> Observed {
        self.begin(sweep, task.batch, guess);
        self.stopwatch.lap(Stage::Gather);
        let chunks = sweep.plan.points_of(task.batch).as_chunks().0;
        for (index, points) in chunks.iter().enumerate() {
            let (chunk, slot, offset) =
                (Chunk::new(points), index % sweep.strip_chunks, index * CHUNK_POINTS);
            self.double.collocate(simd, sweep, &chunk, slot);
            self.single.collocate(simd, sweep, &chunk, slot);
            self.stopwatch.lap(Stage::Collocate);
            let start = task.batch * sweep.plan.shape.batch_points + offset;
            for (input, array) in
                self.inputs.iter_mut().zip(sweep.pass.arrays.chunks_exact(sweep.plan.points.len()))
            {
                input.copy_from_slice(&array[start..start + CHUNK_POINTS]);
            }
            for set in 0..sweep.pass.set_count() {
                self.run_program(simd, sweep, &chunk, set);
                self.take_outputs(simd, sweep, &chunk, set, task, offset);
                self.stopwatch.lap(Stage::Potential);
            }
            if slot + 1 == sweep.strip_chunks || index + 1 == chunks.len() {
                self.double.finish_strip(simd, sweep);
                self.single.finish_strip(simd, sweep);
                self.stopwatch.lap(Stage::Potential);
            }
        }
        self.double.count_work(sweep, &mut self.stopwatch.profile);
        self.single.count_work(sweep, &mut self.stopwatch.profile);
        Observed::new(sweep.pass, self.electrons.iter().copied(), self.potentials.iter().copied())
    }

    fn begin(&mut self, sweep: &Sweep, index: usize, guess: &Guess) {
        let (pass, batch) = (sweep.pass, &sweep.plan.batches[index]);
        let has_factors = sweep.factors.iter().any(Option::is_some);
        let break_even = if has_factors { sweep.break_even_rank(batch, guess.density) } else { 0 };
        let pays = |factor: &Option<Factor>| factor.as_ref().is_some_and(|factor| factor.rank() < break_even);
        self.orbital_route.clear();
        self.orbital_route.extend(sweep.factors.iter().map(pays));
        self.double.begin(sweep, batch, guess, &self.orbital_route);
        self.single.begin(sweep, batch, guess, &self.orbital_route);
        self.orbitals.reserve(2 * break_even);
        self.inputs.reserve(pass.pointwise.program().input_count());
        self.outputs.reserve(pass.pointwise.program().output_count());
        reset(&mut self.sums, pass.set_count() * pass.pointwise.signature().sums);
        reset(&mut self.electrons, pass.matrices.len());
        reset(&mut self.potentials, pass.output_matrix_count());
        let atoms = if pass.adjoint == Adjoint::Gradient { sweep.plan.basis.atom_count() } else { 0 };
        reset(&mut self.atom_gradient, atoms);
    }

    /// Evaluates the variables of one set, and the program on them.
    #[inline(always)]
    fn run_program<S: Simd>(&mut self, simd: S, sweep: &Sweep, chunk: &Chunk, set: usize) {
        let (signature, program) = (sweep.pass.pointwise.signature(), sweep.pass.pointwise.program());
        for own in 0..signature.matrices {
            let (matrix, place) = (set * signature.matrices + own, signature.variables_of(own));
            self.inputs[place.clone()].fill([0.0; CHUNK_POINTS]);
            match &sweep.factors[matrix] {
                Some(factor) if self.orbital_route[matrix] => {
                    self.add_from_orbitals(simd, sweep, matrix, factor, own)
                }
                _ => {
                    self.double.add_variables(simd, sweep, matrix, &mut self.inputs[place.clone()]);
                    self.single.add_variables(simd, sweep, matrix, &mut self.inputs[place.clone()]);
                }
            }
            self.electrons[matrix] +=
                weighted_sum::<S, f64, true>(simd, &chunk.weights, &self.inputs[place.start]);
        }
        self.stopwatch.lap(Stage::Density);
        let inputs = self.inputs[..program.input_count()].as_flattened();
        let outputs = self.outputs[..program.output_count()].as_flattened_mut();
        sweep.tape.run(sweep.level, CHUNK_POINTS, inputs, outputs, &mut self.registers);
        self.stopwatch.lap(Stage::Functional);
        let cost = &mut self.stopwatch.profile[Stage::Functional];
        cost.double_flops += (CHUNK_POINTS * program.operation_count()) as f64;
        cost.bytes += (size_of_val(inputs) + size_of_val(outputs)) as f64;
    }

    #[simd]
    fn add_from_orbitals<S: Simd>(
        &mut self,
        simd: S,
        sweep: &Sweep,
        matrix: usize,
        factor: &Factor,
        own: usize,
    ) {
        let variables = &mut self.inputs[sweep.pass.pointwise.signature().variables_of(own)];
        let (values, slopes) = self.orbitals[..2 * factor.rank()].split_at_mut(factor.rank());
        let mut evaluate = |derivative: usize, orbitals: &mut [Row<f64>]| {
            orbitals.fill([0.0; CHUNK_POINTS]);
            self.double.add_orbitals(simd, matrix, derivative, orbitals);
            self.single.add_orbitals(simd, matrix, derivative, orbitals);
            if sweep.keeps_products() {
                self.double.keep_product(simd, matrix, derivative.min(4), orbitals);
                self.single.keep_product(simd, matrix, derivative.min(4), orbitals);
            }
        };
        evaluate(0, values);
        add_signed_products(simd, 1.0, factor.signs(), values, values, &mut variables[0]);
        match sweep.variables() {
            Variables::Density => {}
            Variables::Gradient if !sweep.keeps_products() => {
                self.double.add_orbital_gradient(simd, matrix, values, &mut variables[1..]);
                self.single.add_orbital_gradient(simd, matrix, values, &mut variables[1..]);
            }
            _ => {
                for derivative in 1..4 {
                    evaluate(derivative, slopes);
                    add_signed_products(
                        simd,
                        2.0,
                        factor.signs(),
                        values,
                        slopes,
                        &mut variables[derivative],
                    );
                    if let Some(tau) = variables.get_mut(4) {
                        add_signed_products(simd, 0.5, factor.signs(), slopes, slopes, tau);
                    }
                }
                if let [.., tau, laplacian] = &mut variables[4..] {
                    *laplacian = tau.map(|tau| 4.0 * tau);
                    evaluate(LAPLACIAN, slopes);
                    add_signed_products(simd, 2.0, factor.signs(), values, slopes, laplacian);
                }
            }
        }
    }

    /// Takes the sums, arrays and potentials of one set, on the chunk that starts at point `offset`.
    #[inline(always)]
    fn take_outputs<S: Simd>(
        &mut self,
        simd: S,
        sweep: &Sweep,
        chunk: &Chunk,
        set: usize,
        task: &mut Task,
        offset: usize,
    ) {
        let (signature, points) = (sweep.pass.pointwise.signature(), offset..offset + CHUNK_POINTS);
        for index in 0..signature.sums {
            self.sums[set * signature.sums + index] +=
                weighted_sum::<S, f64, false>(simd, &chunk.weights, &self.outputs[index]);
        }
        for index in 0..signature.arrays_out {
            let values = ArrayView1::from(&self.outputs[signature.sums + index]);
            task.arrays.slice_mut(s![set, index, points.clone()]).assign(&values);
        }
        let mut by_point = [[0.0; CHUNK_POINTS]; 3];
        for own in 0..signature.potentials {
            let (output, potential) =
                (set * signature.potentials + own, &mut self.outputs[signature.potential(own)]);
            let mut size = 0.0;
            for (row, share) in potential.iter_mut().zip(Observed::POTENTIAL_SHARES) {
                size += share * weighted_sum::<S, f64, true>(simd, &chunk.weights, row);
                row.iter_mut().zip(&chunk.weights).for_each(|(value, weight)| *value *= weight);
            }
            if let [.., tau, laplacian] = &mut potential[sweep.variables().count().min(4)..] {
                // ∇²ρ holds 4τ.
                tau.iter_mut().zip(laplacian).for_each(|(tau, laplacian)| *tau += 4.0 * *laplacian);
            }
            match sweep.pass.adjoint {
                Adjoint::Matrices => {
                    self.potentials[output] += size;
                    self.double.take_potential(simd, sweep, output, potential);
                    self.single.take_potential(simd, sweep, output, potential);
                }
                Adjoint::Gradient => {
                    let by_atom = &mut self.atom_gradient;
                    self.double.add_gradient(simd, sweep, output, potential, by_atom, &mut by_point);
                    self.single.add_gradient(simd, sweep, output, potential, by_atom, &mut by_point);
                }
            }
        }
        if sweep.pass.adjoint == Adjoint::Gradient {
            task.point_gradient.slice_mut(s![.., points]).assign(&ndarray::aview2(&by_point));
        }
    }
}

fn reset<T: Clone + Default>(values: &mut Vec<T>, count: usize) {
    values.clear();
    values.resize(count, T::default());
}

/// Adds `factor Σ_i s_i a_i b_i` to `total`.
#[inline(always)]
fn add_signed_products<S: Simd>(
    simd: S,
    factor: f64,
    signs: &[f64],
    a: &[Row<f64>],
    b: &[Row<f64>],
    total: &mut Row<f64>,
) {
    for at in Wide::<S, f64>::starts() {
        let mut sum = Wide::<S, f64>::zero(simd);
        for ((&sign, a), b) in signs.iter().zip(a).zip(b) {
            sum = (Wide::splat(simd, sign) * Wide::load(simd, a, at)).mul_add(Wide::load(simd, b, at), sum);
        }
        sum.mul_add(Wide::splat(simd, factor), Wide::load(simd, total, at)).store(total, at);
    }
}
