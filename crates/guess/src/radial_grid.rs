//! A logarithmic radial grid, on which the trapezoidal rule integrates Gaussians to rounding.

use std::f64::consts::PI;

use nalgebra::DVector;
use xc_integrate_core::basis::Shell;

/// The spacing of x = ln r. The Hartree potential errs by its sixth power; other integrals by far less.
const STEP: f64 = 0.08;

/// The first radius, in widths of the tightest primitive.
const INNER_REACH: f64 = 1e-5;

/// The last radius, in widths of the most diffuse primitive, whose square is e⁻⁷² there.
const OUTER_REACH: f64 = 6.0;

pub struct RadialGrid {
    pub radii_bohr: DVector<f64>,
    /// For integrals over r² dr.
    pub weights: DVector<f64>,
}

impl RadialGrid {
    /// A grid that covers every primitive of these shells.
    pub fn covering(shells: &[Shell]) -> Self {
        let widths = shells.iter().flat_map(Shell::primitives).map(|(exponent, _)| exponent.sqrt().recip());
        let first = INNER_REACH * widths.clone().fold(1.0, f64::min);
        let last = OUTER_REACH * widths.fold(1.0, f64::max);
        let points = ((last / first).ln() / STEP).ceil() as usize + 1;
        let radii_bohr = DVector::from_fn(points, |point, _| first * (STEP * point as f64).exp());
        Self { weights: radii_bohr.map(|radius| STEP * radius.powi(3)), radii_bohr }
    }

    /// The electrons that each point stands for.
    pub fn electrons(&self, density: &DVector<f64>) -> DVector<f64> {
        4.0 * PI * self.weights.component_mul(density)
    }

    /// The electrostatic potential of a spherical density, `v(r) = ∫ 4π s² ρ(s) / max(r, s) ds`.
    pub fn hartree_potential(&self, density: &DVector<f64>) -> DVector<f64> {
        let electrons = self.electrons(density);
        let mut inside = 0.0;
        let mut potential = DVector::from_fn(electrons.len(), |point, _| {
            inside += electrons[point];
            (inside - kink_error(&electrons, point)) / self.radii_bohr[point]
        });
        let mut from_outside = 0.0;
        for point in (0..electrons.len()).rev() {
            potential[point] += from_outside;
            from_outside += electrons[point] / self.radii_bohr[point];
        }
        potential
    }
}

/// What the trapezoidal rule adds to r v(r) because of the kink at s = r: the Euler-Maclaurin terms
/// `h² q/12 − h⁴ (3q″ − 3q′ + q)/720`, where q is the electrons per unit of x.
fn kink_error(electrons: &DVector<f64>, point: usize) -> f64 {
    let [before, here, after] =
        [point.saturating_sub(1), point, (point + 1).min(electrons.len() - 1)].map(|point| electrons[point]);
    let slope = (after - before) / (2.0 * STEP);
    let curvature = (after - 2.0 * here + before) / STEP.powi(2);
    STEP * here / 12.0 - STEP.powi(3) * (3.0 * curvature - 3.0 * slope + here) / 720.0
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;
    use xc_integrate_core::basis::Harmonics;

    use super::*;

    #[test]
    fn the_hydrogen_atom_has_its_known_potential() {
        let grid = RadialGrid::covering(&[Shell::new(0, Harmonics::Spherical, &[(0.05, 1.0)]).unwrap()]);
        let potential = grid.hartree_potential(&grid.radii_bohr.map(|r| (-2.0 * r).exp() / PI));
        let exact = grid.radii_bohr.map(|r| -(-2.0 * r).exp_m1() / r - (-2.0 * r).exp());
        assert_relative_eq!(potential, exact, max_relative = 1e-8);
    }
}
