//! What the threads of one pass share, and the choice between a matrix and its orbitals.

use fearless_simd::Level;
use rayon::prelude::*;
use xc_integrate_core::pass::{Adjoint, Cutoffs, Pass, Screening, Variables};
use xc_integrate_core::plan::{Batch, Plan, Precision};
use xc_integrate_functional::Tape;

use crate::factor::Factor;
use crate::lanes::TILE;
use crate::plane::strip_chunks;
use crate::tables::Tables;

/// The share of the tolerance that one element of a factor's remainder may take. A sum meets many.
const FACTOR_SHARE: f64 = 1e-3;

pub struct Sweep<'a> {
    pub plan: &'a Plan,
    pub tables: &'a Tables,
    pub pass: &'a Pass<'a>,
    pub level: Level,
    pub tape: Tape,
    pub screening: Screening<'a>,
    /// For each matrix, its orbitals, if they are few enough to pay on some batches.
    pub factors: Vec<Option<Factor>>,
    pub strip_chunks: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(plan: &'a Plan, tables: &'a Tables, pass: &'a Pass<'a>, level: Level) -> Self {
        let mut sweep = Self {
            plan,
            tables,
            pass,
            level,
            tape: Tape::new(pass.pointwise.program()),
            screening: Screening::new(plan, pass),
            factors: Vec::new(),
            strip_chunks: match pass.adjoint {
                Adjoint::Matrices => strip_chunks(pass.pointwise.signature().variables),
                Adjoint::Gradient => 1,
            },
        };
        let (most_rank, allowed) = (sweep.most_useful_rank(), FACTOR_SHARE * plan.tolerance);
        sweep.factors =
            pass.matrices.par_iter().map(|matrix| Factor::find(matrix, most_rank, allowed)).collect();
        sweep
    }

    pub fn variables(&self) -> Variables {
        self.pass.pointwise.signature().variables
    }

    /// Whether the pass needs `P φ` and its like, and not only the variables that they give.
    pub fn keeps_products(&self) -> bool {
        self.pass.adjoint == Adjoint::Gradient
    }

    /// The rank below which orbitals take fewer multiplications on this batch than the matrix does.
    pub fn break_even_rank(&self, batch: &Batch, cutoffs: Cutoffs) -> usize {
        let (mut for_matrix, mut for_orbital_tile) = (0, 0);
        for (precision, cost) in [(Precision::Double, 2), (Precision::Single, 1)] {
            for (row, columns) in batch.staircase(cutoffs, precision).rows(self.pass.needs_only_triangle()) {
                for_matrix += cost * columns.len();
                for_orbital_tile += if row == 0 { cost * columns.len() } else { 0 };
            }
        }
        // The orbitals' products for each of the matrix's. A gradient also goes back from each derivative's orbitals.
        let products = (1 + usize::from(self.variables() == Variables::Gradient))
            * (1 + usize::from(self.keeps_products()));
        TILE * for_matrix / (products * for_orbital_tile).max(1)
    }

    /// The highest break-even rank in a sample of the batches.
    fn most_useful_rank(&self) -> usize {
        // The orbitals join the two precisions.
        if self.pass.only.is_some() {
            return 0;
        }
        let sample = self.plan.batches.iter().enumerate().step_by(self.plan.batches.len() / 64 + 1);
        let rank = |(index, batch)| self.break_even_rank(batch, self.screening.first_guess(index).density);
        sample.map(rank).max().unwrap_or(0)
    }
}
