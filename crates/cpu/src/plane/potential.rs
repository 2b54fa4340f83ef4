//! From potentials to the blocks of V.
//!
//! Each family's block is a sum of products over points, and only its upper triangle is formed:
//!
//! | family | block |
//! | --- | --- |
//! | LDA | `(v φ) φᵀ` |
//! | GGA | `Z φᵀ + φ Zᵀ`, with `Z = ½ v φ + g·∇φ` |
//! | meta-GGA | `(v φ + g·∇φ) φᵀ + Σ_i (g_i φ + ½ v_τ ∂_i φ) ∂_i φᵀ` |
//! | Laplacian | the same, with 4u in `v_τ`, plus `(u ∇²φ) φᵀ + (u φ) ∇²φᵀ` |

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use xc_integrate_core::basis::angular::LAPLACIAN;
use xc_integrate_core::pass::Variables;
use xc_integrate_core::plan::Staircase;

use super::Plane;
use crate::accumulator::Accumulator;
use crate::lanes::{CHUNK_POINTS, Real, Row, TILE, Wide};
use crate::panels::{Panels, add_products};
use crate::sweep::Sweep;

/// The most products that a strip adds to a block.
const MOST_TERMS: usize = 16;

impl<T: Real> Plane<T> {
    pub(super) fn clear_blocks(&mut self, sweep: &Sweep, staircase: Staircase) {
        let outputs = sweep.pass.output_matrix_count();
        self.blocks.resize_with(outputs, Panels::default);
        for block in &mut self.blocks {
            block.reshape(staircase.rows(true));
            block.iter_mut().for_each(|(_, elements)| elements.fill([T::default(); TILE]));
        }
        self.potentials.reshape(outputs * sweep.strip_chunks, sweep.variables().count());
        self.scaled_height =
            if sweep.variables() == Variables::Gradient { TILE * staircase.extent() } else { 0 };
        self.scaled.reshape(outputs * sweep.strip_chunks, self.scaled_height);
        self.left.reserve(MOST_TERMS * TILE);
    }

    /// Takes one output's potential on the latest chunk.
    #[simd]
    pub fn take_potential<S: Simd>(&mut self, simd: S, sweep: &Sweep, output: usize, weighted: &[Row<f64>]) {
        let place = output * sweep.strip_chunks + self.phi.slot;
        let first = if sweep.variables() == Variables::Gradient { 0.5 } else { 1.0 };
        let potential = self.potentials.get_mut(place);
        narrow(potential, weighted, [first, 1.0, 1.0, 1.0, 0.5, 1.0]);
        if self.scaled_height > 0 {
            let terms = [0, 1, 2, 3].map(|index| (&potential[index], self.phi.derivative(index)));
            combine(simd, terms, &mut self.scaled.get_mut(place)[..self.scaled_height]);
        }
    }

    /// Adds the products of the strip that ends with the latest chunk to each block.
    #[simd]
    pub fn finish_strip<S: Simd>(&mut self, simd: S, sweep: &Sweep) {
        let (phi, chunks) = (&self.phi, self.phi.slot + 1);
        for (output, block) in self.blocks.iter_mut().enumerate() {
            let first_place = output * sweep.strip_chunks;
            for (panel, elements) in block.iter_mut() {
                let (row, column) = (panel.first_row, panel.columns.start);
                let left = self.left.as_chunks_mut::<TILE>().0;
                let mut terms = [(tile(phi.derivative(0), row), phi.derivative(0)); MOST_TERMS];
                let count = match sweep.variables() {
                    Variables::Density => {
                        for (slot, left) in left.iter_mut().enumerate().take(chunks) {
                            let (potential, values) =
                                (self.potentials.get(first_place + slot), phi.slabs.get(slot));
                            combine(simd, [(&potential[0], &values[row..])], left);
                            terms[slot] = (left, &values[column..]);
                        }
                        chunks
                    }
                    Variables::Gradient => {
                        for slot in 0..chunks {
                            let (scaled, values) = (self.scaled.get(first_place + slot), phi.slabs.get(slot));
                            terms[2 * slot] = (tile(scaled, row), &values[column..]);
                            terms[2 * slot + 1] = (tile(values, row), &scaled[column..]);
                        }
                        2 * chunks
                    }
                    Variables::Tau | Variables::Laplacian => {
                        let potential = self.potentials.get(first_place);
                        let term = |variable: usize, derivative| {
                            (&potential[variable], &phi.derivative(derivative)[row..])
                        };
                        let count = if sweep.variables() == Variables::Tau { 4 } else { 6 };
                        for (index, left) in left.iter_mut().enumerate().take(count) {
                            match index {
                                0 => combine(simd, [term(0, 0), term(1, 1), term(2, 2), term(3, 3)], left),
                                4 => combine(simd, [term(5, LAPLACIAN)], left),
                                5 => combine(simd, [term(5, 0)], left),
                                _ => combine(simd, [term(index, 0), term(4, index)], left),
                            }
                            terms[index] =
                                (left, &phi.derivative([0, 1, 2, 3, 0, LAPLACIAN][index])[column..]);
                        }
                        count
                    }
                };
                add_products(simd, &terms[..count], elements);
            }
        }
    }

    /// Adds each block to its matrix, and returns the largest amount that an element got.
    #[inline(always)]
    pub fn scatter<S: Simd>(&mut self, simd: S, functions: &[u32], accumulator: &mut Accumulator) -> f64 {
        let mut peak = 0.0;
        for (output, block) in self.blocks.iter().enumerate() {
            peak += accumulator.add(simd, output, block, functions);
        }
        peak
    }
}

fn tile<T>(rows: &[Row<T>], first_row: usize) -> &[Row<T>; TILE] {
    rows[first_row..].first_chunk().expect("slabs hold whole tiles")
}

/// Converts each row of a weighted potential, times its factor.
#[inline(always)]
pub(super) fn narrow<T: Real>(target: &mut [Row<T>], weighted: &[Row<f64>], factors: [f64; 6]) {
    for ((target, source), factor) in target.iter_mut().zip(weighted).zip(factors) {
        for point in 0..CHUNK_POINTS {
            target[point] = T::from_f64(factor * source[point]);
        }
    }
}

/// `target[μ] = Σ factor · rows[μ]` over the terms, each factor varying from point to point.
#[inline(always)]
pub(super) fn combine<S: Simd, T: Real, const TERMS: usize>(
    simd: S,
    terms: [(&Row<T>, &[Row<T>]); TERMS],
    target: &mut [Row<T>],
) {
    for (row, target) in target.iter_mut().enumerate() {
        for at in Wide::<S, T>::starts() {
            let mut sum = Wide::load(simd, terms[0].0, at) * Wide::load(simd, &terms[0].1[row], at);
            for (factor, rows) in &terms[1..] {
                sum = Wide::load(simd, factor, at).mul_add(Wide::load(simd, &rows[row], at), sum);
            }
            sum.store(target, at);
        }
    }
}
