//! The size of a grid, known before it is built.

use std::collections::BTreeMap;

use super::atomic::AtomicGrid;
use super::{GridError, GridSettings, MAX_GRID_POINTS};
use crate::molecule::Molecule;

impl GridSettings {
    /// The points of all the atoms' grids, unless they are past the limit. Those of no weight are later dropped.
    pub fn most_points(&self, molecule: &Molecule) -> Result<usize, GridError> {
        let mut atoms_by_element = BTreeMap::new();
        molecule.atoms().iter().for_each(|atom| *atoms_by_element.entry(atom.element).or_insert(0) += 1);
        let points =
            |(element, atoms): (_, u64)| Ok(atoms * AtomicGrid::new(element, self)?.point_count() as u64);
        let found = atoms_by_element.into_iter().map(points).sum::<Result<u64, GridError>>()?;
        if found > MAX_GRID_POINTS { Err(GridError::TooManyPoints { found }) } else { Ok(found as usize) }
    }
}
