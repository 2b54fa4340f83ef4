//! Anderson's acceleration of a fixed-point iteration, J. ACM 12, 547 (1965).

use std::collections::VecDeque;

use nalgebra::{DMatrix, DVector};

/// The number of earlier steps that are remembered.
const HISTORY: usize = 6;

/// The share of the residual that a step adds.
const DAMPING: f64 = 0.5;

/// Keeps the least-squares problem solvable when earlier steps are nearly parallel.
const RIDGE: f64 = 1e-8;

#[derive(Default)]
pub struct Mixer {
    /// Earlier inputs and their residuals.
    history: VecDeque<(DVector<f64>, DVector<f64>)>,
}

impl Mixer {
    /// The next input, from the blend of all inputs whose residual is least in the norm `Σ weight residual²`.
    pub fn next(
        &mut self,
        input: DVector<f64>,
        residual: DVector<f64>,
        weights: &DVector<f64>,
    ) -> DVector<f64> {
        let mut next = &input + DAMPING * &residual;
        let changes: Vec<_> = self.history.iter().map(|(_, earlier)| earlier - &residual).collect();
        let weighted: Vec<_> = changes.iter().map(|change| change.component_mul(weights)).collect();
        let products = DMatrix::from_fn(changes.len(), changes.len(), |row, column| {
            weighted[row].dot(&changes[column]) * if row == column { 1.0 + RIDGE } else { 1.0 }
        });
        if let Some(factor) = products.cholesky() {
            let shares =
                factor.solve(&DVector::from_fn(changes.len(), |row, _| -weighted[row].dot(&residual)));
            for (((earlier, _), change), &share) in self.history.iter().zip(&changes).zip(&shares) {
                next += share * (earlier - &input + DAMPING * change);
            }
        }
        self.history.truncate(HISTORY - 1);
        self.history.push_front((input, residual));
        next
    }
}
