//! Molecular integration grids: a spherical grid on each atom, weighted by the atom's share of space.
//!
//! ```
//! use xc_integrate_core::element::Element;
//! use xc_integrate_core::grid::Grid;
//! use xc_integrate_core::molecule::{Atom, Molecule};
//!
//! let hydrogen = Element::from_symbol("H").unwrap();
//! let molecule = Molecule::new(vec![Atom::new(hydrogen, [0.0; 3]), Atom::new(hydrogen, [0.0, 0.0, 1.4])])?;
//! let grid = Grid::new(&molecule, &"fine".parse()?)?;
//!
//! let gaussian = |[x, y, z]: [f64; 3]| (-x * x - y * y - z * z).exp();
//! let integral: f64 = grid.points().map(|point| point.weight * gaussian(point.position_bohr)).sum();
//! assert!((integral - std::f64::consts::PI.powf(1.5)).abs() < 1e-5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic;
mod centres;
mod count;
mod error;
mod gradient;
mod layout;
mod lebedev;
mod names;
mod part;
mod partition;
mod pruning;
mod radial;
mod radii;
mod regions;
mod settings;
mod share;
mod size;

use rayon::prelude::*;

pub use self::error::{GridError, MAX_GRID_POINTS, MAX_RADIAL_SHELLS};
pub use self::gradient::weight_gradient;
pub use self::part::{Part, modelled_imbalance};
pub use self::pruning::Pruning;
pub use self::radial::RadialRule;
pub use self::settings::{GridSettings, Partition, PartitionScheme, SizeAdjustment};
pub use self::share::apply_partition;
pub use self::size::GridSize;

use self::layout::Layout;
use crate::basis::Basis;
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

/// Points and weights that integrate over all space, or over one part of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    regions: Vec<Vec<GridPoint>>,
    whole_size: usize,
}

impl Grid {
    /// Builds the grid on the current rayon pool. No bit of it depends on the number of threads.
    ///
    /// A point is left out if its atom's share of it is below 1e-15. A ghost has the points of its element,
    /// unless it is within 0.15 bohr of a nucleus or of an earlier ghost with points, whose grid serves both.
    pub fn new(molecule: &Molecule, settings: &GridSettings) -> Result<Self, GridError> {
        let layout = Layout::new(molecule, settings)?;
        Ok(Self::weigh(&layout, (0..layout.regions.count()).collect()))
    }

    /// Builds only the regions of one part. Together the parts have each region of the whole grid once,
    /// the same to the bit. The molecule's basis tells what a region will cost, so that the parts cost alike.
    pub fn part(
        molecule: &Molecule,
        settings: &GridSettings,
        basis: &Basis,
        part: Part,
    ) -> Result<Self, GridError> {
        let layout = Layout::new(molecule, settings)?;
        Ok(Self::weigh(&layout, part.regions(&layout, molecule, basis)?))
    }

    fn weigh(layout: &Layout, regions: Vec<usize>) -> Self {
        Self {
            regions: regions.into_par_iter().with_max_len(1).map(|region| layout.weigh(region)).collect(),
            whole_size: (0..layout.regions.count()).map(|region| layout.candidate_count(region)).sum(),
        }
    }

    /// The points of each region: a box in space with some tens of thousands of them.
    pub fn regions(&self) -> &[Vec<GridPoint>] {
        &self.regions
    }

    /// The points, region by region.
    pub fn points(&self) -> impl Iterator<Item = &GridPoint> {
        self.regions.iter().flatten()
    }

    /// The points in one list.
    pub fn into_points(self) -> Vec<GridPoint> {
        self.regions.concat()
    }

    /// A close bound on the number of points in all the parts together. Every part has the same figure.
    pub fn whole_size(&self) -> usize {
        self.whole_size
    }
}
