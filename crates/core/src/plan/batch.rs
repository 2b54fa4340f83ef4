//! The functions of one batch, sorted by size, and the staircase of tiles that they make.

use std::ops::Range;

use crate::pass::Cutoffs;

/// How many of a batch's largest functions keep their own norms, to estimate its electrons.
const LEADING_FUNCTIONS: usize = 32;

/// The float type that a tile is computed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// f64, for pairs of large functions.
    Double,
    /// f32, for the tails.
    Single,
}

impl Precision {
    /// Both, which together give the whole result.
    pub const BOTH: [Self; 2] = [Self::Double, Self::Single];
}

/// The functions that matter to a batch of points, in falling order of their norm on it,
/// `n² = Σ |w| (φ² + |∇φ|²/4)`.
#[derive(Clone, Debug)]
pub struct Batch {
    functions: Vec<u32>,
    /// The largest norm in each tile.
    tile_norms: Vec<f32>,
    leading_norms: Vec<f32>,
    volume_bohr3: f64,
}

impl Batch {
    /// Takes each function's norm and index, and the sum of the points' absolute weights.
    pub fn new(mut norms: Vec<(f32, u32)>, tile_functions: usize, volume_bohr3: f64) -> Self {
        // Floats that are not negative sort as their bits do.
        norms
            .sort_unstable_by_key(|&(norm, function)| u64::from(!norm.to_bits()) << 32 | u64::from(function));
        Self {
            functions: norms.iter().map(|&(_, function)| function).collect(),
            tile_norms: norms.iter().step_by(tile_functions).map(|&(norm, _)| norm).collect(),
            leading_norms: norms.iter().take(LEADING_FUNCTIONS).map(|&(norm, _)| norm).collect(),
            volume_bohr3,
        }
    }

    /// The functions' indices in the basis. A function's place in this list is its row.
    pub fn functions(&self) -> &[u32] {
        &self.functions
    }

    /// The index and norm of each of the largest few functions.
    pub fn leading_functions(&self) -> impl Iterator<Item = (usize, f64)> {
        self.functions
            .iter()
            .zip(&self.leading_norms)
            .map(|(&function, &norm)| (function as usize, norm.into()))
    }

    /// The norm of the largest function.
    pub fn largest_norm(&self) -> f64 {
        self.tile_norms.first().map_or(0.0, |&norm| norm.into())
    }

    /// The sum of the points' absolute weights.
    pub fn volume_bohr3(&self) -> f64 {
        self.volume_bohr3
    }

    /// The tiles whose bound is above a hundredth of the tolerance: about what a pass costs here.
    pub fn pair_count(&self, tolerance: f64) -> usize {
        let staircase = self.staircase(Cutoffs { skip: 0.01 * tolerance, single: 0.0 }, Precision::Double);
        staircase.rows(true).map(|(_, columns)| columns.len()).sum()
    }

    /// The tiles that these cut-offs give to one precision.
    pub fn staircase(&self, cutoffs: Cutoffs, precision: Precision) -> Staircase<'_> {
        let (least, most) = match precision {
            Precision::Double => (cutoffs.single.max(cutoffs.skip), f64::INFINITY),
            Precision::Single => (cutoffs.skip, cutoffs.single.max(cutoffs.skip)),
        };
        Staircase { tile_norms: &self.tile_norms, least, most }
    }
}

/// The tiles whose bound, the product of their row's and column's norms, lies in a range.
/// Since the norms fall, each row of tiles is one run, and the whole is symmetric.
#[derive(Clone, Copy, Debug)]
pub struct Staircase<'a> {
    tile_norms: &'a [f32],
    least: f64,
    most: f64,
}

impl Staircase<'_> {
    /// The number of rows (and columns) of tiles that reach into the staircase.
    pub fn extent(&self) -> usize {
        if self.tile_norms.is_empty() || self.least >= self.most {
            0
        } else {
            self.count_above(0, self.least)
        }
    }

    /// The tiles of one row.
    pub fn columns(&self, row: usize) -> Range<usize> {
        self.count_above(row, self.most)..self.count_above(row, self.least)
    }

    /// Each row that has tiles, with them. `is_triangle` leaves out the tiles left of the diagonal.
    pub fn rows(self, is_triangle: bool) -> impl Iterator<Item = (usize, Range<usize>)> {
        (0..self.extent()).filter_map(move |row| {
            let Range { start, end } = self.columns(row);
            let start = if is_triangle { start.max(row) } else { start };
            (start < end).then_some((row, start..end))
        })
    }

    fn count_above(&self, row: usize, bound: f64) -> usize {
        let row_norm = f64::from(self.tile_norms[row]);
        self.tile_norms.partition_point(|&norm| row_norm * f64::from(norm) > bound)
    }
}
