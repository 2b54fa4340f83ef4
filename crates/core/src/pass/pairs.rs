//! The double sum of VV10: Vydrov and Van Voorhis, J. Chem. Phys. 133, 244103 (2010), eqs. 2 to 4.
//!
//! Two sites at distance R interact through `Φ = 1 / (g g' (g + g'))`, with `g = ω R² + κ`.

use std::ops::Range;

use super::Progress;

/// A grid point, as the pair sum sees it.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Cartesian coordinates.
    pub position_bohr: [f64; 3],
    /// ω, which is positive.
    pub frequency: f64,
    /// κ, which is positive.
    pub kappa: f64,
    /// The point's weight times its density.
    pub electrons: f64,
}

/// Sums over all sites, for some of them.
#[derive(Clone, Debug)]
pub struct Pairs<'a> {
    /// The sites. Neighbours in the list are close in space.
    pub sites: &'a [Site],
    /// Those that get sums.
    pub targets: Range<usize>,
    /// Whether [`PairSums::by_position`] is wanted. If not, it may hold anything.
    pub with_forces: bool,
    /// The backend begins a sweep on it.
    pub progress: &'a Progress,
}

/// For one target, `Σ' electrons' Φ` over all sites (itself too), and the derivatives by its own values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PairSums {
    /// The sum.
    pub value: f64,
    /// Its derivative by the target's ω.
    pub by_frequency: f64,
    /// Its derivative by the target's κ.
    pub by_kappa: f64,
    /// Its derivative by the target's position.
    pub by_position: [f64; 3],
}
