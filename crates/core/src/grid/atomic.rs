//! The grid of a lone atom: radial shells, each with a Lebedev rule.

use std::f64::consts::PI;

use super::lebedev::{LebedevRule, Node};
use super::settings::check_counts;
use super::{GridError, GridSettings, Pruning, RadialRule};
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
        let (count, angular) = settings.size.counts(element);
        let full_rule = check_counts(count, angular)?;
        let shell = |index| {
            let (radius_bohr, width_bohr) = match settings.radial {
                RadialRule::MuraKnowles => mura_knowles(element, index, count),
            };
            let order = pruned_order(settings.pruning, full_rule.order, index, count);
            let nodes = LebedevRule::reaching_order(order).nodes();
            RadialShell { radius_bohr, volume_bohr3: 4.0 * PI * radius_bohr.powi(2) * width_bohr, nodes }
        };
        Ok(Self { shells: (0..count).map(shell).collect() })
    }

    pub fn point_count(&self) -> usize {
        self.shells.iter().map(|shell| shell.nodes.len()).sum()
    }
}

/// The radius and width of a shell, by the trapezoidal rule in `x`.
fn mura_knowles(element: Element, index: usize, count: usize) -> (f64, f64) {
    // Groups 1 and 2 have diffuse valence shells.
    let is_diffuse =
        matches!(element.atomic_number(), 3 | 4 | 11 | 12 | 19 | 20 | 37 | 38 | 55 | 56 | 87 | 88);
    let scale_bohr = if is_diffuse { 7.0 } else { 5.0 };
    let intervals = (count + 1) as f64;
    let x = (index + 1) as f64 / intervals;
    let cube = x * x * x;
    (-scale_bohr * (-cube).ln_1p(), 3.0 * scale_bohr * x * x / (1.0 - cube) / intervals)
}

/// The least angular order of a shell. The boundaries are GauXC's.
fn pruned_order(pruning: Pruning, full_order: usize, index: usize, count: usize) -> usize {
    match pruning {
        Pruning::Robust if index <= count / 4 => 7,
        Pruning::Robust if index <= count / 2 && full_order > 6 => full_order - 6,
        Pruning::Treutler if index <= count / 3 => 7,
        Pruning::Treutler if index <= count / 2 => 11,
        _ => full_order,
    }
}
