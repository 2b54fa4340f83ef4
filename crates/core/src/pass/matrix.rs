//! The matrices that go into a pass.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, Zip};

/// A block of this many elements and its mirror image stay in the L1 cache.
const CACHED_ELEMENTS: usize = 1024;

/// A finite symmetric matrix, stored whole by rows.
#[derive(Clone, Debug)]
pub struct SymmetricMatrix {
    elements: Array2<f64>,
    largest: f64,
}

impl SymmetricMatrix {
    /// The symmetric part of a square matrix, or the row and column of an element that is not finite.
    pub fn new(matrix: ArrayView2<f64>) -> Result<Self, [usize; 2]> {
        let by_rows = if matrix.t().is_standard_layout() { matrix.t() } else { matrix.view() };
        let mut elements = by_rows.as_standard_layout().into_owned();
        symmetrise(elements.view_mut(), &|a, b| 0.5 * a + 0.5 * b);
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

/// Sets each element and its mirror image to `join` of the two, in place.
pub(super) fn symmetrise<T: Copy + Send + Sync>(
    matrix: ArrayViewMut2<T>,
    join: &(impl Fn(T, T) -> T + Sync),
) {
    let size = matrix.nrows();
    if size <= 1 {
        return matrix.into_iter().for_each(|element| *element = join(*element, *element));
    }
    let (upper, lower) = matrix.split_at(Axis(0), size / 2);
    let ((first, right), (left, last)) =
        (upper.split_at(Axis(1), size / 2), lower.split_at(Axis(1), size / 2));
    both(
        size * size,
        || (symmetrise(first, join), symmetrise(last, join)),
        || join_blocks(right, left.reversed_axes(), join),
    );
}

fn join_blocks<T: Copy + Send + Sync>(
    a: ArrayViewMut2<T>,
    b: ArrayViewMut2<T>,
    join: &(impl Fn(T, T) -> T + Sync),
) {
    let (count, axis) = (a.len(), Axis(usize::from(a.ncols() > a.nrows())));
    if count <= CACHED_ELEMENTS {
        return Zip::from(a).and(b).for_each(|a, b| (*a, *b) = [join(*a, *b); 2].into());
    }
    let half = a.len_of(axis) / 2;
    let ((a_first, a_last), (b_first, b_last)) = (a.split_at(axis, half), b.split_at(axis, half));
    both(count, || join_blocks(a_first, b_first, join), || join_blocks(a_last, b_last, join));
}

/// Does two things, at once if there are enough elements to pay for a hand-over.
fn both<R: Send>(elements: usize, first: impl FnOnce() -> R + Send, second: impl FnOnce() + Send) {
    if elements > 32 * CACHED_ELEMENTS {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}
