//! The wgpu backend of xc-integrate.
//!
//! The plan is uploaded once. A pass uploads its matrices, runs waves of batches that fit the scratch memory,
//! seven dispatches a wave, and downloads the totals. The tiles and precisions are chosen by the same rules as
//! on the CPU; the lists of jobs stay on the device for as long as those choices stand still.

mod device;
mod records;
mod resident;
mod schedule;
mod self_test;
mod source;
mod state;
mod sweep;

use std::sync::Arc;

use xc_integrate_core::pass::{Backend, FixedPoint, PairSums, Pairs, Pass, PassError, PassOutput};
use xc_integrate_core::plan::{Plan, Shape};

pub use crate::device::{Gpu, GpuUnavailable};
use crate::state::State;
use crate::sweep::Sweep;

/// The scratch memory of each plane: some hundreds of batches, enough to fill a large GPU.
const WAVE_BYTES: usize = 512 << 20;

/// Runs passes as WGSL compute shaders.
pub struct GpuBackend {
    gpu: Gpu,
    plan: Arc<Plan>,
    wave_bytes: usize,
    /// Made by the first pass, and again after the device has failed.
    state: Option<State>,
}

impl GpuBackend {
    /// The shape of the plans that it takes.
    pub const SHAPE: Shape = Shape { batch_points: records::POINTS, tile_functions: records::TILE };

    /// The first pass uploads the plan.
    pub fn new(gpu: Gpu, plan: Arc<Plan>) -> Self {
        assert_eq!(plan.shape, Self::SHAPE);
        Self { gpu, plan, wave_bytes: WAVE_BYTES, state: None }
    }

    /// Limits each buffer of a wave to this size. The results do not depend on it.
    #[must_use]
    pub fn with_wave_bytes(self, wave_bytes: usize) -> Self {
        Self { wave_bytes, state: None, ..self }
    }
}

impl Backend for GpuBackend {
    fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError> {
        if pass.derivative_count() > 10 {
            return Err(PassError::Device("it has no Laplacian".to_owned()));
        }
        let result = self.gpu.guarded(|| {
            let state = match &mut self.state {
                Some(state) => state,
                empty => empty.insert(State::new(self.gpu.clone(), &self.plan, self.wave_bytes)?),
            };
            FixedPoint::fit(&self.plan, |scale| Sweep::new(state, &self.plan, pass, scale)?.run())
        });
        if matches!(result, Err(PassError::Device(_))) {
            self.state = None;
        }
        result
    }

    fn pair_sums(&mut self, _: &Pairs) -> Result<Vec<PairSums>, PassError> {
        Err(PassError::Device("it has no VV10 pair sum".to_owned()))
    }
}
