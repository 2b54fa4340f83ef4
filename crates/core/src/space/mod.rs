//! Searching and sorting by position.

mod order;
mod tree;

pub(crate) use order::{LEAF_POINTS, compact_order};
pub(crate) use tree::Tree;

/// The most places that are looked at to choose an axis.
const SAMPLE_SIZE: usize = 64;

/// The axis of largest variance, from a sample. A bounding box would follow the few far-out points.
pub(crate) fn widest_axis<T>(items: &[T], position: impl Fn(&T) -> [f64; 3]) -> usize {
    let origin = position(&items[0]);
    let (mut sums, mut squares, mut count) = ([0.0; 3], [0.0; 3], 0.0);
    for place in items.iter().step_by(items.len().div_ceil(SAMPLE_SIZE)).map(position) {
        for axis in 0..3 {
            sums[axis] += place[axis] - origin[axis];
            squares[axis] += (place[axis] - origin[axis]).powi(2);
        }
        count += 1.0;
    }
    let spreads = [0, 1, 2].map(|axis| count * squares[axis] - sums[axis] * sums[axis]);
    (1..3).fold(0, |best, axis| if spreads[axis] > spreads[best] { axis } else { best })
}
