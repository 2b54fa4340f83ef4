//! From potentials to the derivatives by the functions' centres.
//!
//! With `X = P φ`, `Y = P (v φ + g·∇φ + u ∇²φ)` and `U_i = g_i X + ½ v_τ P ∂_i φ`, moving function μ along
//! axis a gives `−2 (∂_a φ_μ Y_μ + Σ_i ∂_a ∂_i φ_μ U_iμ + u ∂_a ∇²φ_μ X_μ)` at each point.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use xc_integrate_core::basis::angular::{LAPLACIAN, SECOND_DERIVATIVE};
use xc_integrate_core::pass::Variables;

use super::potential::{combine, narrow};
use super::{PRODUCTS, Plane};
use crate::lanes::{CHUNK_POINTS, Real, Row, Wide, add_scaled};
use crate::sweep::Sweep;

impl<T: Real> Plane<T> {
    pub(super) fn clear_products(&mut self, sweep: &Sweep, height: usize) {
        let count = PRODUCTS * sweep.pass.matrices.len() + 1;
        self.blocks.clear();
        self.products.reshape(count, height);
        // Rows without a panel are never written.
        self.products.rows[..count * self.products.height].fill([T::default(); CHUNK_POINTS]);
        self.potentials.reshape(1, sweep.variables().count());
        self.scaled.reshape(1, height);
        self.scaled_height = height;
    }

    /// Adds what one matrix and its potential give on the latest chunk, by atom and by point.
    #[simd]
    pub fn add_gradient<S: Simd>(
        &mut self,
        simd: S,
        sweep: &Sweep,
        matrix: usize,
        weighted: &[Row<f64>],
        by_atom: &mut [[f64; 3]],
        by_point: &mut [Row<f64>; 3],
    ) {
        if self.matrices[matrix].column_count() == 0 {
            return;
        }
        let (phi, variables, spare) = (&self.phi, sweep.variables(), PRODUCTS * sweep.pass.matrices.len());
        let potential = self.potentials.get_mut(0);
        narrow(potential, weighted, [-2.0, -2.0, -2.0, -2.0, -1.0, -2.0]);
        // A GGA's Y takes one product, unless the orbitals have given P ∇φ.
        let joins_sources = variables == Variables::Gradient && !self.orbital_route[matrix];
        if joins_sources {
            let scaled = &mut self.scaled.get_mut(0)[..self.scaled_height];
            combine(simd, [0, 1, 2, 3].map(|index| (&potential[index], phi.derivative(index))), scaled);
            self.matrices[matrix].multiply(simd, scaled, &[], &mut [], Some(self.products.get_mut(spare)));
        }
        let product = |index: usize| self.products.get(PRODUCTS * matrix + index);
        let totals = &mut self.sums[..3];
        totals.fill([T::default(); CHUNK_POINTS]);
        for at in Wide::<S, T>::starts() {
            for (atom, rows) in self.collocator.rows_by_atom() {
                let mut sums = [Wide::<S, T>::zero(simd); 3];
                for row in rows {
                    let x = Wide::load(simd, &product(0)[row], at);
                    let mut y = if joins_sources {
                        Wide::load(simd, &self.products.get(spare)[row], at)
                    } else {
                        x * Wide::load(simd, &potential[0], at)
                    };
                    for i in 0..variables.count().min(4) - 1 {
                        let slope = Wide::load(simd, &potential[1 + i], at);
                        let mut u = slope * x;
                        if !joins_sources {
                            let derivative = Wide::load(simd, &product(1 + i)[row], at);
                            if variables >= Variables::Tau {
                                u = derivative.mul_add(Wide::load(simd, &potential[4], at), u);
                            }
                            y = derivative.mul_add(slope, y);
                        }
                        for axis in 0..3 {
                            let second = &phi.derivative(SECOND_DERIVATIVE[i][axis])[row];
                            sums[axis] = Wide::load(simd, second, at).mul_add(u, sums[axis]);
                        }
                    }
                    if variables == Variables::Laplacian {
                        let factor = Wide::load(simd, &potential[5], at);
                        y = Wide::load(simd, &product(4)[row], at).mul_add(factor, y);
                        for (axis, sum) in sums.iter_mut().enumerate() {
                            let third = &phi.derivative(LAPLACIAN + 1 + axis)[row];
                            *sum = Wide::load(simd, third, at).mul_add(factor * x, *sum);
                        }
                    }
                    for (axis, sum) in sums.iter_mut().enumerate() {
                        *sum = Wide::load(simd, &phi.derivative(1 + axis)[row], at).mul_add(y, *sum);
                    }
                }
                for axis in 0..3 {
                    by_atom[atom][axis] += sums[axis].sum().into();
                    (sums[axis] + Wide::load(simd, &totals[axis], at)).store(&mut totals[axis], at);
                }
            }
        }
        for (total, part) in by_point.iter_mut().zip(totals) {
            add_scaled(total, part, 1.0);
        }
    }
}
