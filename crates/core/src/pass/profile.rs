//! Where a pass spent its time, and how much work it did there.

use std::fmt;
use std::ops::{AddAssign, Index, IndexMut};

/// A step of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Choosing a batch's functions, and copying its tiles of each matrix.
    Gather,
    /// Evaluating the functions on the points.
    Collocate,
    /// From matrices to the density's variables.
    Density,
    /// The pointwise program.
    Functional,
    /// From potentials to blocks of matrices, or to forces.
    Potential,
    /// Adding the blocks to the whole matrices.
    Scatter,
}

impl Stage {
    /// Each stage, in the order that a batch meets them.
    pub const ALL: [Self; 6] =
        [Self::Gather, Self::Collocate, Self::Density, Self::Functional, Self::Potential, Self::Scatter];
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The time and the counted work of one stage.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StageCost {
    /// Summed over the threads.
    pub thread_seconds: f64,
    /// Additions and multiplications in f64. Those of matrix products are exact, the others close.
    pub double_flops: f64,
    /// The same in f32.
    pub single_flops: f64,
    /// The size of the operands and results, each counted once a sweep over them. Most stay in cache.
    pub bytes: f64,
}

/// The cost of each stage of a pass. Only the CPU backend fills it in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Profile([StageCost; Stage::ALL.len()]);

impl Index<Stage> for Profile {
    type Output = StageCost;

    fn index(&self, stage: Stage) -> &StageCost {
        &self.0[stage as usize]
    }
}

impl IndexMut<Stage> for Profile {
    fn index_mut(&mut self, stage: Stage) -> &mut StageCost {
        &mut self.0[stage as usize]
    }
}

impl AddAssign for Profile {
    fn add_assign(&mut self, other: Self) {
        for (total, part) in self.0.iter_mut().zip(other.0) {
            total.thread_seconds += part.thread_seconds;
            total.double_flops += part.double_flops;
            total.single_flops += part.single_flops;
            total.bytes += part.bytes;
        }
    }
}
