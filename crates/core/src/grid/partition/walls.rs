//! The search for the walls of one cell that cross a block: the centres whose step there may differ from 1.

use fearless_simd::{f64x8, prelude::*, u64x8};

use super::block::{Block, PerPoint, Selection};
use super::lanes::{LANES, SetLanes};
use super::neighbours::{Neighbours, PARENT};
use super::step::Step;

/// Working memory for the blocks of one parent atom. Centres go by their index among its neighbours.
pub(super) struct Walls<'a, S: Simd> {
    pub neighbours: Neighbours<'a>,
    /// From centres to the points of the block. Known for the parent, and for each centre that a search finds.
    pub distances_bohr: Vec<PerPoint<S>>,
    /// For each octet of centres, a mask of those whose distances are known.
    measured: Vec<u64>,
    /// How far the block extends from the parent.
    extent_bohr: f64,
    /// The last search's centres and their slopes fill the first `count` places.
    centres: Vec<u64>,
    slopes: Vec<f64>,
    count: usize,
}

impl<'a, S: Simd> Walls<'a, S> {
    pub fn new(neighbours: Neighbours<'a>) -> Self {
        let (distances_bohr, measured, centres, slopes) = Default::default();
        Self { neighbours, distances_bohr, measured, extent_bohr: 0.0, centres, slopes, count: 0 }
    }

    /// Forgets the last block.
    #[inline(always)]
    pub fn enter(&mut self, block: &Block<S>) {
        self.measured.fill(0);
        self.cover(block, f64::MIN_POSITIVE);
        self.measure(block, 0, 1 << PARENT);
        self.extent_bohr = Selection::all(block.simd).span(block.simd, &self.distances_bohr[PARENT]).1;
    }

    /// What the last search found: the centre beyond each wall, and the wall's [`Step::slope`].
    #[inline(always)]
    pub fn found(&self) -> (&[u64], &[f64]) {
        (&self.centres[..self.count], &self.slopes[..self.count])
    }

    /// The centres whose distances to the block are known, as a mask of lanes for each octet.
    #[inline(always)]
    pub fn measured(&self) -> &[u64] {
        &self.measured
    }

    /// Finds every wall of a centre's cell that may touch the selected points.
    ///
    /// For a point at `y` from the centre and another centre at `D` from it, `μ > −a` is
    /// `(1 − a²) D² − 2 y·D < 2 a |y| |D|`. Taking `y·D` at the middle of a ball changes it by at most the
    /// ball's radius times `|D|`. The centre itself never passes this test.
    #[inline(always)]
    pub fn search<W: Step>(&mut self, block: &Block<S>, centre: usize, points: &Selection<S>) {
        let (simd, origin_bohr) = (block.simd, self.neighbours.list[centre].offset_bohr);
        let (middle_bohr, radius_bohr) = block.ball_bohr(points);
        let farthest_bohr = points.span(simd, &self.distances_bohr[centre]).1;
        let twice_middle_bohr = 2.0 * (middle_bohr - origin_bohr);
        let slack_squared = (2.0 * (W::CUTOFF * farthest_bohr + radius_bohr)).powi(2);
        let horizon_bohr = self.extent_bohr + W::REACH * farthest_bohr;
        self.cover(block, horizon_bohr);

        let mut count = 0;
        let mut indices = u64x8::from_fn(simd, |lane| lane as u64);
        for octet in 0..self.neighbours.octets_within(horizon_bohr) {
            let separations = self.neighbours.octets[octet].offsets(simd).minus(origin_bohr);
            let squares = separations.norm_squared();
            let excess = squares.mul_sub(1.0 - W::CUTOFF * W::CUTOFF, separations.dot(twice_middle_bohr));
            let touches = (excess * excess.abs()).simd_lt(squares * slack_squared);
            indices.compress(touches).store_slice(&mut self.centres[count..count + LANES]);
            squares.compress(touches).store_slice(&mut self.slopes[count..count + LANES]);
            count += touches.to_bitmask().count_ones() as usize;
            indices += LANES as u64;
            self.measure(block, octet, touches.to_bitmask());
        }
        for eight in self.slopes[..count.next_multiple_of(LANES)].chunks_exact_mut(LANES) {
            W::slope(f64x8::from_slice(simd, eight)).store_slice(eight);
        }
        self.count = count;
    }

    /// Lists the neighbours within a distance of the parent, and makes room for them.
    #[inline(always)]
    fn cover(&mut self, block: &Block<S>, radius_bohr: f64) {
        self.neighbours.cover(radius_bohr);
        let octets = self.neighbours.octets.len();
        if self.measured.len() < octets {
            self.measured.resize(octets, 0);
            self.distances_bohr.resize(octets * LANES, block.splat(0.0));
            self.centres.resize(octets * LANES, 0);
            self.slopes.resize(octets * LANES, 0.0);
        }
    }

    /// Makes sure that the distances are known for some centres of an octet.
    #[inline(always)]
    fn measure(&mut self, block: &Block<S>, octet: usize, lanes: u64) {
        for lane in SetLanes(lanes & !self.measured[octet]) {
            let centre = octet * LANES + lane;
            self.distances_bohr[centre] = block.distances_to(self.neighbours.list[centre].offset_bohr);
        }
        self.measured[octet] |= lanes;
    }
}
