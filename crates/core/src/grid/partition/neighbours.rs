//! The centres around one atom, nearest first, found only as far out as they are needed.

use fearless_simd::Simd;
use nalgebra::Vector3;

use super::lanes::{LANES, Vectors};
use crate::grid::centres::{Centre, Centres};

/// The parent atom's index among its neighbours.
pub(super) const PARENT: usize = 0;

/// The coordinate of an empty lane: too far to matter, yet finite to the fourth power.
const FAR_AWAY_BOHR: f64 = 1e30;

/// Eight neighbours.
pub(super) struct Octet {
    offsets_bohr: [[f64; LANES]; 3],
    least_distance_bohr: f64,
}

impl Octet {
    #[inline(always)]
    pub fn offsets<S: Simd>(&self, simd: S) -> Vectors<S> {
        let [x, y, z] = &self.offsets_bohr;
        Vectors::load(simd, [x, y, z])
    }
}

/// A centre as seen from the parent atom.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    pub offset_bohr: Vector3<f64>,
    pub distance_bohr: f64,
    /// The index in the molecule.
    pub atom: usize,
}

/// A list that starts with the parent atom itself. It only grows, so indices stay valid.
pub(super) struct Neighbours<'a> {
    centres: &'a Centres,
    parent: &'a Centre,
    searched_bohr: f64,
    pub list: Vec<Neighbour>,
    /// The same list, for SIMD.
    pub octets: Vec<Octet>,
}

impl<'a> Neighbours<'a> {
    pub fn new(centres: &'a Centres, parent: &'a Centre) -> Self {
        Self { centres, parent, searched_bohr: 0.0, list: Vec::new(), octets: Vec::new() }
    }

    /// Makes sure that every centre within this distance of the parent is listed.
    #[inline(always)]
    pub fn cover(&mut self, radius_bohr: f64) {
        if radius_bohr > self.searched_bohr {
            // Growing geometrically keeps the searches few.
            self.search(radius_bohr.max(1.5 * self.searched_bohr));
        }
    }

    /// How many octets have a centre within this distance of the parent.
    #[inline(always)]
    pub fn octets_within(&self, radius_bohr: f64) -> usize {
        self.octets.partition_point(|octet| octet.least_distance_bohr < radius_bohr)
    }

    fn search(&mut self, radius_bohr: f64) {
        let (known, origin) = (self.list.len(), self.parent.position_bohr);
        self.centres.visit_within(origin, radius_bohr, &mut |centre, distance_bohr| {
            if distance_bohr >= self.searched_bohr {
                let offset_bohr = centre.position_bohr - origin;
                self.list.push(Neighbour { offset_bohr, distance_bohr, atom: centre.atom });
            }
        });
        self.list[known..]
            .sort_unstable_by_key(|neighbour| (neighbour.distance_bohr.to_bits(), neighbour.atom));
        self.searched_bohr =
            if self.list.len() == self.centres.list.len() { f64::INFINITY } else { radius_bohr };

        self.octets.truncate(known / LANES);
        for eight in self.list.chunks(LANES).skip(known / LANES) {
            let coordinate = |axis: usize, lane| {
                eight.get(lane).map_or(FAR_AWAY_BOHR, |n: &Neighbour| n.offset_bohr[axis])
            };
            let offsets_bohr = [0, 1, 2].map(|axis| std::array::from_fn(|lane| coordinate(axis, lane)));
            self.octets.push(Octet { offsets_bohr, least_distance_bohr: eight[0].distance_bohr });
        }
    }
}
