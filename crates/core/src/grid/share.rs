//! The partition on its own, for a caller's atomic grids.

use super::partition::Tiling;
use super::{GridError, GridPoint, Partition};
use crate::molecule::Molecule;
use crate::space::{LEAF_POINTS, compact_order};

/// Sets each point's weight to its atom's share of its unpartitioned weight, on the current rayon pool.
pub fn apply_partition(
    molecule: &Molecule,
    partition: &Partition,
    points: &mut [GridPoint],
) -> Result<(), GridError> {
    let order = compact_order(points, |point| point.position_bohr, LEAF_POINTS);
    for (&index, share) in order.iter().zip(Tiling::new(molecule, partition)?.shares(points, &order)) {
        let point = &mut points[index as usize];
        point.weight = share * point.unpartitioned_weight;
    }
    Ok(())
}
