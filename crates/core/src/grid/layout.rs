//! Which points a grid may have, and in which region each lies. This much every part of a grid works out alike.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::atomic::AtomicGrid;
use super::partition::{Ray, Tiling};
use super::regions::{Regions, SAMPLE_STRIDE};
use super::{GridError, GridPoint, GridSettings};
use crate::element::Element;
use crate::molecule::Molecule;
use crate::space::{LEAF_POINTS, compact_order};

/// A grid without its weights.
pub(super) struct Layout<'a> {
    molecule: &'a Molecule,
    tiling: Tiling,
    atomic_grids: BTreeMap<Element, AtomicGrid>,
    pub regions: Regions,
    /// For each region, the pieces of rays in it.
    rays: Vec<Vec<Ray>>,
}

impl<'a> Layout<'a> {
    pub fn new(molecule: &'a Molecule, settings: &GridSettings) -> Result<Self, GridError> {
        let atomic_grids = atomic_grids(molecule, settings)?;
        let tiling = Tiling::new(molecule, &settings.partition)?;
        let mut layout =
            Self { molecule, tiling, atomic_grids, regions: Regions::new(Vec::new()), rays: Vec::new() };
        let centres = layout.tiling.centres.list.par_iter();
        let rays: Vec<Vec<Ray>> =
            centres.map(|centre| layout.tiling.rays(centre, layout.atom(centre.atom).1)).collect();
        layout.regions = Regions::new(rays.par_iter().flat_map_iter(|rays| layout.sample(rays)).collect());
        let pieces: Vec<_> = rays.par_iter().map(|rays| layout.cut(rays)).collect();
        layout.rays.resize(layout.regions.count(), Vec::new());
        for (region, piece) in pieces.into_iter().flatten() {
            layout.rays[region].push(piece);
        }
        Ok(layout)
    }

    /// The most points that a region can have.
    pub fn candidate_count(&self, region: usize) -> usize {
        self.rays[region].iter().map(|ray| ray.shells.len()).sum()
    }

    /// The points of a region in which their atoms have a share, with their weights.
    pub fn weigh(&self, region: usize) -> Vec<GridPoint> {
        let mut points = Vec::with_capacity(self.candidate_count(region));
        let mut shared = Vec::with_capacity(points.capacity());
        for rays in self.rays[region].chunk_by(|first, second| first.atom == second.atom) {
            let (centre_bohr, grid) = self.atom(rays[0].atom as usize);
            for ray in rays {
                for shell in ray.shells.clone() {
                    let list = if shell < ray.first_shared { &mut points } else { &mut shared };
                    list.push(ray.point(centre_bohr, grid, shell));
                }
            }
        }
        let order = compact_order(&shared, |point| point.position_bohr, LEAF_POINTS);
        for (&index, share) in order.iter().zip(self.tiling.shares(&shared, &order)) {
            let point = shared[index as usize];
            if share > 0.0 {
                points.push(GridPoint { weight: share * point.weight, ..point });
            }
        }
        points
    }

    fn atom(&self, atom: usize) -> ([f64; 3], &AtomicGrid) {
        let atom = &self.molecule.atoms()[atom];
        (atom.position_bohr, &self.atomic_grids[&atom.element])
    }

    /// Some of the points on one atom's rays.
    fn sample(&self, rays: &[Ray]) -> Vec<[f64; 3]> {
        let Some(atom) = rays.first().map(|ray| ray.atom as usize) else { return Vec::new() };
        let (centre_bohr, grid) = self.atom(atom);
        let (mut sample, mut skip) = (Vec::new(), atom % SAMPLE_STRIDE);
        for ray in rays {
            while skip < ray.shells.len() {
                sample.push(ray.point(centre_bohr, grid, ray.shells.start + skip as u16).position_bohr);
                skip += SAMPLE_STRIDE;
            }
            skip -= ray.shells.len();
        }
        sample
    }

    /// Cuts one atom's rays where they pass from region to region.
    fn cut(&self, rays: &[Ray]) -> Vec<(usize, Ray)> {
        let Some(first) = rays.first() else { return Vec::new() };
        let (centre_bohr, AtomicGrid { shells }) = self.atom(first.atom as usize);
        let mut pieces = Vec::new();
        for ray in rays {
            let mut start = ray.shells.start;
            while start < ray.shells.end {
                let shell = &shells[usize::from(start)];
                let direction = shell.nodes[usize::from(ray.node)].direction;
                let (region, exit_bohr) = self.regions.follow(centre_bohr, direction, shell.radius_bohr);
                let further = &shells[usize::from(start + 1)..usize::from(ray.shells.end)];
                let end = start + 1 + further.partition_point(|shell| shell.radius_bohr < exit_bohr) as u16;
                pieces.push((region, Ray { shells: start..end, ..*ray }));
                start = end;
            }
        }
        pieces
    }
}

/// The grid of each element, unless the molecule would have too many points.
fn atomic_grids(
    molecule: &Molecule,
    settings: &GridSettings,
) -> Result<BTreeMap<Element, AtomicGrid>, GridError> {
    settings.most_points(molecule)?;
    let elements: BTreeSet<Element> = molecule.atoms().iter().map(|atom| atom.element).collect();
    elements.into_iter().map(|element| Ok((element, AtomicGrid::new(element, settings)?))).collect()
}
