//! From matrices to the variables ρ, ∇ρ, τ and ∇²ρ.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use xc_integrate_core::basis::angular::LAPLACIAN;
use xc_integrate_core::pass::{Cutoffs, SymmetricMatrix, Variables};
use xc_integrate_core::plan::Batch;

use super::{PRODUCTS, Plane};
use crate::factor::Factor;
use crate::lanes::{CHUNK_POINTS, Real, Row, TILE, add_scaled};
use crate::panels::Panels;
use crate::sweep::Sweep;

impl<T: Real> Plane<T> {
    /// Copies this plane's tiles of each matrix, or its rows of the matrix's factor.
    pub(super) fn gather(&mut self, sweep: &Sweep, batch: &Batch, cutoffs: Cutoffs) {
        let (staircase, functions) = (sweep.pass.staircase(batch, cutoffs, T::PRECISION), batch.functions());
        self.sums.reserve(Variables::Laplacian.count());
        self.matrices.resize_with(sweep.pass.matrices.len(), Panels::default);
        self.transposes.resize_with(sweep.pass.matrices.len(), Panels::default);
        for (index, matrix) in sweep.pass.matrices.iter().enumerate() {
            let panels = &mut self.matrices[index];
            match &sweep.factors[index] {
                Some(factor) if self.orbital_route[index] => {
                    // A function runs in the precision of its pair with the largest one.
                    let tiles = if staircase.extent() == 0 { 0..0 } else { staircase.columns(0) };
                    let orbital_tiles = factor.rank() / TILE;
                    self.transposes[index].reshape((0..orbital_tiles).map(|row| (row, tiles.clone())));
                    gather_transpose(&mut self.transposes[index], factor, functions);
                    if sweep.variables() == Variables::Gradient || sweep.keeps_products() {
                        panels.reshape(tiles.map(|row| (row, 0..orbital_tiles)));
                        gather_factor(panels, factor, functions);
                    }
                }
                _ => {
                    let is_filled = matrix.largest() > 0.0;
                    panels.reshape(staircase.rows(sweep.pass.needs_only_triangle()).filter(|_| is_filled));
                    gather_matrix(panels, matrix, functions, sweep.pass.needs_only_triangle());
                }
            }
        }
    }

    /// Adds this plane's part of one matrix's variables to `variables`.
    #[simd]
    pub fn add_variables<S: Simd>(
        &mut self,
        simd: S,
        sweep: &Sweep,
        matrix: usize,
        variables: &mut [Row<f64>],
    ) {
        let (panels, phi, sums) = (&self.matrices[matrix], &self.phi, &mut self.sums[..variables.len()]);
        if panels.column_count() == 0 {
            return;
        }
        sums.fill([T::default(); CHUNK_POINTS]);
        let has_laplacian = sweep.variables() == Variables::Laplacian;
        let mut dots = [(phi.derivative(0), 0); 5];
        let dots = &mut dots[..variables.len().min(4) + usize::from(has_laplacian)];
        for (dot, (derivative, sum)) in dots.iter_mut().zip([(0, 0), (1, 1), (2, 2), (3, 3), (LAPLACIAN, 5)])
        {
            *dot = (phi.derivative(derivative), sum);
        }
        let keeps_products = sweep.keeps_products();
        let product = keeps_products.then(|| self.products.get_mut(PRODUCTS * matrix));
        panels.multiply(simd, phi.derivative(0), dots, sums, product);
        if sweep.variables() >= Variables::Tau {
            for index in 1..4 {
                // A triangle gives half of ∇ρ from P φ, and the other half from P ∇φ.
                let dots = [(phi.derivative(index), 4), (phi.derivative(0), index)];
                let dots = &dots[..1 + usize::from(sweep.pass.needs_only_triangle())];
                let product = keeps_products.then(|| self.products.get_mut(PRODUCTS * matrix + index));
                panels.multiply(simd, phi.derivative(index), dots, sums, product);
            }
        }
        if has_laplacian {
            let dots = &[(phi.derivative(0), 5)][..usize::from(sweep.pass.needs_only_triangle())];
            let product = keeps_products.then(|| self.products.get_mut(PRODUCTS * matrix + 4));
            panels.multiply(simd, phi.derivative(LAPLACIAN), dots, sums, product);
            add_scaled(&mut variables[5], &sums[4], 2.0);
        }
        let mixed = if sweep.pass.needs_only_triangle() { 1.0 } else { 2.0 };
        for ((total, part), factor) in
            variables.iter_mut().zip(sums).zip([1.0, mixed, mixed, mixed, 0.5, mixed])
        {
            add_scaled(total, part, factor);
        }
    }

    /// Adds this plane's part of one derivative of the orbitals, `Fᵀ ∂φ`, to `orbitals`.
    #[simd]
    pub fn add_orbitals<S: Simd>(
        &mut self,
        simd: S,
        matrix: usize,
        derivative: usize,
        orbitals: &mut [Row<f64>],
    ) {
        if self.transposes[matrix].column_count() == 0 {
            return;
        }
        self.orbitals.reshape(1, orbitals.len());
        let part = self.orbitals.get_mut(0);
        self.transposes[matrix].multiply(simd, self.phi.derivative(derivative), &[], &mut [], Some(part));
        for (total, part) in orbitals.iter_mut().zip(part) {
            add_scaled(total, part, 1.0);
        }
    }

    /// Keeps this plane's rows of `P ∂φ = F s ∂ψ` for a gradient, as the product of this index.
    #[simd]
    pub fn keep_product<S: Simd>(&mut self, simd: S, matrix: usize, index: usize, orbitals: &[Row<f64>]) {
        if self.matrices[matrix].column_count() > 0 {
            let source = narrowed(orbitals, self.orbitals.get_mut(0));
            let product = self.products.get_mut(PRODUCTS * matrix + index);
            self.matrices[matrix].multiply(simd, source, &[], &mut [], Some(product));
        }
    }

    /// Adds this plane's part of `∇ρ = 2 ∇φ · F s ψ` to `gradient`.
    #[simd]
    pub fn add_orbital_gradient<S: Simd>(
        &mut self,
        simd: S,
        matrix: usize,
        orbitals: &[Row<f64>],
        gradient: &mut [Row<f64>],
    ) {
        if self.matrices[matrix].column_count() == 0 {
            return;
        }
        let source = narrowed(orbitals, self.orbitals.get_mut(0));
        let sums = &mut self.sums[..3];
        sums.fill([T::default(); CHUNK_POINTS]);
        let dots = [(self.phi.derivative(1), 0), (self.phi.derivative(2), 1), (self.phi.derivative(3), 2)];
        self.matrices[matrix].multiply(simd, source, &dots, sums, None);
        for (total, part) in gradient.iter_mut().zip(sums) {
            add_scaled(total, part, 2.0);
        }
    }
}

#[inline(always)]
fn narrowed<'a, T: Real>(rows: &[Row<f64>], target: &'a mut [Row<T>]) -> &'a [Row<T>] {
    for (narrow, wide) in target.as_flattened_mut().iter_mut().zip(rows.as_flattened()) {
        *narrow = T::from_f64(*wide);
    }
    target
}

/// Past the end of the list the functions are zero, so any finite element will do.
fn function_at(functions: &[u32], row: usize) -> usize {
    functions[row.min(functions.len() - 1)] as usize
}

/// In a triangle, each tile right of the diagonal stands for its mirror image too.
fn gather_matrix<T: Real>(
    panels: &mut Panels<T>,
    matrix: &SymmetricMatrix,
    functions: &[u32],
    is_triangle: bool,
) {
    for (panel, elements) in panels.iter_mut() {
        let rows: [&[f64]; TILE] =
            std::array::from_fn(|row| matrix.row(function_at(functions, panel.first_row + row)));
        for (column, target) in panel.columns.clone().zip(elements) {
            let factor = if is_triangle && column >= panel.rows().end { 2.0 } else { 1.0 };
            let function = function_at(functions, column);
            *target = std::array::from_fn(|row| T::from_f64(factor * rows[row][function]));
        }
    }
}

fn gather_transpose<T: Real>(panels: &mut Panels<T>, factor: &Factor, functions: &[u32]) {
    for (panel, elements) in panels.iter_mut() {
        for (column, target) in panel.columns.clone().zip(elements) {
            let coefficients = &factor.row(function_at(functions, column))[panel.rows()];
            *target = std::array::from_fn(|row| T::from_f64(coefficients[row]));
        }
    }
}

fn gather_factor<T: Real>(panels: &mut Panels<T>, factor: &Factor, functions: &[u32]) {
    for (panel, elements) in panels.iter_mut() {
        for row in 0..TILE {
            let coefficients = factor.row(function_at(functions, panel.first_row + row));
            for ((target, coefficient), sign) in elements.iter_mut().zip(coefficients).zip(factor.signs()) {
                target[row] = T::from_f64(coefficient * sign);
            }
        }
    }
}
