//! Matrices summed in 64-bit integers, so that the order of the batches cannot change a bit.

use ndarray::Array2;

use super::PassError;
use super::matrix::symmetrise;
use crate::plan::Plan;

/// The first range that a pass tries, for each atom. Peaks sum to about 10 hartree an atom.
const RANGE_PER_ATOM: f64 = 64.0;

/// The scale of the integers. A backend sums a matrix A, with `V = A + Aᵀ`.
#[derive(Clone, Copy, Debug)]
pub struct FixedPoint {
    /// A power of two that no sum may reach.
    range: f64,
}

impl FixedPoint {
    /// Calls `sweep` until the scale holds its matrices: once, unless they are unusually large.
    ///
    /// `sweep` returns its output and a bound on every element of A, such as the sum over the batches of
    /// the largest amount that each adds to an element.
    pub fn fit<T>(
        plan: &Plan,
        mut sweep: impl FnMut(Self) -> Result<(T, f64), PassError>,
    ) -> Result<T, PassError> {
        let mut wanted = RANGE_PER_ATOM * plan.molecule.atoms().len().max(8) as f64;
        loop {
            let scale = Self { range: wanted.log2().ceil().exp2() };
            match sweep(scale)? {
                (output, bound) if bound < scale.range => return Ok(output),
                (_, bound) if (4.0 * bound).is_finite() => wanted = 2.0 * bound,
                _ => return Err(PassError::NotFinite),
            }
        }
    }

    /// The integer that stands for 1. Two bits are left for the sign and the transpose.
    pub fn unit(self) -> f64 {
        62f64.exp2() / self.range
    }

    /// `A + Aᵀ` as floats, in the memory of A, which is stored by rows.
    pub fn into_matrix(self, mut sums: Array2<i64>) -> Array2<f64> {
        symmetrise(sums.view_mut(), &i64::wrapping_add);
        let (quantum, shape) = (self.unit().recip(), sums.raw_dim());
        let elements = sums.into_raw_vec_and_offset().0.into_iter().map(|sum| sum as f64 * quantum);
        Array2::from_shape_vec(shape, elements.collect()).expect("the sums fill their memory")
    }
}
