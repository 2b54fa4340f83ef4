//! The wgpu backend of xc-integrate.
//!
//! The plan is uploaded once. A pass uploads its matrices, runs waves of batches that fit the scratch memory,
//! and downloads the totals. The tiles and precisions are chosen by the same rules as on the CPU. A device
//! without f64 does the f32 tiles, while the CPU backend does the rest.

mod adapter;
mod budget;
mod device;
mod flat_basis;
mod harvest;
mod pairs;
mod records;
mod resident;
mod self_test;
mod slabs;
mod source;
mod split;
mod stage;
mod sweep;
mod transfer;
mod tuning;
mod unroll;
mod wave;

use std::sync::Arc;

use xc_integrate_core::pass::{Backend, FixedPoint, PairSums, Pairs, Pass, PassError, PassOutput};
use xc_integrate_core::plan::{Plan, Shape};
use xc_integrate_cpu::{CpuBackend, InstructionSet};

pub use crate::adapter::{Adapter, AdapterReport, GpuUnavailable, survey_adapters};
pub use crate::device::{Fault, Gpu};
use crate::resident::Resident;
use crate::sweep::Sweep;
pub use crate::tuning::{Tuning, Variant, build_seconds};

/// Runs passes as WGSL compute shaders.
pub struct GpuBackend {
    shaders: Shaders,
    /// Does the f64 work of a device that cannot.
    host: Option<CpuBackend>,
}

impl GpuBackend {
    /// The shape of the plans that it takes. The CPU backend can run them too.
    pub const SHAPE: Shape =
        Shape { batch_points: records::POINTS, tile_functions: records::TILE / records::PLAN_TILES };

    /// The first pass uploads the plan.
    pub fn new(gpu: Gpu, plan: Arc<Plan>) -> Self {
        assert_eq!(plan.shape, Self::SHAPE);
        let host =
            (!gpu.adapter().has_f64()).then(|| CpuBackend::new(plan.clone(), InstructionSet::default()));
        Self { shaders: Shaders { gpu, plan, resident: None }, host }
    }
}

impl Backend for GpuBackend {
    fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError> {
        match &mut self.host {
            Some(host) => split::run(&mut self.shaders, host, pass),
            None => self.shaders.run(pass),
        }
    }

    fn pair_sums(&mut self, pairs: &Pairs) -> Result<Vec<PairSums>, PassError> {
        let gpu = &self.shaders.gpu;
        match &mut self.host {
            Some(host) => host.pair_sums(pairs),
            None => gpu.guarded(|| pairs::pair_sums(gpu, pairs)),
        }
    }
}

/// The device's part of the backend.
struct Shaders {
    gpu: Gpu,
    plan: Arc<Plan>,
    /// Made by the first pass, and again after the device has failed.
    resident: Option<Resident>,
}

impl Shaders {
    fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError> {
        let (gpu, plan) = (&self.gpu, &*self.plan);
        let result = gpu.guarded(|| {
            let resident = match &mut self.resident {
                Some(resident) => resident,
                empty => empty.insert(Resident::new(gpu, plan)?),
            };
            FixedPoint::fit(plan, |scale| Sweep::new(gpu, resident, plan, pass, scale)?.run())
        });
        if matches!(result, Err(PassError::Device(_))) {
            self.resident = None;
        }
        result
    }
}
