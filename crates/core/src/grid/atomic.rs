//! The grid of a lone atom: radial shells, each with a Lebedev rule.

use super::lebedev::Node;
use super::pruning::ShellPlace;
use super::{GridError, GridSettings};
use crate::element::Element;

/// A sphere of points about a nucleus.
#[derive(Clone, Copy, Debug)]
pub(super) struct RadialShell {
    pub radius_bohr: f64,
    /// The radial weight, with its `4π r²`.
    pub volume_bohr3: f64,
    pub nodes: &'static [Node],
}

/// The shells of one element, from the nucleus outwards.
#[derive(Debug)]
pub(super) struct AtomicGrid {
    pub shells: Vec<RadialShell>,
}

impl AtomicGrid {
    pub fn new(element: Element, settings: &GridSettings) -> Result<Self, GridError> {
        let size = settings.element_sizes.get(&element).unwrap_or(&settings.size);
        let (count, full_rule) = size.shells_and_rule(element)?;
        let shell = |(index, (radius_bohr, volume_bohr3))| {
            let rule = settings.pruning.rule(full_rule, &ShellPlace { element, index, count, radius_bohr });
            RadialShell { radius_bohr, volume_bohr3, nodes: rule.nodes() }
        };
        Ok(Self { shells: settings.radial.shells(element, count).enumerate().map(shell).collect() })
    }

    pub fn point_count(&self) -> usize {
        self.shells.iter().map(|shell| shell.nodes.len()).sum()
    }
}
