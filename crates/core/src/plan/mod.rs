//! A grid cut into batches, each with the functions that matter to it. Made once a geometry.

mod batch;
mod split;

pub use batch::{Batch, Precision, Staircase};
pub use split::{PADDING, Points};

use crate::basis::Basis;
use crate::grid::GridPoint;
use crate::molecule::Molecule;

/// The sizes that a backend works in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The points in every batch.
    pub batch_points: usize,
    /// The functions along one side of a tile. Pairs of functions are kept or skipped a tile at a time.
    pub tile_functions: usize,
}

/// Everything that a pass needs and that does not depend on the density.
#[derive(Debug)]
pub struct Plan {
    /// The centres of the functions.
    pub molecule: Molecule,
    /// The functions.
    pub basis: Basis,
    /// The sizes of the batches and tiles.
    pub shape: Shape,
    /// The error that a pass may make in a sum or a matrix element.
    pub tolerance: f64,
    /// The points, batch after batch. The last batch of each region is filled up with points of weight zero.
    pub points: Vec<GridPoint>,
    /// Each point's place in the list that the plan was made from; [`PADDING`] for the filling.
    pub origins: Vec<u32>,
    /// The functions of each batch.
    pub batches: Vec<Batch>,
    /// About how many batches the whole quadrature has, of which this plan may hold one part.
    pub whole_batch_count: usize,
}

impl Plan {
    /// A copy that holds only these batches.
    pub fn of_batches(&self, batches: impl Iterator<Item = usize> + Clone) -> Self {
        let count = self.shape.batch_points;
        let points = || batches.clone().flat_map(|batch| batch * count..(batch + 1) * count);
        Self {
            molecule: self.molecule.clone(),
            basis: self.basis.clone(),
            points: points().map(|point| self.points[point]).collect(),
            origins: points().map(|point| self.origins[point]).collect(),
            batches: batches.map(|batch| self.batches[batch].clone()).collect(),
            ..*self
        }
    }

    /// The points of one batch.
    pub fn points_of(&self, batch: usize) -> &[GridPoint] {
        &self.points[batch * self.shape.batch_points..][..self.shape.batch_points]
    }
}
