//! Counts the work that a plane does on a batch, for the profile.

use xc_integrate_core::pass::{Profile, Stage, Variables};
use xc_integrate_core::plan::Precision;

use super::Plane;
use crate::lanes::{CHUNK_POINTS, Real, TILE};
use crate::panels::Panels;
use crate::sweep::Sweep;

/// What a value or derivative of a function takes beyond its exponentials: a contraction and a product rule.
const FLOPS_A_VALUE: usize = 6;

impl<T: Real> Plane<T> {
    /// Adds the flops and bytes of the latest batch.
    pub fn count_work(&mut self, sweep: &Sweep, profile: &mut Profile) {
        let (points, size) = (sweep.plan.shape.batch_points, size_of::<T>());
        let mut add = |stage: Stage, flops: usize, bytes: usize| {
            let cost = &mut profile[stage];
            let total = if T::PRECISION == Precision::Double {
                &mut cost.double_flops
            } else {
                &mut cost.single_flops
            };
            (*total, cost.bytes) = (*total + flops as f64, cost.bytes + bytes as f64);
        };
        let values = self.function_count * sweep.pass.derivative_count() * points;
        let exponentials = CHUNK_POINTS * self.collocator.take_exponential_count();
        add(
            Stage::Collocate,
            FLOPS_A_VALUE * values + (2 * T::EXP2_DEGREE + 4) * exponentials,
            values * size,
        );

        let elements = |panels: &Panels<T>| TILE * panels.column_count();
        let product =
            |elements: usize| (2 * elements * points, (elements * points / CHUNK_POINTS + values) * size);
        let [density_products, potential_products] = match sweep.variables() {
            Variables::Density => [1, 1],
            Variables::Gradient => [1, 2],
            Variables::Tau => [4, 4],
            Variables::Laplacian => [5, 6],
        };
        let is_gga = sweep.variables() == Variables::Gradient;
        for (index, &uses_orbitals) in self.orbital_route.iter().enumerate() {
            let (gathered, products) = match uses_orbitals {
                true if sweep.keeps_products() => {
                    (2 * elements(&self.transposes[index]), if is_gga { 4 } else { density_products })
                }
                true => ((1 + usize::from(is_gga)) * elements(&self.transposes[index]), density_products),
                false => (elements(&self.matrices[index]), density_products),
            };
            add(Stage::Gather, 0, gathered * (size_of::<f64>() + size));
            let (flops, bytes) = product(products * gathered);
            add(Stage::Density, flops, bytes);
            if sweep.keeps_products() {
                add(Stage::Potential, 2 * values + if is_gga && !uses_orbitals { flops } else { 0 }, bytes);
            }
        }
        for block in &self.blocks {
            let (flops, bytes) = product(potential_products * elements(block));
            add(Stage::Potential, flops, bytes);
            add(Stage::Scatter, 0, elements(block) * (size + 2 * size_of::<i64>()));
        }
    }
}
