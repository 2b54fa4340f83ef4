//! The search for the walls of one cell that cross a block: the centres whose step there may differ from 1.

use fearless_simd::{f64x8, mask64x8, prelude::*, u64x8};
use nalgebra::Vector3;

use super::Tiling;
use super::block::{Block, PerPoint, greatest};
use super::lanes::{LANES, SetLanes};
use super::neighbours::Neighbours;
use super::step::{Step, Wall};

/// Working memory for a group of blocks. Centres go by their index among the group's neighbours.
pub(super) struct Walls<'a, S: Simd> {
    pub step: Step,
    pub neighbours: Neighbours<'a>,
    /// From centres to the points of the block. Known for the nearest, and for each that a search finds.
    pub distances_bohr: Vec<PerPoint<S>>,
    /// For each octet of centres, a mask of those whose distances are known.
    pub measured: Vec<u8>,
    /// For each octet, a mask of the centres that searches pass over.
    pub hidden: Vec<u8>,
    /// From the first octets to the block's bounding box.
    gaps_bohr: Vec<f64x8<S>>,
    /// The centres beyond the walls of the current cell.
    pub centres: Vec<u64>,
    /// These follow `centres`, and are filled up to whole vectors.
    slopes: Vec<f64>,
    biases: Vec<f64>,
    /// `(d ln W/dR)/R`.
    pub stretches: Vec<f64>,
}

impl<'a, S: Simd> Walls<'a, S> {
    pub fn new(tiling: &'a Tiling, origin_bohr: Vector3<f64>) -> Self {
        let (step, neighbours) = (tiling.step, Neighbours::new(&tiling.centres, origin_bohr));
        let (distances_bohr, measured, hidden, gaps_bohr, centres, slopes, biases, stretches) =
            Default::default();
        Self {
            step,
            neighbours,
            distances_bohr,
            measured,
            hidden,
            gaps_bohr,
            centres,
            slopes,
            biases,
            stretches,
        }
    }

    /// Forgets the last block, and returns a centre that is near the new one.
    #[inline(always)]
    pub fn enter(&mut self, block: &Block<S>) -> usize {
        self.measured.fill(0);
        self.hidden.fill(0);
        self.gaps_bohr.clear();
        self.cover(block, 0.0);
        let guess = self.neighbours.list[self.neighbours.nearest(block.middle_bohr)].position_bohr;
        self.cover(block, (guess - block.middle_bohr).norm());
        let nearest = self.neighbours.nearest(block.middle_bohr);
        self.measure(block, nearest / LANES, 1 << (nearest % LANES));
        nearest
    }

    /// The wall towards `centres[index]`.
    #[inline(always)]
    pub fn wall(&self, index: usize) -> Wall {
        Wall { slope: self.slopes[index], bias: self.biases[index] }
    }

    #[inline(always)]
    pub fn set_hidden(&mut self, centre: usize, is_hidden: bool) {
        let (mask, lane) = (&mut self.hidden[centre / LANES], centre % LANES);
        *mask = *mask & !(1 << lane) | u8::from(is_hidden) << lane;
    }

    /// Finds each wall of a centre's cell whose step on the block may be more than `error` below 1.
    #[inline(always)]
    pub fn search(&mut self, block: &Block<S>, centre: usize, error: f64) {
        let (simd, own) = (block.simd, self.neighbours.list[centre]);
        let clearance = self.step.clearance(own.size, error);
        let farthest_bohr = greatest(&self.distances_bohr[centre]);
        let octets = self.cover(block, block.half_sides_bohr.norm() + clearance.horizon_bohr(farthest_bohr));
        for octet in self.gaps_bohr.len()..octets {
            self.gaps_bohr.push(block.gaps_to(self.neighbours.octets[octet].positions_bohr(simd)));
        }

        self.centres.resize(octets * LANES, 0);
        let (mut count, mut indices) = (0, u64x8::from_fn(simd, |lane| lane as u64));
        for octet in 0..octets {
            let squares =
                self.neighbours.octets[octet].positions_bohr(simd).minus(own.position_bohr).norm_squared();
            let leads_bohr = self.gaps_bohr[octet] - farthest_bohr;
            let touches = (leads_bohr * leads_bohr.abs()).simd_lt(squares * clearance.fraction.powi(2))
                & leads_bohr.simd_lt(clearance.most_bohr)
                & squares.simd_gt(0.0);
            let lanes = touches.to_bitmask() as u8 & !self.hidden[octet];
            let found = indices.compress(mask64x8::from_bitmask(simd, lanes.into()));
            found.store_slice(&mut self.centres[count..count + LANES]);
            count += lanes.count_ones() as usize;
            indices += LANES as u64;
            self.measure(block, octet, lanes);
        }
        self.centres.truncate(count);
        self.shape(simd, centre);
    }

    /// Works out the walls between a centre and `centres`.
    #[inline(always)]
    pub fn shape(&mut self, simd: S, centre: usize) {
        let (list, padded) = (&self.neighbours.list, self.centres.len().next_multiple_of(LANES));
        let own = list[centre];
        for values in [&mut self.slopes, &mut self.biases, &mut self.stretches] {
            values.resize(padded.max(values.len()), 1.0);
        }
        for ((&other, square), ratio) in self.centres.iter().zip(&mut self.slopes).zip(&mut self.biases) {
            *square = (list[other as usize].position_bohr - own.position_bohr).norm_squared();
            *ratio = list[other as usize].size;
        }
        for start in (0..padded).step_by(LANES) {
            let eight = start..start + LANES;
            let (slopes, stretches) = self.step.slopes(f64x8::from_slice(simd, &self.slopes[eight.clone()]));
            slopes.store_slice(&mut self.slopes[eight.clone()]);
            stretches.store_slice(&mut self.stretches[eight.clone()]);
            if self.step.is_adjusted {
                Step::biases(f64x8::from_slice(simd, &self.biases[eight.clone()]) / own.size)
                    .store_slice(&mut self.biases[eight]);
            }
        }
    }

    /// Lists the centres within a distance of the block's middle, and makes room for them.
    #[inline(always)]
    fn cover(&mut self, block: &Block<S>, radius_bohr: f64) -> usize {
        let within = self.neighbours.cover(block.middle_bohr, radius_bohr);
        let (listed, octets) = (self.neighbours.list.len(), self.neighbours.octets.len());
        if self.distances_bohr.len() < listed {
            // The last octet may have gained centres.
            self.gaps_bohr.truncate(self.distances_bohr.len() / LANES);
            self.measured.resize(octets, 0);
            self.hidden.resize(octets, 0);
            self.distances_bohr.resize(listed, block.splat(0.0));
        }
        within
    }

    /// Makes sure that the distances are known for some centres of an octet.
    #[inline(always)]
    fn measure(&mut self, block: &Block<S>, octet: usize, lanes: u8) {
        for lane in SetLanes(lanes & !self.measured[octet]) {
            let centre = octet * LANES + lane;
            self.distances_bohr[centre] = block.distances_to(self.neighbours.list[centre].position_bohr);
        }
        self.measured[octet] |= lanes;
    }
}
