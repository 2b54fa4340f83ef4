//! A division of space into boxes with about equal numbers of points, made before any weight is known.

use std::ops::Range;

use crate::space::widest_axis;

/// The points that a region should have. Each region ends in a part-filled batch, so fewer would waste more;
/// more would leave too few regions to balance many processes.
const REGION_POINTS: usize = 32_768;

/// One point in this many decides the boxes. A prime does not fall in step with the rays.
pub(super) const SAMPLE_STRIDE: usize = 61;

/// The leaves of a k-d tree, in order.
pub(super) struct Regions {
    /// Plane i lies between regions i and i + 1. The middle plane of each range of regions splits it.
    planes: Vec<Plane>,
    /// One point in [`SAMPLE_STRIDE`], region by region.
    sample_bohr: Vec<[f64; 3]>,
}

#[derive(Clone, Copy, Default)]
struct Plane {
    axis: usize,
    place_bohr: f64,
}

impl Regions {
    pub fn new(sample_bohr: Vec<[f64; 3]>) -> Self {
        let count = (sample_bohr.len() * SAMPLE_STRIDE / REGION_POINTS).max(1);
        let mut regions = Self { planes: vec![Plane::default(); count - 1], sample_bohr };
        regions.split(0..count);
        regions
    }

    pub fn count(&self) -> usize {
        self.planes.len() + 1
    }

    /// Some of a region's points.
    pub fn sample_bohr(&self, region: usize) -> &[[f64; 3]] {
        &self.sample_bohr[self.first_sample(region)..self.first_sample(region + 1)]
    }

    /// The region that a ray is in at some radius, and the radius at which it leaves that.
    pub fn follow(&self, origin_bohr: [f64; 3], direction: [f64; 3], radius_bohr: f64) -> (usize, f64) {
        let (mut regions, mut exit_bohr) = (0..self.count(), f64::INFINITY);
        while regions.len() > 1 {
            let middle = regions.start.midpoint(regions.end);
            let Plane { axis, place_bohr } = self.planes[middle - 1];
            let gap_bohr = place_bohr - origin_bohr[axis];
            let is_below = radius_bohr * direction[axis] < gap_bohr;
            if direction[axis] != 0.0 && is_below == (direction[axis] > 0.0) {
                exit_bohr = exit_bohr.min(gap_bohr / direction[axis]);
            }
            regions = if is_below { regions.start..middle } else { middle..regions.end };
        }
        (regions.start, exit_bohr)
    }

    fn first_sample(&self, region: usize) -> usize {
        (self.sample_bohr.len() as u64 * region as u64 / self.count() as u64) as usize
    }

    fn split(&mut self, regions: Range<usize>) {
        if regions.len() > 1 {
            let middle = regions.start.midpoint(regions.end);
            let [start, cut, end] = [regions.start, middle, regions.end].map(|at| self.first_sample(at));
            let sample = &mut self.sample_bohr[start..end];
            let axis = widest_axis(sample, |&place| place);
            let (_, place, _) =
                sample.select_nth_unstable_by(cut - start, |a, b| a[axis].total_cmp(&b[axis]));
            self.planes[middle - 1] = Plane { axis, place_bohr: place[axis] };
            self.split(regions.start..middle);
            self.split(middle..regions.end);
        }
    }
}
