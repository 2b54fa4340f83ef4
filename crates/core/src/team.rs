//! Several backends, such as one for each GPU, that share out the batches of one plan.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{ArrayView2, Axis, concatenate, s};
use rayon::prelude::*;

use crate::pass::{Backend, PairSums, Pairs, Pass, PassError, PassOutput};
use crate::plan::Plan;

/// Gives each member a run of batches of about equal cost. Results agree with one backend's to rounding.
pub struct Team {
    plan: Arc<Plan>,
    members: Vec<Member>,
}

struct Member {
    batches: Range<usize>,
    backend: Box<dyn Backend>,
}

impl Team {
    /// `hire` makes the backend of the member with this index, for its part of the plan.
    /// There are fewer members than `size` if there are too few batches.
    pub fn new(plan: Arc<Plan>, size: usize, hire: impl Fn(usize, Arc<Plan>) -> Box<dyn Backend>) -> Self {
        let mut cost_before = vec![0];
        for (index, batch) in plan.batches.iter().enumerate() {
            cost_before.push(cost_before[index] + 1 + batch.pair_count(plan.tolerance));
        }
        let total = cost_before[plan.batches.len()];
        let start = |member: usize| cost_before.partition_point(|&cost| cost * size < total * member);
        let runs = (0..size).map(|member| start(member)..start(member + 1));
        let runs = runs.enumerate().filter(|(member, batches)| *member == 0 || !batches.is_empty());
        let member = |(index, batches): (usize, Range<usize>)| Member {
            backend: hire(index, Arc::new(plan.of_batches(batches.clone()))),
            batches,
        };
        Self { members: runs.map(member).collect(), plan }
    }
}

impl Backend for Team {
    fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError> {
        let shape = (pass.pointwise.signature().arrays_in, self.plan.points.len());
        let arrays = ArrayView2::from_shape(shape, pass.arrays).expect("each array has every point");
        let batch_points = self.plan.shape.batch_points;
        let run = |Member { batches, backend }: &mut Member| {
            let own = arrays.slice(s![.., batches.start * batch_points..batches.end * batch_points]);
            let batch_electrons = pass.batch_electrons.map(|electrons| &electrons[batches.clone()]);
            backend.run(&Pass { arrays: &own.iter().copied().collect::<Vec<_>>(), batch_electrons, ..*pass })
        };
        let outputs: Vec<_> = self.members.par_iter_mut().map(run).collect::<Result<_, _>>()?;
        Ok(outputs.into_iter().reduce(join).expect("a team has a member"))
    }

    fn pair_sums(&mut self, pairs: &Pairs) -> Result<Vec<PairSums>, PassError> {
        let size = self.members.len();
        let start = |member: usize| pairs.targets.start + pairs.targets.len() * member / size;
        let run = |(index, member): (usize, &mut Member)| {
            member.backend.pair_sums(&Pairs { targets: start(index)..start(index + 1), ..pairs.clone() })
        };
        Ok(self.members.par_iter_mut().enumerate().map(run).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

/// The output of two runs of batches, one after the other.
fn join(mut first: PassOutput, second: PassOutput) -> PassOutput {
    first.sums += &second.sums;
    first.matrices.iter_mut().zip(&second.matrices).for_each(|(sum, part)| *sum += part);
    let atoms = first.atom_gradient.as_flattened_mut().iter_mut();
    atoms.zip(second.atom_gradient.as_flattened()).for_each(|(sum, part)| *sum += part);
    first.arrays = concatenate![Axis(2), first.arrays, second.arrays].as_standard_layout().into_owned();
    first.point_gradient = concatenate![Axis(1), first.point_gradient, second.point_gradient];
    first.batch_electrons.extend(second.batch_electrons);
    first.profile += second.profile;
    first
}
