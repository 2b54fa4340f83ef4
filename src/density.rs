//! Between the caller's arrays and the matrices of a pass.

use ndarray::{Array, Array2, ArrayViewD, Dimension};
use xc_integrate_core::pass::SymmetricMatrix;

/// Why an array is not a density for this basis.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum DensityError {
    #[error(
        "the density has shape {found:?}, but the basis has {functions} functions: expected \
         [{functions}, {functions}] for the total, or [2, {functions}, {functions}] for alpha and beta"
    )]
    Shape { found: Vec<usize>, functions: usize },
    #[error("element {index:?} of the density is not finite (indices count from 0)")]
    NotFinite { index: Vec<usize> },
}

/// The symmetric part of a total density, or of alpha and beta.
pub(crate) fn spin_matrices(
    density: ArrayViewD<f64>,
    functions: usize,
) -> Result<Vec<SymmetricMatrix>, DensityError> {
    if density.shape() != [functions; 2] && density.shape() != [2, functions, functions] {
        return Err(DensityError::Shape { found: density.shape().to_vec(), functions });
    }
    symmetric_parts(density).map_err(|index| DensityError::NotFinite { index })
}

/// The symmetric part of each matrix in the last two axes, or the index of an element that is not finite.
pub(crate) fn symmetric_parts(stack: ArrayViewD<f64>) -> Result<Vec<SymmetricMatrix>, Vec<usize>> {
    if let Ok(matrix) = stack.view().into_dimensionality() {
        return SymmetricMatrix::new(matrix)
            .map(|part| vec![part])
            .map_err(|(row, column)| vec![row, column]);
    }
    let mut parts = Vec::new();
    for (place, inner) in stack.outer_iter().enumerate() {
        parts.extend(symmetric_parts(inner).map_err(|index| [vec![place], index].concat())?);
    }
    Ok(parts)
}

/// Joins matrices into one array of the caller's shape.
pub(crate) fn join<D: Dimension>(matrices: Vec<Array2<f64>>, shape: D) -> Array<f64, D> {
    let mut parts = matrices.into_iter().map(|matrix| matrix.into_raw_vec_and_offset().0);
    let mut elements = parts.next().unwrap_or_default();
    elements.reserve_exact(shape.size() - elements.len());
    parts.for_each(|part| elements.extend_from_slice(&part));
    Array::from_shape_vec(shape, elements).expect("a pass gives a matrix for each that it takes")
}
