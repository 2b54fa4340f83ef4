//! The search for the atoms near a place.

use nalgebra::Vector3;

use super::widest_axis;

/// An implicit k-d tree: the middle node of each range splits it.
pub(crate) struct Tree {
    nodes: Vec<Node>,
}

struct Node {
    index: usize,
    position_bohr: Vector3<f64>,
    axis: usize,
}

impl Tree {
    /// Takes places, each with the index that a search reports.
    pub fn new(places: impl Iterator<Item = (usize, [f64; 3])>) -> Self {
        let node = |(index, place): (usize, [f64; 3])| Node { index, position_bohr: place.into(), axis: 0 };
        let mut nodes: Vec<Node> = places.map(node).collect();
        arrange(&mut nodes);
        Self { nodes }
    }

    /// Calls `visit` with the index and distance of all that is less than a radius from a place.
    pub fn visit_within(&self, place: Vector3<f64>, radius_bohr: f64, mut visit: impl FnMut(usize, f64)) {
        search(&self.nodes, place, radius_bohr, &mut visit);
    }
}

fn arrange(nodes: &mut [Node]) {
    if nodes.len() > 1 {
        let axis = widest_axis(nodes, |node| node.position_bohr.into());
        let along_axis = |a: &Node, b: &Node| a.position_bohr[axis].total_cmp(&b.position_bohr[axis]);
        let (low, middle, high) = nodes.select_nth_unstable_by(nodes.len() / 2, along_axis);
        middle.axis = axis;
        arrange(low);
        arrange(high);
    }
}

fn search(nodes: &[Node], place: Vector3<f64>, radius_bohr: f64, visit: &mut impl FnMut(usize, f64)) {
    let (low, [middle, high @ ..]) = nodes.split_at(nodes.len() / 2) else { return };
    let offset_bohr = place - middle.position_bohr;
    let distance_bohr = offset_bohr.norm();
    if distance_bohr < radius_bohr {
        visit(middle.index, distance_bohr);
    }
    if offset_bohr[middle.axis] < radius_bohr {
        search(low, place, radius_bohr, visit);
    }
    if offset_bohr[middle.axis] > -radius_bohr {
        search(high, place, radius_bohr, visit);
    }
}
