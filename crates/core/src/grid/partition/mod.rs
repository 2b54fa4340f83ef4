//! Each atom's share of its own points: its cell function over the sum of all cell functions.
//!
//! [`rays`] settles the points that an atom has to itself or has lost. The rest go in blocks to [`cells`].
//! [`derivatives`] follows the same cells to find how the shares change as atoms move.

mod block;
mod cells;
mod derivatives;
mod lanes;
mod neighbours;
mod rays;
mod step;
mod walls;

use fearless_simd::{Level, Simd, dispatch};

pub(super) use self::derivatives::{SharedPoint, share_gradient};

use self::block::{BLOCK_POINTS, Block};
use self::cells::Cells;
use self::lanes::LANES;
use self::neighbours::Neighbours;
use self::rays::SharedStretch;
use self::step::{Becke, Ssf, Step};
use super::PartitionScheme;
use super::atomic::AtomicGrid;
use super::centres::{Centre, Centres};
use super::lebedev::PATCH_NODES;

/// A point is dropped if its atom's share is smaller. The limit is on the share and not on the weight, because
/// weights near a heavy nucleus are tiny, yet count.
const LEAST_SHARE: f64 = 1e-18;

/// A point of an atomic grid, and the fraction of it that belongs to the atom.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Share {
    pub fraction: f64,
    pub shell: u16,
    pub node: u16,
}

/// The points of one atom in which it has a share.
pub(super) fn shares(
    partition: PartitionScheme,
    centres: &Centres,
    parent: &Centre,
    grid: &AtomicGrid,
) -> Vec<Share> {
    let neighbours = Neighbours::new(centres, parent);
    match partition {
        PartitionScheme::Ssf => dispatch!(Level::new(), simd => weigh::<_, Ssf>(simd, neighbours, grid)),
        PartitionScheme::Becke => dispatch!(Level::new(), simd => weigh::<_, Becke>(simd, neighbours, grid)),
    }
}

#[inline(always)]
fn weigh<S: Simd, W: Step>(simd: S, neighbours: Neighbours, grid: &AtomicGrid) -> Vec<Share> {
    let mut cells = Cells::<S, W>::new(neighbours);
    let mut shares = Vec::with_capacity(grid.point_count());
    let (mut shared, mut offsets_bohr) = (Vec::new(), Vec::new());
    let mut first_shell = 0;
    for shells in grid.shells.chunk_by(|inner, outer| inner.nodes.len() == outer.nodes.len()) {
        let length_bohr = shells[shells.len() - 1].radius_bohr;
        for (patch, rays) in shells[0].nodes.chunks(PATCH_NODES).enumerate() {
            let stretch = SharedStretch::new::<S, W>(simd, &mut cells.walls.neighbours, rays, length_bohr);
            shared.clear();
            offsets_bohr.clear();
            for (shell, radius_bohr) in (first_shell..).zip(shells.iter().map(|shell| shell.radius_bohr)) {
                for (lane, ray) in rays.iter().enumerate() {
                    let whole = Share { fraction: 1.0, shell, node: (patch * PATCH_NODES + lane) as u16 };
                    if radius_bohr <= stretch.start_bohr[lane] {
                        shares.push(whole);
                    } else if radius_bohr < stretch.end_bohr[lane] {
                        shared.push(whole);
                        offsets_bohr.push(ray.direction.map(|coordinate| radius_bohr * coordinate));
                    }
                }
            }
            for (points, offsets_bohr) in shared.chunks(BLOCK_POINTS).zip(offsets_bohr.chunks(BLOCK_POINTS)) {
                let fractions = cells.parent_shares(&Block::new(simd, offsets_bohr), &mut ());
                for (index, &point) in points.iter().enumerate() {
                    let fraction = fractions[index / LANES][index % LANES];
                    if fraction >= LEAST_SHARE {
                        shares.push(Share { fraction, ..point });
                    }
                }
            }
        }
        first_shell += shells.len() as u16;
    }
    shares
}
