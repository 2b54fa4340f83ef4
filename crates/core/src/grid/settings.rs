//! The choices that define a grid.

use std::collections::BTreeMap;

use super::{GridSize, Pruning, RadialRule};
use crate::element::Element;

/// Everything that decides a molecule's grid. The default is ultrafine, Mura-Knowles, robust and SSF.
///
/// A preset's name, such as `"pyscf-3"`, parses into all of these.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GridSettings {
    /// How many radial shells an atom has, and how many points an unpruned shell has.
    pub size: GridSize,
    /// The elements that have another size. Their ghosts have it too.
    pub element_sizes: BTreeMap<Element, GridSize>,
    /// Where the shells lie.
    pub radial: RadialRule,
    /// Which shells near the nucleus get fewer points.
    pub pruning: Pruning,
    /// How the atoms share out space.
    pub partition: Partition,
}

/// A division of space into fuzzy atomic cells: all that weight derivatives need to know of a grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partition {
    /// The form of the wall between two cells.
    pub scheme: PartitionScheme,
    /// How the wall moves towards the smaller atom.
    pub adjustment: SizeAdjustment,
}

/// The form of the wall between two cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PartitionScheme {
    /// Stratmann, Scuseria and Frisch, Chem. Phys. Lett. 257, 213 (1996).
    #[default]
    Ssf,
    /// Becke, J. Chem. Phys. 88, 2547 (1988). Its cells never end, so its cost is quadratic in the atoms.
    Becke,
    /// Becke's, with the distance between two atoms capped smoothly at 5 bohr.
    /// Laqua, Kussmann and Ochsenfeld, J. Chem. Phys. 149, 204111 (2018).
    Lko,
}

/// A shift of each wall towards the smaller of its two atoms, by the appendix of Becke's paper.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SizeAdjustment {
    /// Walls lie midway.
    #[default]
    None,
    /// By the ratio of Bragg radii.
    Becke,
    /// By the square root of that ratio. Treutler and Ahlrichs, J. Chem. Phys. 102, 346 (1995).
    Treutler,
    /// By the ratio of these radii, one for each atom, in any unit. For Treutler's form, give their square roots.
    Radii(Vec<f64>),
}

impl GridSettings {
    /// A size with the settings that belong to it: PySCF's or SG-1's for theirs, else the defaults.
    pub fn preset(size: GridSize) -> Self {
        let (radial, pruning, adjustment) = match size {
            GridSize::Pyscf(_) => (RadialRule::TreutlerAhlrichs, Pruning::Nwchem, SizeAdjustment::Treutler),
            GridSize::Sg1 => (RadialRule::EulerMaclaurin, Pruning::Sg1, SizeAdjustment::None),
            _ => return Self { size, ..Self::default() },
        };
        let partition = Partition { scheme: PartitionScheme::Becke, adjustment };
        Self { size, element_sizes: BTreeMap::new(), radial, pruning, partition }
    }
}
