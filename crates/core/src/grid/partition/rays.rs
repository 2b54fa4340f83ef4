//! Where, along a ray from its nucleus, an atom has all of space and where it has none.
//!
//! Along a ray at cosine `c` to neighbour B, `μ` only grows, and reaches `m` at `1/r = 2 (c − m)/(R (1 − m²))`.
//! Below the first radius at which some `μ` reaches `−CUTOFF` no other cell has begun. Beyond the first at which
//! some `μ` reaches `CUTOFF` the atom's own has ended. That settles about half of all points.

use fearless_simd::{f64x8, prelude::*};

use super::lanes::{LANES, Vectors};
use super::neighbours::Neighbours;
use super::step::Step;
use crate::grid::lebedev::{Node, PATCH_NODES};

const _: () = assert!(PATCH_NODES <= LANES, "a patch of rays must fit in one vector");

/// The stretch of each ray in a patch where the atom may share space with others.
pub(super) struct SharedStretch {
    pub start_bohr: [f64; LANES],
    pub end_bohr: [f64; LANES],
}

impl SharedStretch {
    /// For up to eight rays, which are followed as far as `length_bohr`.
    #[inline(always)]
    pub fn new<S: Simd, W: Step>(
        simd: S,
        neighbours: &mut Neighbours,
        rays: &[Node],
        length_bohr: f64,
    ) -> Self {
        let mut coordinates = [[0.0; LANES]; 3];
        for (lane, ray) in rays.iter().enumerate() {
            [coordinates[0][lane], coordinates[1][lane], coordinates[2][lane]] = ray.direction;
        }
        let directions = Vectors::load(simd, [&coordinates[0], &coordinates[1], &coordinates[2]]);

        // Centres beyond this end no ray. The first guess at the start allows for them.
        let horizon_bohr = 2.0 * length_bohr / (1.0 + W::CUTOFF);
        let mut inverse_start = f64x8::splat(simd, 2.0 / ((1.0 - W::CUTOFF) * horizon_bohr));
        let mut inverse_end = f64x8::splat(simd, 0.5 / length_bohr);
        neighbours.cover(horizon_bohr);
        for neighbour in neighbours.list[1..].iter().take_while(|other| other.distance_bohr < horizon_bohr) {
            let inverse_distance = 1.0 / neighbour.distance_bohr;
            let cosine = directions.dot(neighbour.offset_bohr) * inverse_distance;
            let scale = inverse_distance * (2.0 / (1.0 - W::CUTOFF * W::CUTOFF));
            inverse_start = inverse_start.max((cosine + W::CUTOFF) * scale);
            inverse_end = inverse_end.max((cosine - W::CUTOFF) * scale);
        }
        Self { start_bohr: inverse_start.recip().to_array(), end_bohr: inverse_end.recip().to_array() }
    }
}
