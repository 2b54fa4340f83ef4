//! Three counts of the electrons, whose differences show a coarse grid or a misread density.

use xc_integrate::Overlap;

use super::entries::Entry;
use super::problem::{Problem, Spin};

/// The share of the electrons that a grid may miss without remark.
const GRID_TOLERANCE: f64 = 1e-4;

/// How far from a whole number the electrons of a file with few digits can be.
const ROUNDING_TOLERANCE: f64 = 0.01;

/// A net charge above this share of the nuclear charge, and above 1, is rare in chemistry.
const LARGEST_USUAL_CHARGE_SHARE: f64 = 0.3;

pub struct Balance {
    /// The integral of the density.
    pub on_grid: f64,
    /// Tr(PS), from analytic overlaps.
    pub trace: f64,
    pub nuclear_charge: f64,
    spin: Spin,
}

impl Balance {
    pub fn new(entry: &Entry, problem: &Problem, on_grid: f64) -> Self {
        let overlap = Overlap::new(entry.molecule(), entry.basis());
        let trace = problem.parts_of_total().map(|matrix| overlap.trace_with(matrix)).sum();
        Self {
            on_grid,
            trace,
            nuclear_charge: entry.nuclear_charges().iter().sum(),
            spin: problem.facts.spin,
        }
    }

    pub fn net_charge(&self) -> f64 {
        self.nuclear_charge - self.trace
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let missed = (self.on_grid - self.trace).abs();
        if missed > GRID_TOLERANCE * self.trace.abs().max(1.0) {
            warnings
                .push(format!("the grid's count is off by {missed:.1e} electrons; choose a finer --grid"));
        }
        if (self.trace - self.trace.round()).abs() > ROUNDING_TOLERANCE {
            warnings.push("Tr(PS) is no whole number; is the density for this geometry and basis, and in PySCF's order?".into());
        } else if self.net_charge().abs().round()
            > (LARGEST_USUAL_CHARGE_SHARE * self.nuclear_charge).max(1.0)
        {
            warnings.push(
                "the net charge is large; does the density hold both spins, and is a core potential missing?"
                    .into(),
            );
        } else if self.spin == Spin::Restricted && self.trace.round() % 2.0 == 1.0 {
            warnings.push(
                "the electrons are odd, but an (n, n) density has no spin; give alpha and beta as (2, n, n)"
                    .into(),
            );
        }
        warnings
    }
}
