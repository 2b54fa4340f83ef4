//! Sums blocks into whole matrices, in fixed point.

use std::sync::Mutex;

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i64x8};
use fearless_simd_macros::simd;
use ndarray::Array2;
use xc_integrate_core::pass::FixedPoint;

use crate::lanes::{Real, TILE};
use crate::panels::Panels;

/// Threads get copies of their own while all copies fit in this, since shared cache lines are slow.
const COPIES_BYTES: usize = 32 << 20;

/// The integer sums of the matrices of one sweep.
pub struct Sums {
    /// Copy after copy of the matrices.
    sums: Vec<Array2<i64>>,
    copies: usize,
    size: usize,
    scale: FixedPoint,
}

impl Sums {
    pub fn new(matrices: usize, size: usize, threads: usize, scale: FixedPoint) -> Self {
        let copies = (COPIES_BYTES / (matrices * size * size * size_of::<i64>()).max(1)).clamp(1, threads);
        Self {
            sums: (0..copies * matrices).map(|_| Array2::zeros((size, size))).collect(),
            copies,
            size,
            scale,
        }
    }

    /// Puts each row behind a lock, for the threads to share.
    pub fn share(&mut self) -> SharedSums<'_> {
        let (copies, matrices, size) = (self.copies, self.sums.len() / self.copies, self.size);
        let elements = self.sums.iter_mut().map(|sums| sums.as_slice_mut().expect("they are stored by rows"));
        let rows = elements.flat_map(|elements| elements.chunks_exact_mut(size)).map(Mutex::new).collect();
        SharedSums { rows, copies, matrices, size, unit: self.scale.unit() }
    }

    pub fn into_matrices(mut self) -> Vec<Array2<f64>> {
        let matrices = self.sums.len() / self.copies;
        for (index, copy) in self.sums.split_off(matrices).into_iter().enumerate() {
            self.sums[index % matrices].zip_mut_with(&copy, |sum, part| *sum = sum.wrapping_add(*part));
        }
        self.sums.into_iter().map(|sums| self.scale.into_matrix(sums)).collect()
    }
}

pub struct SharedSums<'a> {
    rows: Vec<Mutex<&'a mut [i64]>>,
    copies: usize,
    matrices: usize,
    size: usize,
    unit: f64,
}

impl<'a> SharedSums<'a> {
    pub fn accumulator(&self, thread: usize) -> Accumulator<'_, 'a> {
        let count = self.matrices * self.size;
        let rows = &self.rows[thread % self.copies * count..][..count];
        Accumulator { rows, size: self.size, unit: self.unit, integers: Vec::new() }
    }
}

/// One thread's way into the sums.
pub struct Accumulator<'s, 'a> {
    rows: &'s [Mutex<&'a mut [i64]>],
    size: usize,
    unit: f64,
    integers: Vec<[i64; TILE]>,
}

impl Accumulator<'_, '_> {
    /// Adds the upper triangle of a block, and returns its largest element: NaN if any is.
    #[simd]
    pub fn add<S: Simd, T: Real>(
        &mut self,
        simd: S,
        matrix: usize,
        block: &Panels<T>,
        functions: &[u32],
    ) -> f64 {
        // Bits order as absolute values do, with infinity and NaN on top.
        let mut peak = i64x8::splat(simd, 0);
        for (panel, elements) in block.iter() {
            self.integers.resize(self.integers.len().max(elements.len()), [0; TILE]);
            for ((column, values), integers) in panel.columns.clone().zip(elements).zip(&mut self.integers) {
                let values = f64x8::load_array(simd, values.map(Into::into));
                peak = peak.max(values.abs().bitcast::<i64x8<S>>());
                // The transpose is added at the end, which counts a tile on the diagonal twice.
                let unit = if column < panel.rows().end { 0.5 * self.unit } else { self.unit };
                (values * unit).round_ties_even().to_int::<i64x8<S>>().store_array(integers);
            }
            let columns = &functions[panel.columns.start..panel.columns.end.min(functions.len())];
            for (row, &function) in functions[panel.first_row..].iter().take(TILE).enumerate() {
                let mut target =
                    self.rows[matrix * self.size + function as usize].lock().expect("no thread panics");
                let target = &mut **target;
                for (&column, integers) in columns.iter().zip(&self.integers) {
                    target[column as usize] = target[column as usize].wrapping_add(integers[row]);
                }
            }
        }
        f64::from_bits(peak.reduce_max() as u64)
    }
}
