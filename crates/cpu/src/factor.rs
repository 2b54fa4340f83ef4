//! Recovers orbitals from a matrix of low rank, so that the density costs `n r` a point in place of `n²`.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use rayon::prelude::*;
use xc_integrate_core::pass::SymmetricMatrix;

use crate::lanes::TILE;

/// What is left of a matrix, relative to its largest element, is taken for rounding below this.
const ROUNDING: f64 = 1e-13;

/// `P = F diag(s) Fᵀ` with signs s: a pivoted Cholesky factor where P is semidefinite.
pub struct Factor {
    /// `[function][orbital]`, filled up with zeros to whole tiles of orbitals.
    coefficients: Vec<f64>,
    signs: Vec<f64>,
}

impl Factor {
    /// The factor, if one of at most `most_rank` columns leaves no element above rounding or `allowed`.
    pub fn find(matrix: &SymmetricMatrix, most_rank: usize, allowed: f64) -> Option<Self> {
        let allowed = allowed.min(ROUNDING * matrix.largest());
        let size = matrix.view().nrows();
        let mut partial = Partial { matrix, columns: Array2::zeros((0, size)), signs: Vec::new() };
        let mut diagonal = matrix.view().diag().to_owned();
        loop {
            let start = largest_place(diagonal.view());
            if diagonal[start].abs() <= allowed / 4.0 {
                break;
            }
            if partial.signs.len() == most_rank {
                return None;
            }
            let (column, pivot) = partial.pivot_column(start);
            let column = column / pivot.abs().sqrt();
            diagonal.zip_mut_with(&column, |element, value| *element -= pivot.signum() * value * value);
            partial.columns.push_row(column.view()).expect("every column has the matrix's size");
            partial.signs.push(pivot.signum());
        }
        (!partial.signs.is_empty() && partial.leaves_at_most(allowed)).then(|| partial.into_factor())
    }

    /// The number of orbitals: a multiple of [`TILE`].
    pub fn rank(&self) -> usize {
        self.signs.len()
    }

    pub fn row(&self, function: usize) -> &[f64] {
        &self.coefficients[function * self.rank()..][..self.rank()]
    }

    pub fn signs(&self) -> &[f64] {
        &self.signs
    }
}

struct Partial<'a> {
    matrix: &'a SymmetricMatrix,
    /// `[orbital][function]`.
    columns: Array2<f64>,
    signs: Vec<f64>,
}

impl Partial<'_> {
    /// One column of what the factor so far leaves of the matrix.
    fn remainder(&self, index: usize) -> Array1<f64> {
        let mut column = self.matrix.view().row(index).to_owned();
        for (orbital, sign) in self.columns.outer_iter().zip(&self.signs) {
            column.scaled_add(-sign * orbital[index], &orbital);
        }
        column
    }

    /// `R u` and `uᵀ R u` for the remainder R, with u one or two unit vectors chosen so that the pivot is as
    /// large as the column: rook pivoting, after Ashcraft, Grimes and Lewis, SIAM J. Matrix Anal. 20, 513 (1998).
    fn pivot_column(&self, mut index: usize) -> (Array1<f64>, f64) {
        let mut column = self.remainder(index);
        loop {
            let partner = largest_place(column.view());
            let shared = column[partner];
            if shared.abs() <= 1.5 * column[index].abs() {
                let pivot = column[index];
                return (column, pivot);
            }
            let other = self.remainder(partner);
            if other[largest_place(other.view())].abs() <= 1.5 * shared.abs() {
                let diagonal = column[index] + other[partner];
                let sign = diagonal.signum() * shared.signum();
                return (column + other * sign, diagonal + 2.0 * sign * shared);
            }
            (index, column) = (partner, other);
        }
    }

    fn leaves_at_most(&self, allowed: f64) -> bool {
        const BAND: usize = 64;
        let signed = &self.columns * &ArrayView1::from(&self.signs).insert_axis(Axis(1));
        let size = self.columns.ncols();
        (0..size).into_par_iter().step_by(BAND).all(|start| {
            let end = size.min(start + BAND);
            let product = signed.slice(s![.., start..end]).t().dot(&self.columns.slice(s![.., ..end]));
            let band = self.matrix.view().slice_move(s![start..end, ..end]);
            ndarray::Zip::from(&product).and(band).all(|got, wanted| (got - wanted).abs() <= allowed)
        })
    }

    fn into_factor(mut self) -> Factor {
        let rank = self.signs.len().next_multiple_of(TILE);
        let mut coefficients = Array2::zeros((self.columns.ncols(), rank));
        coefficients.slice_mut(s![.., ..self.signs.len()]).assign(&self.columns.t());
        self.signs.resize(rank, 0.0);
        Factor { coefficients: coefficients.into_raw_vec_and_offset().0, signs: self.signs }
    }
}

fn largest_place(values: ArrayView1<f64>) -> usize {
    (0..values.len()).max_by_key(|&index| values[index].abs().to_bits()).expect("a basis has functions")
}
