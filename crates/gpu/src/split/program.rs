//! The pointwise program of one set, on the CPU, between the halves of a split pass.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut2, Axis, s};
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

/// Takes the variables as `[matrix and variable][point]`.
pub fn run(plan: &Plan, pass: &Pass, variables: Array2<f64>) -> Outcome {
    let (signature, program) = (pass.pointwise.signature(), pass.pointwise.program());
    let (screening, tape, level) =
        (Screening::new(plan, pass), Tape::new(program), InstructionSet::default().level());
    let mut output = PassOutput::zeros(plan, pass);
    let mut potentials =
        Array2::zeros((signature.potentials * signature.variables.count(), plan.points.len()));
    let mut arrays = output.arrays.index_axis_mut(Axis(0), 0);
    let places: Vec<_> = arrays
        .axis_chunks_iter_mut(Axis(1), POINTS)
        .zip(potentials.axis_chunks_iter_mut(Axis(1), POINTS))
        .collect();
    let of_batch =
        |scratch: &mut Scratch,
         (batch, (mut arrays, mut potentials)): (usize, (ArrayViewMut2<f64>, ArrayViewMut2<f64>))| {
            let Scratch { inputs, outputs, registers } = scratch;
            let rows = [pass.arrays, variables.as_slice().expect("the layout is standard")];
            inputs.clear();
            inputs.extend(
                rows.iter()
                    .flat_map(|rows| rows.chunks(plan.points.len()))
                    .flat_map(|row| &row[batch * POINTS..][..POINTS]),
            );
            outputs.resize(program.output_count() * POINTS, 0.0);
            tape.run(level, POINTS, inputs, outputs, registers);

            let weights: [f64; POINTS] = std::array::from_fn(|point| plan.points_of(batch)[point].weight);
            let observed = observe(pass, &weights, inputs.as_chunks().0, outputs.as_chunks().0);
            let outputs =
                ArrayView2::from_shape((program.output_count(), POINTS), outputs).expect("the sizes agree");
            let (sums, rest) = outputs.split_at(Axis(0), signature.sums);
            screening.first_guess(batch).holds(observed).then(|| {
                arrays.assign(&rest.slice(s![..signature.arrays_out, ..]));
                potentials.assign(&rest.slice(s![signature.arrays_out.., ..]));
                (observed.electrons, sums.dot(&ArrayView1::from(&weights)))
            })
        };
    let reports: Vec<_> = places.into_par_iter().enumerate().map_init(Scratch::default, of_batch).collect();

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
