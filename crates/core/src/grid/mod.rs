//! Molecular integration grids: a spherical grid on each atom, weighted by the atom's share of space.
//!
//! ```
//! use xc_integrate_core::element::Element;
//! use xc_integrate_core::grid::{Grid, GridSettings};
//! use xc_integrate_core::molecule::{Atom, Molecule};
//!
//! let hydrogen = Element::from_symbol("H").unwrap();
//! let molecule = Molecule::new(vec![Atom::new(hydrogen, [0.0; 3]), Atom::new(hydrogen, [0.0, 0.0, 1.4])])?;
//! let grid = Grid::new(&molecule, &GridSettings { size: "fine".parse()?, ..GridSettings::default() })?;
//!
//! let gaussian = |[x, y, z]: [f64; 3]| (-x * x - y * y - z * z).exp();
//! let integral: f64 = grid.points().iter().map(|point| point.weight * gaussian(point.position_bohr)).sum();
//! assert!((integral - std::f64::consts::PI.powf(1.5)).abs() < 1e-5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic;
pub(crate) mod centres;
mod count;
mod error;
mod gradient;
mod lebedev;
mod partition;
mod settings;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rayon::prelude::*;

pub use self::error::{GridError, MAX_GRID_POINTS, MAX_RADIAL_SHELLS};
pub use self::gradient::weight_gradient;
pub use self::settings::{
    GridSettings, GridSize, Partition, PartitionScheme, Pruning, RadialRule, SizeAdjustment,
};

use self::atomic::AtomicGrid;
use self::centres::{Centre, Centres};
use self::partition::Share;
use crate::element::Element;
use crate::molecule::Molecule;

/// A point of a molecular grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridPoint {
    /// Cartesian coordinates.
    pub position_bohr: [f64; 3],
    /// The quadrature weight in bohr³. It is negative at some points of the 74, 230 and 266-point rules.
    pub weight: f64,
    /// The weight that the point would have if its atom were alone.
    pub unpartitioned_weight: f64,
    /// The index of the atom that the point belongs to, and moves with.
    pub atom: u32,
}

/// Points and weights that integrate over all space.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    points: Vec<GridPoint>,
}

impl Grid {
    /// Builds the grid on the current rayon pool. No bit of it depends on the number of threads.
    ///
    /// A point is left out if its atom's share of it is below 1e-18. A ghost has the points of its element,
    /// unless it is within 0.15 bohr of a nucleus or of an earlier ghost with points, whose grid serves both.
    pub fn new(molecule: &Molecule, settings: &GridSettings) -> Result<Self, GridError> {
        let atomic_grids = atomic_grids(molecule, settings)?;
        let centres = Centres::of(molecule);
        let weigh = |centre| {
            let &Centre { atom, .. } = centre;
            let grid = &atomic_grids[&molecule.atoms()[atom].element];
            WeighedAtom {
                centre,
                grid,
                shares: partition::shares(settings.partition.scheme, &centres, centre, grid),
            }
        };
        let atoms: Vec<_> = centres.list.par_iter().with_max_len(1).map(weigh).collect();
        Ok(Self { points: join(&atoms) })
    }

    /// The points, atom by atom.
    pub fn points(&self) -> &[GridPoint] {
        &self.points
    }

    /// The points, without a copy.
    pub fn into_points(self) -> Vec<GridPoint> {
        self.points
    }
}

/// The grid of each element, unless the molecule would have too many points.
fn atomic_grids(
    molecule: &Molecule,
    settings: &GridSettings,
) -> Result<BTreeMap<Element, AtomicGrid>, GridError> {
    let mut grids = BTreeMap::new();
    let mut point_count = 0;
    for atom in molecule.atoms() {
        let grid = match grids.entry(atom.element) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(AtomicGrid::new(atom.element, settings)?),
        };
        point_count += grid.point_count() as u64;
    }
    if point_count > MAX_GRID_POINTS {
        return Err(GridError::TooManyPoints { found: point_count });
    }
    Ok(grids)
}

/// One atom's points, in a compact form that lasts until the total is known.
struct WeighedAtom<'a> {
    centre: &'a Centre,
    grid: &'a AtomicGrid,
    shares: Vec<Share>,
}

impl WeighedAtom<'_> {
    fn point(&self, index: usize) -> GridPoint {
        let share = self.shares[index];
        let shell = &self.grid.shells[usize::from(share.shell)];
        let node = &shell.nodes[usize::from(share.node)];
        let coordinate =
            |axis: usize| self.centre.position_bohr[axis] + shell.radius_bohr * node.direction[axis];
        let unpartitioned_weight = shell.volume_bohr3 * node.weight;
        GridPoint {
            position_bohr: [coordinate(0), coordinate(1), coordinate(2)],
            weight: share.fraction * unpartitioned_weight,
            unpartitioned_weight,
            atom: self.centre.atom as u32,
        }
    }
}

/// Writes each point once, in parallel: touching fresh memory costs about as much as the weights do.
fn join(atoms: &[WeighedAtom]) -> Vec<GridPoint> {
    let mut starts = vec![0];
    for (index, atom) in atoms.iter().enumerate() {
        starts.push(starts[index] + atom.shares.len());
    }
    let point = |current: &mut usize, index: usize| {
        if !(starts[*current]..starts[*current + 1]).contains(&index) {
            *current = starts.partition_point(|&start| start <= index) - 1;
        }
        atoms[*current].point(index - starts[*current])
    };
    (0..starts[atoms.len()]).into_par_iter().map_with(0, point).collect()
}
