//! Orbitals as a file lists them, and their density matrix.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;
use xc_integrate_core::basis::MappedFunction;

/// The rows of a density matrix that one thread makes at a time.
const BAND_ROWS: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Orbital {
    /// Whether it belongs to a second set, which need not be orthogonal to the first.
    pub is_beta: bool,
    /// Its alpha and beta electrons.
    pub occupations: [f64; 2],
    /// Counted from 0 in the file's order. Files may leave out zeros, so memory follows the file, not the basis.
    pub functions: Vec<u32>,
    pub coefficients: Vec<f64>,
}

impl Orbital {
    pub fn electrons(&self) -> f64 {
        self.occupations[0] + self.occupations[1]
    }

    pub fn terms(&self) -> impl Iterator<Item = (usize, f64)> {
        self.functions.iter().zip(&self.coefficients).map(|(&function, &value)| (function as usize, value))
    }
}

/// Sets `matrix` to `Σ n c cᵀ`, where `occupation` gives n from an orbital's alpha and beta electrons.
pub fn fill_density(
    mut matrix: ArrayViewMut2<f64>,
    orbitals: &[Orbital],
    map: &[MappedFunction],
    occupation: impl Fn([f64; 2]) -> f64,
) {
    let occupied: Vec<_> = orbitals.iter().filter(|orbital| occupation(orbital.occupations) != 0.0).collect();
    let mut factors = Array2::zeros((occupied.len(), map.len()));
    for (mut row, orbital) in factors.outer_iter_mut().zip(&occupied) {
        orbital.terms().for_each(|(function, value)| row[map[function].index] = value * map[function].scale);
    }
    let occupations =
        Array2::from_shape_fn((occupied.len(), 1), |(row, _)| occupation(occupied[row].occupations));
    let bands: Vec<_> = matrix.axis_chunks_iter_mut(Axis(0), BAND_ROWS).enumerate().collect();
    bands.into_par_iter().with_max_len(1).for_each(|(band, mut rows)| {
        let (start, end) = (band * BAND_ROWS, band * BAND_ROWS + rows.nrows());
        let weighted = &factors.slice(s![.., start..end]) * &occupations;
        general_mat_mul(
            1.0,
            &weighted.t(),
            &factors.slice(s![.., ..end]),
            0.0,
            &mut rows.slice_mut(s![.., ..end]),
        );
    });
    for start in (BAND_ROWS..map.len()).step_by(BAND_ROWS) {
        let band = start..map.len().min(start + BAND_ROWS);
        let (lower, mut upper) = matrix.multi_slice_mut((s![band.clone(), ..start], s![..start, band]));
        upper.assign(&lower.t());
    }
}
