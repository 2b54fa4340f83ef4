//! Where, along a ray from its nucleus, an atom has all of space and where it has none.
//!
//! Along a ray at cosine `c` to a neighbour B at distance R, `r_A − r_B` only grows, and reaches L at
//! `1/r = 2 (R c − L)/(R² − L²)`. Before the ray enters the first wall no other cell has begun, and after it has
//! passed through one the atom's own has ended. For SSF that settles about half of all points.

use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};
use nalgebra::Vector3;

use super::lanes::{LANES, Vectors};
use super::{LEAST_SHARE, Tiling};
use crate::grid::GridPoint;
use crate::grid::atomic::AtomicGrid;
use crate::grid::centres::Centre;
use crate::grid::lebedev::Node;

/// Farther neighbours would settle few more points.
const HORIZON_BOHR: f64 = 14.0;

/// The points of one atom in one direction, on consecutive shells that have the same angular rule.
#[derive(Clone)]
pub(in crate::grid) struct Ray {
    pub atom: u32,
    pub node: u16,
    pub shells: Range<u16>,
    /// Before this shell, the atom's share is 1.
    pub first_shared: u16,
}

impl Ray {
    /// A point with all of its weight.
    #[inline]
    pub fn point(&self, centre_bohr: [f64; 3], grid: &AtomicGrid, shell: u16) -> GridPoint {
        let shell = &grid.shells[usize::from(shell)];
        let node = &shell.nodes[usize::from(self.node)];
        let coordinate = |axis: usize| centre_bohr[axis] + shell.radius_bohr * node.direction[axis];
        let weight = shell.volume_bohr3 * node.weight;
        let position_bohr = [coordinate(0), coordinate(1), coordinate(2)];
        GridPoint { position_bohr, weight, unpartitioned_weight: weight, atom: self.atom }
    }
}

/// A neighbour's wall, as the terms of `1/r = direction·pull ± lead` for entering and leaving it.
struct Crossing {
    pull: Vector3<f64>,
    lead: f64,
}

/// Every ray of an atom, as far as its cell may reach.
#[inline(always)]
pub(super) fn trace<S: Simd>(simd: S, tiling: &Tiling, centre: &Centre, grid: &AtomicGrid) -> Vec<Ray> {
    // A size of 0 allows for the largest adjustment, whichever of the two atoms is the smaller.
    let clearance = tiling.step.clearance(0.0, 0.01 * LEAST_SHARE);
    let mut crossings = Vec::new();
    tiling.centres.tree.visit_within(centre.position_bohr, HORIZON_BOHR, |other, distance_bohr| {
        let lead_bohr = clearance.lead_bohr(distance_bohr);
        let scale = 2.0 / (distance_bohr.powi(2) - lead_bohr.powi(2));
        let pull = (tiling.centres.list[other].position_bohr - centre.position_bohr) * scale;
        crossings.extend((distance_bohr > 0.0).then_some(Crossing { pull, lead: lead_bohr * scale }));
    });
    let latest_start_bohr = 0.5 * (HORIZON_BOHR - clearance.lead_bohr(HORIZON_BOHR));

    let (mut rays, mut first) = (Vec::new(), 0);
    for shells in grid.shells.chunk_by(|inner, outer| inner.nodes.len() == outer.nodes.len()) {
        let first_beyond = |radius_bohr: f64| {
            first + shells.partition_point(|shell| shell.radius_bohr <= radius_bohr) as u16
        };
        for (octet, nodes) in shells[0].nodes.chunks(LANES).enumerate() {
            let (starts_bohr, ends_bohr) = shared_stretches(simd, &crossings, nodes);
            rays.extend((0..nodes.len()).map(|lane| Ray {
                atom: centre.atom as u32,
                node: (octet * LANES + lane) as u16,
                shells: first..first_beyond(ends_bohr[lane]),
                first_shared: first_beyond(starts_bohr[lane].min(latest_start_bohr)),
            }));
        }
        first += shells.len() as u16;
    }
    rays
}

/// For up to eight directions, the radii at which the first wall begins and the first wall ends.
#[inline(always)]
fn shared_stretches<S: Simd>(
    simd: S,
    crossings: &[Crossing],
    nodes: &[Node],
) -> ([f64; LANES], [f64; LANES]) {
    let mut directions = Vectors::splat(simd, Vector3::zeros());
    for (lane, node) in nodes.iter().enumerate() {
        for axis in 0..3 {
            directions.0[axis][lane] = node.direction[axis];
        }
    }
    let mut inverse_start = f64x8::splat(simd, 1e-100);
    let mut inverse_end = inverse_start;
    for crossing in crossings {
        let approach = directions.dot(crossing.pull);
        inverse_start = inverse_start.max(approach + crossing.lead);
        inverse_end = inverse_end.max(approach - crossing.lead);
    }
    (inverse_start.recip().to_array(), inverse_end.recip().to_array())
}
