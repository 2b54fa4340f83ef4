//! Orders points so that consecutive ones lie close together.

use rayon::prelude::*;

use super::widest_axis;

/// Splitting goes on down to runs of this size, which is what the CPU screens at a time.
pub(crate) const LEAF_POINTS: usize = 64;

/// Fewer points than this are not worth handing to another thread.
const LEAST_TASK_POINTS: usize = 4096;

/// A point's place, small enough to move about cheaply.
#[derive(Clone, Copy)]
struct Key {
    position_bohr: [f32; 3],
    index: u32,
}

/// The items' indices in the order of a k-d split. Each run of `run_points`, a multiple of [`LEAF_POINTS`],
/// is compact, and so is each leaf in it.
pub(crate) fn compact_order<T: Sync>(
    items: &[T],
    position_bohr: impl Fn(&T) -> [f64; 3] + Sync,
    run_points: usize,
) -> Vec<u32> {
    let Some(origin_bohr) = items.first().map(&position_bohr) else { return Vec::new() };
    let key = |(index, item): (usize, &T)| Key {
        position_bohr: std::array::from_fn(|axis| (position_bohr(item)[axis] - origin_bohr[axis]) as f32),
        index: u32::try_from(index).expect("a grid has fewer than 2^32 points"),
    };
    let mut keys: Vec<Key> = items.par_iter().with_min_len(LEAST_TASK_POINTS).enumerate().map(key).collect();
    bisect(&mut keys, run_points);
    keys.iter().map(|key| key.index).collect()
}

fn bisect(keys: &mut [Key], run_points: usize) {
    if keys.len() <= LEAF_POINTS {
        return;
    }
    let unit = if keys.len() > run_points { run_points } else { LEAF_POINTS };
    let middle = keys.len().div_ceil(unit) / 2 * unit;
    let axis = widest_axis(keys, |key| key.position_bohr.map(f64::from));
    keys.select_nth_unstable_by(middle, |a, b| a.position_bohr[axis].total_cmp(&b.position_bohr[axis]));
    let (low, high) = keys.split_at_mut(middle);
    if middle >= LEAST_TASK_POINTS {
        rayon::join(|| bisect(low, run_points), || bisect(high, run_points));
    } else {
        bisect(low, run_points);
        bisect(high, run_points);
    }
}
