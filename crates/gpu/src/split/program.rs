//! The pointwise program of one set, on the CPU, between the halves of a split pass.

use ndarray::{Array2, ArrayViewMut2, Axis, aview1, aview2};
use rayon::prelude::*;
use xc_integrate_core::pass::{Adjoint, Observed, Pass, PassOutput, Screening};
use xc_integrate_core::plan::Plan;
use xc_integrate_cpu::InstructionSet;
use xc_integrate_functional::Tape;

use crate::records::POINTS;

pub struct Outcome {
    /// The sums, arrays and electrons.
    pub output: PassOutput,
    /// `[potential and variable][point]`, without weights.
    pub potentials: Array2<f64>,
    /// The batches whose guess failed. They have no part in the sums, and their potentials are zero.
    pub failed: Vec<usize>,
}

/// A thread's memory.
#[derive(Default)]
struct Scratch {
    inputs: Vec<f64>,
    outputs: Vec<f64>,
    registers: Vec<f64>,
}

impl Scratch {
    /// Runs the program on one batch. Each of `sources` holds whole arrays of `points` values.
    fn evaluate(
        &mut self,
        tape: &Tape,
        output_count: usize,
        sources: [&[f64]; 2],
        points: usize,
        batch: usize,
    ) {
        self.inputs.clear();
        for array in sources.iter().flat_map(|arrays| arrays.chunks(points)) {
            self.inputs.extend(&array[batch * POINTS..][..POINTS]);
        }
        self.outputs.resize(output_count * POINTS, 0.0);
        tape.run(
            InstructionSet::default().level(),
            POINTS,
            &self.inputs,
            &mut self.outputs,
            &mut self.registers,
        );
    }
}

/// One batch's part of the arrays that come out, and of the potentials.
type Places<'a> = (ArrayViewMut2<'a, f64>, ArrayViewMut2<'a, f64>);

/// Takes the variables as `[matrix and variable][point]`.
pub fn run(plan: &Plan, pass: &Pass, variables: Array2<f64>) -> Outcome {
    let (signature, program) = (pass.pointwise.signature(), pass.pointwise.program());
    let (screening, tape, points) = (Screening::new(plan, pass), Tape::new(program), plan.points.len());
    let sources = [pass.arrays, variables.as_slice().expect("the layout is standard")];
    let of_batch = |scratch: &mut Scratch, (batch, (mut arrays, mut potentials)): (usize, Places)| {
        scratch.evaluate(&tape, program.output_count(), sources, points, batch);
        let outputs = scratch.outputs.as_chunks().0;
        let weights = std::array::from_fn(|point| plan.points_of(batch)[point].weight);
        let observed = observe(pass, &weights, scratch.inputs.as_chunks().0, outputs);
        screening.first_guess(batch).holds(observed).then(|| {
            let (sums, rest) = outputs.split_at(signature.sums);
            arrays.assign(&aview2(&rest[..signature.arrays_out]));
            potentials.assign(&aview2(&rest[signature.arrays_out..]));
            (observed.electrons, aview2(sums).dot(&aview1(&weights)))
        })
    };
    let mut output = PassOutput::zeros(plan, pass);
    let mut potentials = Array2::zeros((signature.potentials * signature.variables.count(), points));
    let mut arrays = output.arrays.index_axis_mut(Axis(0), 0);
    let places =
        arrays.axis_chunks_iter_mut(Axis(1), POINTS).zip(potentials.axis_chunks_iter_mut(Axis(1), POINTS));
    let places: Vec<_> = places.enumerate().collect();
    let reports: Vec<_> = places.into_par_iter().map_init(Scratch::default, of_batch).collect();

    let mut failed = Vec::new();
    for (batch, report) in reports.into_iter().enumerate() {
        match report {
            Some((electrons, sums)) => {
                output.batch_electrons[batch] = electrons;
                output.sums += &sums;
            }
            None => failed.push(batch),
        }
    }
    Outcome { output, potentials, failed }
}

fn observe(
    pass: &Pass,
    weights: &[f64; POINTS],
    inputs: &[[f64; POINTS]],
    outputs: &[[f64; POINTS]],
) -> Observed {
    let signature = pass.pointwise.signature();
    let size = |row: &[f64; POINTS]| {
        row.iter().zip(weights).map(|(value, weight)| (value * weight).abs()).sum::<f64>()
    };
    let electrons = (0..signature.matrices).map(|matrix| size(&inputs[signature.variables_of(matrix).start]));
    let potentials = (0..signature.potentials).filter(|_| pass.adjoint == Adjoint::Matrices).map(|index| {
        outputs[signature.potential(index)]
            .iter()
            .zip(Observed::POTENTIAL_SHARES)
            .map(|(row, share)| share * size(row))
            .sum()
    });
    Observed::new(pass, electrons, potentials)
}
