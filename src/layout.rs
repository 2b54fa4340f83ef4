//! Between the caller's arrays, in the caller's order of functions, and the matrices of a pass.

use ndarray::{Array, Array2, ArrayView2, ArrayViewD, Dimension};
use xc_integrate_core::basis::MappedFunction;
use xc_integrate_core::pass::SymmetricMatrix;

use crate::{Basis, Convention, DensityError};

/// The caller's functions.
pub(crate) struct Layout {
    functions: usize,
    /// None where they are the basis's own.
    map: Option<Vec<MappedFunction>>,
}

impl Layout {
    pub fn new(basis: &Basis, convention: Convention) -> Self {
        let map = basis.function_map(convention);
        let is_own = map.iter().enumerate().all(|(place, own)| (own.index, own.scale) == (place, 1.0));
        Self { functions: map.len(), map: (!is_own).then_some(map) }
    }

    /// The one, two or four matrices of a density.
    pub fn density(&self, density: ArrayViewD<f64>) -> Result<Vec<SymmetricMatrix>, DensityError> {
        let functions = self.functions;
        match *density.shape() {
            [rows, columns] | [2 | 4, rows, columns] if [rows, columns] == [functions; 2] => {
                self.symmetric_parts(density).map_err(|index| DensityError::NotFinite { index })
            }
            _ => Err(DensityError::Shape { found: density.shape().to_vec(), functions }),
        }
    }

    /// The symmetric part of each matrix in the last two axes, or the index of an element that is not finite.
    pub fn symmetric_parts(&self, stack: ArrayViewD<f64>) -> Result<Vec<SymmetricMatrix>, Vec<usize>> {
        if let Ok(matrix) = stack.view().into_dimensionality() {
            return self.symmetric_part(matrix).map(|part| vec![part]).map_err(Vec::from);
        }
        let mut parts = Vec::new();
        for (place, inner) in stack.outer_iter().enumerate() {
            parts.extend(self.symmetric_parts(inner).map_err(|index| [vec![place], index].concat())?);
        }
        Ok(parts)
    }

    fn symmetric_part(&self, matrix: ArrayView2<f64>) -> Result<SymmetricMatrix, [usize; 2]> {
        let Some(map) = &self.map else { return SymmetricMatrix::new(matrix) };
        let mut own = Array2::zeros(matrix.raw_dim());
        for ((row, column), element) in matrix.indexed_iter() {
            own[[map[row].index, map[column].index]] = map[row].scale * map[column].scale * element;
        }
        let callers =
            |index| map.iter().position(|own| own.index == index).expect("the map is a permutation");
        SymmetricMatrix::new(own.view()).map_err(|place| place.map(callers))
    }

    /// Joins potential matrices into one array of the caller's shape.
    pub fn join<D: Dimension>(&self, matrices: Vec<Array2<f64>>, shape: D) -> Array<f64, D> {
        let mut parts = matrices.into_iter().map(|matrix| self.callers(matrix).into_raw_vec_and_offset().0);
        let mut elements = parts.next().unwrap_or_default();
        elements.reserve_exact(shape.size() - elements.len());
        parts.for_each(|part| elements.extend_from_slice(&part));
        Array::from_shape_vec(shape, elements).expect("a pass gives a matrix for each that it takes")
    }

    fn callers(&self, own: Array2<f64>) -> Array2<f64> {
        let Some(map) = &self.map else { return own };
        Array2::from_shape_fn(own.raw_dim(), |(row, column)| {
            map[row].scale * map[column].scale * own[[map[row].index, map[column].index]]
        })
    }
}
