//! Cuts a quadrature into batches of points that lie close together.

use rayon::prelude::*;

use crate::grid::{Grid, GridPoint};
use crate::space::compact_order;

/// The origin of a point that only fills up a batch.
pub const PADDING: u32 = u32::MAX;

const NOWHERE: GridPoint =
    GridPoint { position_bohr: [0.0; 3], weight: 0.0, unpartitioned_weight: 0.0, atom: 0 };

/// The points that a plan is made from: all of a quadrature, or one part of it.
#[derive(Clone, Copy, Debug)]
pub struct Points<'a> {
    /// No batch has points of two regions, so a region's batches are the same whichever part has it.
    pub regions: &'a [Vec<GridPoint>],
    /// About how many points all the parts have together.
    pub whole_size: usize,
}

impl<'a> From<&'a Grid> for Points<'a> {
    fn from(grid: &'a Grid) -> Self {
        Self { regions: grid.regions(), whole_size: grid.whole_size() }
    }
}

impl Points<'_> {
    /// The number of points in the regions.
    pub fn count(&self) -> usize {
        self.regions.iter().map(Vec::len).sum()
    }

    /// Reorders each region by a k-d split, so that each run of `batch_points` is compact whatever atoms its
    /// points came from, and fills up its last run with points of weight zero. There is at least one run.
    /// Also gives each point's old place, counted through the regions.
    pub fn split(&self, batch_points: usize) -> (Vec<GridPoint>, Vec<u32>) {
        let padded = |region: &Vec<GridPoint>| region.len().next_multiple_of(batch_points);
        let total = self.regions.iter().map(padded).sum::<usize>().max(batch_points);
        let mut points: Vec<GridPoint> = rayon::iter::repeat_n(NOWHERE, total).collect();
        let mut origins: Vec<u32> = rayon::iter::repeat_n(PADDING, total).collect();
        rayon::scope(|scope| {
            let (mut points, mut origins, mut first) = (&mut points[..], &mut origins[..], 0);
            for region in self.regions.iter().filter(|region| !region.is_empty()) {
                let points = points.split_off_mut(..padded(region)).expect("counted above");
                let origins = origins.split_off_mut(..padded(region)).expect("counted above");
                scope.spawn(move |_| arrange(region, first, batch_points, points, origins));
                first += u32::try_from(region.len()).expect("a grid has fewer than 2^32 points");
            }
        });
        (points, origins)
    }
}

fn arrange(
    region: &[GridPoint],
    first: u32,
    batch_points: usize,
    points: &mut [GridPoint],
    origins: &mut [u32],
) {
    let order = compact_order(region, |point| point.position_bohr, batch_points);
    let places = points.par_iter_mut().zip(origins).zip(order).with_min_len(batch_points);
    places.for_each(|((point, origin), index)| (*point, *origin) = (region[index as usize], first + index));
    let padding = GridPoint { weight: 0.0, unpartitioned_weight: 0.0, ..points[region.len() - 1] };
    points[region.len()..].fill(padding);
}
