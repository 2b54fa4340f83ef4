//! The centres around a place, nearest first, found only as far out as they are needed.

use fearless_simd::Simd;
use nalgebra::Vector3;

use super::lanes::{LANES, Vectors};
use crate::grid::centres::{Centre, Centres};

/// The coordinate of an empty lane: too far to matter, yet finite to the fourth power.
const FAR_AWAY_BOHR: f64 = 1e30;

/// The radius of the first search.
const FIRST_SEARCH_BOHR: f64 = 12.0;

/// The positions of eight neighbours.
pub(super) struct Octet([[f64; LANES]; 3]);

impl Octet {
    #[inline(always)]
    pub fn positions_bohr<S: Simd>(&self, simd: S) -> Vectors<S> {
        let [x, y, z] = &self.0;
        Vectors::load(simd, [x, y, z])
    }
}

/// A list that is never empty. It only grows, so indices stay valid.
pub(super) struct Neighbours<'a> {
    centres: &'a Centres,
    origin_bohr: Vector3<f64>,
    searched_bohr: f64,
    pub list: Vec<Centre>,
    /// From the origin.
    distances_bohr: Vec<f64>,
    /// The same list, for SIMD.
    pub octets: Vec<Octet>,
}

impl<'a> Neighbours<'a> {
    pub fn new(centres: &'a Centres, origin_bohr: Vector3<f64>) -> Self {
        let (list, distances_bohr, octets) = Default::default();
        let mut neighbours = Self { centres, origin_bohr, searched_bohr: 0.0, list, distances_bohr, octets };
        while neighbours.list.is_empty() {
            neighbours.search(FIRST_SEARCH_BOHR);
        }
        neighbours
    }

    /// Lists every centre within a radius of a place, and says how many octets may hold one.
    #[inline(always)]
    pub fn cover(&mut self, place_bohr: Vector3<f64>, radius_bohr: f64) -> usize {
        let horizon_bohr = (place_bohr - self.origin_bohr).norm() + radius_bohr;
        if horizon_bohr > self.searched_bohr {
            self.search(horizon_bohr);
        }
        self.distances_bohr.partition_point(|&distance| distance < horizon_bohr).div_ceil(LANES)
    }

    /// The index of the listed centre that is nearest to a place.
    pub fn nearest(&self, place_bohr: Vector3<f64>) -> usize {
        let offset_bohr = (place_bohr - self.origin_bohr).norm();
        let (mut nearest, mut least_square, mut horizon_bohr) = (0, f64::INFINITY, f64::INFINITY);
        for (index, (centre, &distance_bohr)) in self.list.iter().zip(&self.distances_bohr).enumerate() {
            if distance_bohr > horizon_bohr {
                break;
            }
            let square = (centre.position_bohr - place_bohr).norm_squared();
            if square < least_square {
                (nearest, least_square, horizon_bohr) = (index, square, offset_bohr + square.sqrt());
            }
        }
        nearest
    }

    fn search(&mut self, radius_bohr: f64) {
        // Growing geometrically keeps the searches few.
        let radius_bohr = radius_bohr.max(1.5 * self.searched_bohr);
        let mut found = Vec::new();
        self.centres.tree.visit_within(self.origin_bohr, radius_bohr, |centre, distance_bohr| {
            if distance_bohr >= self.searched_bohr {
                found.push((distance_bohr, centre));
            }
        });
        found.sort_unstable_by_key(|&(distance_bohr, _)| distance_bohr.to_bits());
        let whole_octets = self.list.len() / LANES;
        self.list.extend(found.iter().map(|&(_, centre)| self.centres.list[centre]));
        self.distances_bohr.extend(found.iter().map(|&(distance_bohr, _)| distance_bohr));
        self.searched_bohr =
            if self.list.len() == self.centres.list.len() { f64::INFINITY } else { radius_bohr };

        self.octets.truncate(whole_octets);
        for eight in self.list.chunks(LANES).skip(whole_octets) {
            let coordinate = |axis: usize, lane: usize| {
                eight.get(lane).map_or(FAR_AWAY_BOHR, |centre| centre.position_bohr[axis])
            };
            self.octets.push(Octet([0, 1, 2].map(|axis| std::array::from_fn(|lane| coordinate(axis, lane)))));
        }
    }
}
