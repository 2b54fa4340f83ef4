//! A pass on a device without f64.
//!
//! The maps from matrices to variables and from potentials to matrices are linear, so each is the sum of two
//! halves that run at the same time: the f64 tiles on the CPU, the f32 tiles on the device. The program between
//! them runs on the CPU. Halves cannot tighten their cut-offs, so a batch whose guess fails is left out, and the
//! CPU does it whole afterwards.

mod program;

use std::sync::Arc;

use ndarray::{Array3, Axis, s};
use xc_integrate_core::pass::{
    Adjoint, Backend, Pass, PassError, PassOutput, PointOutputs, Pointwise, Variables,
};
use xc_integrate_core::plan::{Plan, Precision};
use xc_integrate_cpu::{CpuBackend, InstructionSet};

use crate::Shaders;
use crate::records::POINTS;

/// A program whose arrays are the variables of so many matrices.
pub fn reader(kind: Variables, matrices: usize) -> Pointwise {
    Pointwise::record(kind, 0, matrices, |_, variables| PointOutputs {
        arrays: variables.to_vec(),
        ..Default::default()
    })
}

/// A program whose potentials are the arrays that it takes.
pub fn writer(kind: Variables, matrices: usize, potentials: usize) -> Pointwise {
    let arrays = potentials * kind.count();
    Pointwise::record(kind, arrays, matrices, |arrays, _| PointOutputs {
        potentials: arrays.to_vec(),
        ..Default::default()
    })
}

/// One set at a time, since the variables and potentials of the whole grid are in memory meanwhile.
pub fn run(device: &mut Shaders, host: &mut CpuBackend, pass: &Pass) -> Result<PassOutput, PassError> {
    if pass.only.is_some() {
        return host.run(pass);
    }
    let (plan, count) = (device.plan.clone(), pass.pointwise.signature().matrices);
    let mut output = PassOutput::zeros(&plan, pass);
    output.batch_electrons.fill(f64::INFINITY);
    for set in 0..pass.set_count() {
        let own = Pass { matrices: &pass.matrices[set * count..][..count], ..*pass };
        let one = run_set(device, host, &plan, &own)?;
        if pass.set_count() == 1 {
            return Ok(one);
        }
        output.sums.slice_mut(s![set..=set, ..]).assign(&one.sums);
        output.arrays.slice_mut(s![set..=set, .., ..]).assign(&one.arrays);
        output.matrices.extend(one.matrices);
        output
            .batch_electrons
            .iter_mut()
            .zip(one.batch_electrons)
            .for_each(|(least, own)| *least = least.min(own));
    }
    Ok(output)
}

fn run_set(
    device: &mut Shaders,
    host: &mut CpuBackend,
    plan: &Plan,
    pass: &Pass,
) -> Result<PassOutput, PassError> {
    let signature = pass.pointwise.signature();
    let variables = if pass.matrices.is_empty() {
        Array3::zeros((1, 0, plan.points.len()))
    } else {
        let pointwise = &reader(signature.variables, signature.matrices);
        in_halves(device, host, Pass { pointwise, arrays: &[], adjoint: Adjoint::Matrices, ..*pass })?.arrays
    };
    let program::Outcome { mut output, potentials, failed } =
        program::run(plan, pass, variables.remove_axis(Axis(0)));
    if signature.potentials > 0 {
        let matrices = if pass.adjoint == Adjoint::Gradient { pass.matrices } else { &[] };
        let pointwise = &writer(signature.variables, matrices.len(), signature.potentials);
        let arrays = potentials.as_slice().expect("the layout is standard");
        let PassOutput { matrices, atom_gradient, point_gradient, .. } =
            in_halves(device, host, Pass { pointwise, matrices, arrays, ..*pass })?;
        output = PassOutput { matrices, atom_gradient, point_gradient, ..output };
    }
    if !failed.is_empty() {
        add_whole_batches(plan, pass, &failed, &mut output)?;
    }
    Ok(output)
}

/// Runs a pass that is linear and has no sums.
fn in_halves(device: &mut Shaders, host: &mut CpuBackend, pass: Pass) -> Result<PassOutput, PassError> {
    let (single, double) = rayon::join(
        || device.run(&Pass { only: Some(Precision::Single), progress: &Default::default(), ..pass }),
        || host.run(&Pass { only: Some(Precision::Double), ..pass }),
    );
    let (mut output, single) = (double?, single?);
    output.arrays += &single.arrays;
    output.point_gradient += &single.point_gradient;
    add_totals(&mut output, &single);
    Ok(output)
}

fn add_totals(output: &mut PassOutput, part: &PassOutput) {
    output.sums += &part.sums;
    output.matrices.iter_mut().zip(&part.matrices).for_each(|(total, part)| *total += part);
    let gradient = output.atom_gradient.as_flattened_mut();
    gradient.iter_mut().zip(part.atom_gradient.as_flattened()).for_each(|(total, part)| *total += part);
}

/// Does some batches on the CPU alone, within their share of the tolerance.
fn add_whole_batches(
    plan: &Plan,
    pass: &Pass,
    batches: &[usize],
    output: &mut PassOutput,
) -> Result<(), PassError> {
    let tolerance = plan.tolerance * batches.len() as f64 / plan.batches.len() as f64;
    let part = Plan { tolerance, ..plan.of_batches(batches.iter().copied()) };
    let arrays: Vec<_> =
        pass.arrays.chunks(plan.points.len()).flat_map(|array| pick(array, batches, POINTS)).collect();
    let electrons = pass.batch_electrons.map(|known| pick(known, batches, 1));
    let own = Pass { arrays: &arrays, batch_electrons: electrons.as_deref(), ..*pass };
    let whole = CpuBackend::new(Arc::new(part), InstructionSet::default()).run(&own)?;
    add_totals(output, &whole);
    for (index, &batch) in batches.iter().enumerate() {
        let [from, to] = [index, batch].map(|batch| batch * POINTS..(batch + 1) * POINTS);
        output.arrays.slice_mut(s![.., .., to.clone()]).assign(&whole.arrays.slice(s![.., .., from.clone()]));
        output.point_gradient.slice_mut(s![.., to]).assign(&whole.point_gradient.slice(s![.., from]));
        output.batch_electrons[batch] = whole.batch_electrons[index];
    }
    Ok(())
}

/// The values of some batches, each of which has `count`.
fn pick<T: Clone>(values: &[T], batches: &[usize], count: usize) -> Vec<T> {
    batches.iter().flat_map(|batch| &values[batch * count..][..count]).cloned().collect()
}
