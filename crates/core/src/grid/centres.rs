//! The atoms that own a cell of the partition, and the search for those near a place.

use nalgebra::Vector3;

use crate::molecule::Molecule;

/// A ghost closer than this to another centre is served by that centre's grid. A wall between the two would
/// run through shells that pruning has left with 26 points, and misplace up to 1e-3 of a core electron.
const LEAST_GHOST_DISTANCE_BOHR: f64 = 0.15;

/// An atom with a grid and a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Centre {
    /// The index in the molecule.
    pub atom: usize,
    pub position_bohr: Vector3<f64>,
}

/// Centres that all lie apart, so that the distance between any two can be divided by.
pub(crate) struct Centres {
    /// In the molecule's order.
    pub list: Vec<Centre>,
    /// An implicit k-d tree: the middle element of each range splits it, along x, y and z in turn.
    tree: Vec<Centre>,
}

impl Centres {
    /// Every atom but the ghosts that lie on a nucleus or on an earlier ghost.
    pub fn of(molecule: &Molecule) -> Self {
        let atoms = molecule.atoms();
        let centre = |atom: usize| Centre { atom, position_bohr: atoms[atom].position_bohr.into() };
        let all = Self::new((0..atoms.len()).map(centre).collect());
        let (ghosts, nuclei): (Vec<&Centre>, Vec<&Centre>) =
            all.list.iter().partition(|c| atoms[c.atom].is_ghost);
        let mut is_covered = vec![false; atoms.len()];
        for centre in nuclei.into_iter().chain(ghosts) {
            if !is_covered[centre.atom] {
                all.visit_within(centre.position_bohr, LEAST_GHOST_DISTANCE_BOHR, &mut |other, _| {
                    is_covered[other.atom] |= other.atom != centre.atom && atoms[other.atom].is_ghost;
                });
            }
        }
        Self::new(all.list.into_iter().filter(|centre| !is_covered[centre.atom]).collect())
    }

    pub fn new(list: Vec<Centre>) -> Self {
        let mut tree = list.clone();
        arrange(&mut tree, 0);
        Self { list, tree }
    }

    /// Calls `visit` with each centre that is less than a radius from a place, and with its distance.
    pub fn visit_within(&self, place: Vector3<f64>, radius_bohr: f64, visit: &mut impl FnMut(&Centre, f64)) {
        search(&self.tree, 0, place, radius_bohr, visit);
    }
}

fn arrange(tree: &mut [Centre], axis: usize) {
    if tree.len() > 1 {
        let along_axis = |a: &Centre, b: &Centre| a.position_bohr[axis].total_cmp(&b.position_bohr[axis]);
        let (low, _, high) = tree.select_nth_unstable_by(tree.len() / 2, along_axis);
        arrange(low, (axis + 1) % 3);
        arrange(high, (axis + 1) % 3);
    }
}

fn search(
    tree: &[Centre],
    axis: usize,
    place: Vector3<f64>,
    radius: f64,
    visit: &mut impl FnMut(&Centre, f64),
) {
    let (low, [middle, high @ ..]) = tree.split_at(tree.len() / 2) else { return };
    let offset = place - middle.position_bohr;
    let distance = offset.norm();
    if distance < radius {
        visit(middle, distance);
    }
    if offset[axis] < radius {
        search(low, (axis + 1) % 3, place, radius, visit);
    }
    if offset[axis] > -radius {
        search(high, (axis + 1) % 3, place, radius, visit);
    }
}
