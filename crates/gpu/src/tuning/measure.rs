//! Times the variants on real batches of each size.

use std::sync::Arc;
use std::time::Instant;

use xc_integrate_core::pass::{
    Backend, Pass, PassError, PointOutputs, Pointwise, SymmetricMatrix, Variables,
};
use xc_integrate_core::plan::Plan;

use super::{BIN_PAIRS, BINS, FAMILIES, Tuning, Variant};
use crate::{Gpu, GpuBackend};

/// A sample grows until it takes this long, so that it fills the device, or has so many batches.
const SAMPLE_SECONDS: f64 = 0.02;
const MOST_BATCHES: usize = 4096;

/// The batches on which the cost of a wave is measured.
const WAVES: usize = 16;

/// The fastest of so many runs counts. The first also compiles and uploads.
const RUNS: usize = 2;

/// The variants take turns so many times, since a device's speed drifts.
const ROUNDS: usize = 2;

impl Tuning {
    /// Times every variant on the batches of this plan that are nearest to each bin's size.
    pub fn measure(gpu: &Gpu, plan: &Plan, density: &SymmetricMatrix) -> Result<Self, PassError> {
        let variants = Variant::all(gpu.adapter().has_f64());
        let on = |variant| gpu.clone().with_tuning(Self::only(variant));
        let mut pair_seconds: [[Vec<f64>; BINS]; FAMILIES.len()] = Default::default();
        for (bins, variables) in pair_seconds.iter_mut().zip(FAMILIES) {
            for (seconds, typical) in bins.iter_mut().zip(BIN_PAIRS) {
                let time =
                    |variant, sample: &Arc<Plan>| build_seconds(&on(variant), sample, density, variables);
                let mut sample = nearest(plan, typical, 2);
                while sample.batches.len() < MOST_BATCHES && time(Variant::DEFAULT, &sample)? < SAMPLE_SECONDS
                {
                    sample = nearest(plan, typical, 2 * sample.batches.len());
                }
                let pairs: usize =
                    sample.batches.iter().map(|batch| 1 + batch.pair_count(plan.tolerance)).sum();
                seconds.resize(variants.len(), f64::INFINITY);
                for index in (0..variants.len()).cycle().take(ROUNDS * variants.len()) {
                    seconds[index] = seconds[index].min(time(variants[index], &sample)? / pairs as f64);
                }
            }
        }
        let (sample, mut gpu) = (nearest(plan, 0, WAVES), on(Variant::DEFAULT));
        let together = build_seconds(&gpu, &sample, density, Variables::Gradient)?;
        gpu.budget.submission_flops = 0;
        let apart = build_seconds(&gpu, &sample, density, Variables::Gradient)?;
        Ok(Self { variants, pair_seconds, wave_seconds: (apart - together).max(0.0) / (WAVES - 1) as f64 })
    }
}

/// A plan of `count` batches with about so many live pairs of tiles each. Batches repeat, so that they stay alike.
fn nearest(plan: &Plan, pairs: usize, count: usize) -> Arc<Plan> {
    let mut order: Vec<_> = (0..plan.batches.len()).collect();
    order.sort_by_cached_key(|&batch| plan.batches[batch].pair_count(plan.tolerance).abs_diff(pairs));
    Arc::new(plan.of_batches(order.into_iter().take(64).cycle().take(count)))
}

/// The time from a density to a potential matrix, with a functional that costs nothing.
pub fn build_seconds(
    gpu: &Gpu,
    plan: &Arc<Plan>,
    density: &SymmetricMatrix,
    variables: Variables,
) -> Result<f64, PassError> {
    let pointwise = Pointwise::record(variables, 0, 1, |_, variables| PointOutputs {
        potentials: variables.iter().map(|&variable| variable / (variable * variable + 1.0)).collect(),
        ..Default::default()
    });
    let mut backend = GpuBackend::new(gpu.clone(), plan.clone());
    (0..RUNS).try_fold(f64::INFINITY, |fastest, _| {
        let start = Instant::now();
        backend.run(&Pass::new(&pointwise, std::slice::from_ref(density)))?;
        Ok(fastest.min(start.elapsed().as_secs_f64()))
    })
}
