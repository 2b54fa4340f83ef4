//! The program in the middle of a pass, and the layout of its inputs and outputs.

use std::ops::Range;

use xc_integrate_functional::{Expression, Family, Program};

/// The variables that each matrix gives at a point, and that each potential is a derivative by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variables {
    /// `ρ = Σ P_μν φ_μ φ_ν`.
    Density,
    /// ρ and the three components of ∇ρ.
    Gradient,
    /// ρ, ∇ρ and `τ = ½ Σ P_μν ∇φ_μ·∇φ_ν`.
    Tau,
    /// ρ, ∇ρ, τ and ∇²ρ.
    Laplacian,
}

impl Variables {
    /// How many numbers they are.
    pub const fn count(self) -> usize {
        match self {
            Self::Density => 1,
            Self::Gradient => 4,
            Self::Tau => 5,
            Self::Laplacian => 6,
        }
    }
}

impl From<Family> for Variables {
    fn from(family: Family) -> Self {
        match family {
            Family::Lda => Self::Density,
            Family::Gga => Self::Gradient,
            Family::MetaGga => Self::Tau,
            Family::Laplacian => Self::Laplacian,
        }
    }
}

/// What a program takes and gives at one point, for one set of matrices.
///
/// The inputs are the arrays, then each matrix's variables.
/// The outputs are the integrands, then the arrays, then each potential's derivatives by the variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The variables of every matrix and potential.
    pub variables: Variables,
    /// The per-point arrays that it takes.
    pub arrays_in: usize,
    /// The matrices that it takes.
    pub matrices: usize,
    /// The integrands that it gives.
    pub sums: usize,
    /// The per-point arrays that it gives.
    pub arrays_out: usize,
    /// The potentials that it gives.
    pub potentials: usize,
}

impl Signature {
    /// Where one matrix's variables lie among the inputs.
    pub fn variables_of(&self, matrix: usize) -> Range<usize> {
        let start = self.arrays_in + matrix * self.variables.count();
        start..start + self.variables.count()
    }

    /// Where one potential lies among the outputs.
    pub fn potential(&self, index: usize) -> Range<usize> {
        let start = self.sums + self.arrays_out + index * self.variables.count();
        start..start + self.variables.count()
    }
}

/// What a program gives at a point. None of it holds the point's weight: the backend applies that.
#[derive(Default)]
pub struct PointOutputs<'g> {
    /// Integrated over the grid.
    pub sums: Vec<Expression<'g>>,
    /// Kept for each point.
    pub arrays: Vec<Expression<'g>>,
    /// Potential after potential, each as many values as there are variables.
    pub potentials: Vec<Expression<'g>>,
}

/// A program with its signature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointwise {
    signature: Signature,
    program: Program,
}

impl Pointwise {
    /// Records `body`, which gets the arrays' values and then the variables, matrix after matrix.
    pub fn record(
        variables: Variables,
        arrays_in: usize,
        matrices: usize,
        body: impl for<'g> FnOnce(&[Expression<'g>], &[Expression<'g>]) -> PointOutputs<'g>,
    ) -> Self {
        let mut signature =
            Signature { variables, arrays_in, matrices, sums: 0, arrays_out: 0, potentials: 0 };
        let program = Program::record(arrays_in + matrices * variables.count(), |inputs| {
            let PointOutputs { sums, arrays, potentials } = body(&inputs[..arrays_in], &inputs[arrays_in..]);
            assert!(potentials.len() % variables.count() == 0, "a potential has one value a variable");
            signature.sums = sums.len();
            signature.arrays_out = arrays.len();
            signature.potentials = potentials.len() / variables.count();
            [sums, arrays, potentials].concat()
        });
        Self { signature, program }
    }

    /// What the program takes and gives.
    pub fn signature(&self) -> Signature {
        self.signature
    }

    /// The arithmetic.
    pub fn program(&self) -> &Program {
        &self.program
    }
}
