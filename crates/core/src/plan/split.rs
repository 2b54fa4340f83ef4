//! Orders grid points so that consecutive ones lie close together.

use rayon::prelude::*;

use crate::grid::GridPoint;

/// Splitting goes on inside a batch down to this size, since the CPU screens primitives on such runs.
const LEAF_POINTS: usize = 64;

/// The origin of a point that only fills up a batch.
pub const PADDING: u32 = u32::MAX;

/// A point's place, small enough to move about cheaply.
#[derive(Clone, Copy)]
struct Key {
    position_bohr: [f32; 3],
    index: u32,
}

/// Reorders the points by a k-d split, so that each run of `batch_points` is compact whatever atoms its
/// points came from, and fills up the last run with points of weight zero. Also gives each one's old place.
pub fn split_in_space(points: &[GridPoint], batch_points: usize) -> (Vec<GridPoint>, Vec<u32>) {
    let Some(first) = points.first() else { return Default::default() };
    let key = |(index, point): (usize, &GridPoint)| Key {
        position_bohr: std::array::from_fn(|axis| {
            (point.position_bohr[axis] - first.position_bohr[axis]) as f32
        }),
        index: u32::try_from(index).expect("a grid has fewer than 2^32 points"),
    };
    let mut keys: Vec<Key> = points.par_iter().enumerate().map(key).collect();
    bisect(&mut keys, batch_points);
    let mut ordered = Vec::with_capacity(points.len().next_multiple_of(batch_points));
    ordered.par_extend(keys.par_iter().map(|key| points[key.index as usize]));
    let padding = GridPoint { weight: 0.0, unpartitioned_weight: 0.0, ..ordered[points.len() - 1] };
    ordered.resize(points.len().next_multiple_of(batch_points), padding);
    let mut origins: Vec<u32> = keys.iter().map(|key| key.index).collect();
    origins.resize(ordered.len(), PADDING);
    (ordered, origins)
}

fn bisect(keys: &mut [Key], batch_points: usize) {
    if keys.len() <= LEAF_POINTS {
        return;
    }
    let unit = if keys.len() > batch_points { batch_points } else { LEAF_POINTS };
    let middle = keys.len().div_ceil(unit) / 2 * unit;
    let axis = widest_axis(keys);
    keys.select_nth_unstable_by(middle, |a, b| a.position_bohr[axis].total_cmp(&b.position_bohr[axis]));
    let (low, high) = keys.split_at_mut(middle);
    if unit == batch_points {
        rayon::join(|| bisect(low, batch_points), || bisect(high, batch_points));
    } else {
        bisect(low, batch_points);
        bisect(high, batch_points);
    }
}

/// The axis of largest variance, from a sample. A bounding box would follow the few far-out points.
fn widest_axis(keys: &[Key]) -> usize {
    let sample = || keys.iter().step_by(keys.len().div_ceil(256));
    let variance = |axis: usize| {
        let mean = sample().map(|key| key.position_bohr[axis]).sum::<f32>() / sample().len() as f32;
        sample().map(|key| (key.position_bohr[axis] - mean).powi(2)).sum::<f32>()
    };
    let variances = [0, 1, 2].map(variance);
    (1..3).fold(0, |best, axis| if variances[axis] > variances[best] { axis } else { best })
}
