//! A pass over a plan, and the trait of the backends that run one.
//!
//! ```text
//! matrices P ──(collocate, contract)──▶ ρ, ∇ρ, τ ──(pointwise program)──▶ sums, arrays, potentials
//!                                                           potentials ──(adjoint)──▶ matrices V, or forces
//! ```
//! Every job is one or more passes, written once above [`Backend`].

mod fixed_point;
mod matrix;
mod pairs;
mod pointwise;
mod profile;
mod progress;
mod screening;

use std::sync::LazyLock;

use ndarray::{Array2, Array3};

pub use fixed_point::FixedPoint;
pub use matrix::SymmetricMatrix;
pub use pairs::{PairSums, Pairs, Site};
pub use pointwise::{PointOutputs, Pointwise, Signature, Variables};
pub use profile::{Profile, Stage, StageCost};
pub use progress::Progress;
pub use screening::{ALL_DOUBLE_TOLERANCE, Cutoffs, Guess, Observed, Screening};

use crate::plan::{Batch, Plan, Precision, Staircase};

/// What a pass makes of the potentials that its program gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Adjoint {
    /// One matrix a potential: `V_μν = Σ w ((v_ρ + v_∇ρ·∇ + v_∇²ρ ∇²)(φ_μ φ_ν) + ½ v_τ ∇φ_μ·∇φ_ν)`.
    Matrices,
    /// The derivative of `Σ_k Tr(P_k V_k)` by the centres of the functions, the potentials held fixed.
    /// Needs one set, with as many potentials as matrices.
    Gradient,
}

/// One sweep over the grid.
#[derive(Clone, Copy, Debug)]
pub struct Pass<'a> {
    /// The program that runs at each point, once for each set of matrices.
    pub pointwise: &'a Pointwise,
    /// Set after set, each with as many matrices as the program takes. The sets share one collocation.
    pub matrices: &'a [SymmetricMatrix],
    /// The per-point arrays that the program takes, as `[array][point]` in the plan's order of points.
    pub arrays: &'a [f64],
    /// What to make of the potentials.
    pub adjoint: Adjoint,
    /// The electrons of each batch from an earlier pass, where the matrices are not ground-state densities.
    /// Without them, the pass estimates them from its matrices and checks the estimate.
    pub batch_electrons: Option<&'a [f64]>,
    /// Do only the tiles of this precision. The two halves of a pass that is linear add up to the whole,
    /// if they are given the same `batch_electrons`.
    pub only: Option<Precision>,
    /// The backend begins a sweep on it, and takes a step for each batch.
    pub progress: &'a Progress,
}

impl<'a> Pass<'a> {
    /// A whole pass from density matrices alone, whose potentials become matrices.
    pub fn new(pointwise: &'a Pointwise, matrices: &'a [SymmetricMatrix]) -> Self {
        static UNWATCHED: LazyLock<Progress> = LazyLock::new(Progress::default);
        Self {
            pointwise,
            matrices,
            arrays: &[],
            adjoint: Adjoint::Matrices,
            batch_electrons: None,
            only: None,
            progress: &UNWATCHED,
        }
    }

    /// The number of sets of matrices: one if the program takes none.
    pub fn set_count(&self) -> usize {
        self.matrices.len().checked_div(self.pointwise.signature().matrices).unwrap_or(1)
    }

    /// The number of matrices that the pass yields.
    pub fn output_matrix_count(&self) -> usize {
        match self.adjoint {
            Adjoint::Matrices => self.set_count() * self.pointwise.signature().potentials,
            Adjoint::Gradient => 0,
        }
    }

    /// How many of each function's [derivatives](crate::basis::angular::Polynomial::derivatives) the pass needs.
    pub fn derivative_count(&self) -> usize {
        let counts = match self.pointwise.signature().variables {
            Variables::Density => [1, 4],
            Variables::Gradient | Variables::Tau => [4, 10],
            Variables::Laplacian => [11, 14],
        };
        counts[usize::from(self.adjoint == Adjoint::Gradient)]
    }

    /// Whether one triangle of each matrix gives the variables. A GGA's ∇ρ needs all of `P φ`, as gradients do.
    pub fn needs_only_triangle(&self) -> bool {
        self.adjoint == Adjoint::Matrices && self.pointwise.signature().variables != Variables::Gradient
    }

    /// The tiles of a batch that the pass does in one precision.
    pub fn staircase<'b>(&self, batch: &'b Batch, cutoffs: Cutoffs, precision: Precision) -> Staircase<'b> {
        batch.staircase(if self.includes(precision) { cutoffs } else { Cutoffs::NOTHING }, precision)
    }

    /// Whether the pass does the tiles of this precision.
    pub fn includes(&self, precision: Precision) -> bool {
        self.only.is_none_or(|only| only == precision)
    }
}

/// What a pass yields. Parts that it did not ask for are empty.
#[derive(Clone, Debug)]
pub struct PassOutput {
    /// `[set][sum]`: the integrals of the program's integrands.
    pub sums: Array2<f64>,
    /// `[set][array][point]`: the program's per-point outputs, unweighted.
    pub arrays: Array3<f64>,
    /// Set after set, one for each potential.
    pub matrices: Vec<Array2<f64>>,
    /// For each atom, the derivative by the centre of its functions, with the points held still.
    pub atom_gradient: Vec<[f64; 3]>,
    /// `[axis][point]`: what each point adds to the sum of `atom_gradient` over the atoms.
    pub point_gradient: Array2<f64>,
    /// For each batch, `Σ |w ρ|` of the emptiest matrix that is not zero.
    pub batch_electrons: Vec<f64>,
    /// Where the time went.
    pub profile: Profile,
}

impl PassOutput {
    /// Zeros of the right sizes, but no matrices yet.
    pub fn zeros(plan: &Plan, pass: &Pass) -> Self {
        let (signature, points) = (pass.pointwise.signature(), plan.points.len());
        let gradients = usize::from(pass.adjoint == Adjoint::Gradient);
        Self {
            sums: Array2::zeros((pass.set_count(), signature.sums)),
            arrays: Array3::zeros((pass.set_count(), signature.arrays_out, points)),
            matrices: Vec::new(),
            atom_gradient: vec![[0.0; 3]; gradients * plan.molecule.atoms().len()],
            point_gradient: Array2::zeros((3 * gradients, points)),
            batch_electrons: vec![0.0; plan.batches.len()],
            profile: Profile::default(),
        }
    }
}

/// Why a pass gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PassError {
    /// A sum or a matrix element overflowed, or was not a number.
    #[error("the result is not finite: the density is far outside the physical range")]
    NotFinite,
    /// The device refused the work or was lost.
    #[error("the GPU failed: {0}")]
    Device(String),
    /// [`Progress::cancel`] was called.
    #[error("the work was cancelled")]
    Cancelled,
}

/// Runs passes over the plan that it was made for.
pub trait Backend: Send + Sync {
    /// Runs one pass. The same pass gives the same bits, however many threads run it.
    fn run(&mut self, pass: &Pass) -> Result<PassOutput, PassError>;

    /// The sums of each target, in order. Like a pass, they repeat to the bit.
    fn pair_sums(&mut self, pairs: &Pairs) -> Result<Vec<PairSums>, PassError>;
}
