//! The matrices that go into a pass.

use ndarray::{Array2, ArrayView2, Axis, s};
use rayon::prelude::*;

/// Rows and columns are read in blocks of this size, so that both directions stay in cache.
const BLOCK: usize = 64;

/// A finite symmetric matrix, stored whole by rows.
#[derive(Clone, Debug)]
pub struct SymmetricMatrix {
    elements: Array2<f64>,
    largest: f64,
}

impl SymmetricMatrix {
    /// The symmetric part of a square matrix, or the row and column of an element that is not finite.
    pub fn new(matrix: ArrayView2<f64>) -> Result<Self, [usize; 2]> {
        let elements = add_transpose(matrix, |a, b| 0.5 * a + 0.5 * b);
        // Bits order as absolute values do, with infinity and NaN on top.
        let largest =
            f64::from_bits(elements.fold(0, |largest, element| element.abs().to_bits().max(largest)));
        if largest.is_finite() {
            return Ok(Self { elements, largest });
        }
        let fault = matrix.indexed_iter().find(|(_, element)| !element.is_finite());
        Err(fault.expect("the mean of two finite numbers is finite").0.into())
    }

    /// Multiplies each element by a positive factor that leaves it finite.
    pub fn scale(&mut self, factor: f64) {
        self.elements *= factor;
        self.largest *= factor;
    }

    /// The elements.
    pub fn view(&self) -> ArrayView2<'_, f64> {
        self.elements.view()
    }

    /// One row.
    pub fn row(&self, index: usize) -> &[f64] {
        let size = self.elements.nrows();
        &self.as_slice()[index * size..][..size]
    }

    /// The elements, row after row.
    pub fn as_slice(&self) -> &[f64] {
        self.elements.as_slice().expect("the matrix is stored by rows")
    }

    /// The largest absolute element.
    pub fn largest(&self) -> f64 {
        self.largest
    }
}

/// The matrix of `add(matrix[i][j], matrix[j][i])`.
pub(super) fn add_transpose<T: Copy + Sync>(
    matrix: ArrayView2<T>,
    add: impl Fn(T, T) -> f64 + Sync,
) -> Array2<f64> {
    let size = matrix.nrows();
    let mut sum = Array2::zeros((size, size));
    let bands: Vec<_> = sum.axis_chunks_iter_mut(Axis(0), BLOCK).enumerate().collect();
    bands.into_par_iter().with_min_len(4).for_each(|(band, mut rows)| {
        for (block, part) in rows.axis_chunks_iter_mut(Axis(1), BLOCK).enumerate() {
            let place =
                s![band * BLOCK..band * BLOCK + part.nrows(), block * BLOCK..block * BLOCK + part.ncols()];
            ndarray::Zip::from(part)
                .and(matrix.slice(place))
                .and(matrix.t().slice(place))
                .for_each(|sum, &a, &b| *sum = add(a, b));
        }
    });
    sum
}
