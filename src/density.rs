//! The forms in which a caller can give a density.

use ndarray::{Array2, ArrayBase, ArrayView1, ArrayView2, Axis, CowArray, Data, Dimension, Ix2, Ix3};

/// A density: an `ndarray` array or view in any memory order, or [`Orbitals`].
///
/// | shape | matrices |
/// | --- | --- |
/// | `(n, n)` | the total density of a restricted system |
/// | `(2, n, n)` | alpha and beta |
/// | `(4, n, n)` | the total density, and the magnetisation along x, y and z |
///
/// Only the symmetric part of each matrix counts.
pub trait Density {
    /// The number of axes of the density, and of its potential.
    type Axes: Dimension;

    /// The density matrices.
    fn matrices(&self) -> Result<CowArray<'_, f64, Self::Axes>, DensityError>;
}

/// Occupied orbitals, which stand for the matrix `C diag(occupations) Cᵀ`. An array of two is alpha and beta.
#[derive(Clone, Copy, Debug)]
pub struct Orbitals<'a> {
    /// `[function][orbital]`.
    pub coefficients: ArrayView2<'a, f64>,
    /// The electrons in each orbital: up to 2 if restricted. Empty orbitals cost nothing.
    pub occupations: ArrayView1<'a, f64>,
}

/// Why an array is not a density for this basis.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum DensityError {
    #[error(
        "the density has shape {found:?}, but the basis has {functions} functions: expected \
         [{functions}, {functions}] for the total, [2, {functions}, {functions}] for alpha and beta, or \
         [4, {functions}, {functions}] for the total and the magnetisation"
    )]
    Shape { found: Vec<usize>, functions: usize },
    #[error("element {index:?} of the density is not finite (indices count from 0)")]
    NotFinite { index: Vec<usize> },
    #[error("there are {orbitals} orbitals (columns of the coefficients), but {occupations} occupations")]
    Occupations { orbitals: usize, occupations: usize },
    #[error("the alpha orbitals have {alpha} coefficients each, but the beta ones {beta}")]
    UnlikeSpins { alpha: usize, beta: usize },
}

impl<S: Data<Elem = f64>, D: Dimension> Density for ArrayBase<S, D> {
    type Axes = D;

    fn matrices(&self) -> Result<CowArray<'_, f64, D>, DensityError> {
        Ok(self.view().into())
    }
}

impl<T: Density> Density for &T {
    type Axes = T::Axes;

    fn matrices(&self) -> Result<CowArray<'_, f64, T::Axes>, DensityError> {
        T::matrices(self)
    }
}

impl Density for Orbitals<'_> {
    type Axes = Ix2;

    fn matrices(&self) -> Result<CowArray<'_, f64, Ix2>, DensityError> {
        let (orbitals, occupations) = (self.coefficients.ncols(), self.occupations.len());
        if orbitals != occupations {
            return Err(DensityError::Occupations { orbitals, occupations });
        }
        let occupied: Vec<_> = (0..orbitals).filter(|&orbital| self.occupations[orbital] != 0.0).collect();
        let coefficients = self.coefficients.select(Axis(1), &occupied);
        let weighted: Array2<f64> = &coefficients * &self.occupations.select(Axis(0), &occupied);
        Ok(weighted.dot(&coefficients.t()).into())
    }
}

impl Density for [Orbitals<'_>; 2] {
    type Axes = Ix3;

    fn matrices(&self) -> Result<CowArray<'_, f64, Ix3>, DensityError> {
        let (alpha, beta) = (self[0].matrices()?, self[1].matrices()?);
        let both = ndarray::stack(Axis(0), &[alpha.view(), beta.view()]);
        both.map(Into::into)
            .map_err(|_| DensityError::UnlikeSpins { alpha: alpha.nrows(), beta: beta.nrows() })
    }
}
