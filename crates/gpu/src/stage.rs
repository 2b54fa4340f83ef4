//! The stages of a pass: which run, in what order, and over how many workgroups.

use xc_integrate_core::pass::{Adjoint, Pass, Variables};
use xc_integrate_core::plan::Precision;

use crate::records::SHELL_SLICES;
use crate::wave::{Wave, length};

/// A shader of a pass. Each is described at the top of the file of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Collocate,
    Gather,
    Density,
    Pointwise,
    Relay,
    Potential,
    Scatter,
    Gradient,
}

/// The derivatives of a function that the scratch memory holds, the value included.
pub fn derivative_count(pass: &Pass) -> usize {
    match (pass.pointwise.signature().variables, pass.adjoint) {
        // The Laplacian is stored without the second derivatives that come before it on the CPU.
        (Variables::Laplacian, Adjoint::Matrices) => 5,
        _ => pass.derivative_count(),
    }
}

impl Stage {
    /// The stages that a pass needs, in order, each once for every plane that it works in.
    pub fn of(pass: &Pass, has_f64: bool) -> Vec<(Self, Precision)> {
        let (takes_matrices, gives_matrices) = (!pass.matrices.is_empty(), pass.output_matrix_count() > 0);
        let takes_variables = has_f64 || pass.pointwise.signature().arrays_out > 0;
        let is_needed = |&(stage, precision): &(Self, Precision)| match stage {
            Self::Pointwise => has_f64 && precision == Precision::Double,
            Self::Relay => !has_f64 && precision == Precision::Single,
            _ if !pass.includes(precision) => false,
            Self::Collocate => takes_matrices || gives_matrices,
            Self::Gather => takes_matrices,
            Self::Density => takes_matrices && takes_variables,
            Self::Potential | Self::Scatter => gives_matrices,
            Self::Gradient => pass.adjoint == Adjoint::Gradient,
        };
        use Stage::{Collocate, Density, Gather, Gradient, Pointwise, Potential, Relay, Scatter};
        let stages = [Collocate, Gather, Density, Pointwise, Relay, Potential, Scatter, Gradient];
        stages
            .into_iter()
            .flat_map(|stage| Precision::BOTH.map(|precision| (stage, precision)))
            .filter(is_needed)
            .collect()
    }

    /// Whether it runs once for each slab of the matrices.
    pub fn visits_slabs(self) -> bool {
        matches!(self, Self::Gather | Self::Scatter)
    }

    pub fn workgroups(self, precision: Precision, pass: &Pass, wave: &Wave) -> [usize; 3] {
        let (plane, tasks) = (usize::from(precision == Precision::Single), wave.tasks.len());
        let (products, potentials) = (&wave.products[plane], &wave.potentials[plane]);
        match self {
            Self::Collocate if products.is_empty() && potentials.is_empty() => [0; 3],
            Self::Collocate => [SHELL_SLICES, tasks, 1],
            Self::Gather | Self::Density | Self::Gradient => [products.len(), pass.matrices.len(), 1],
            Self::Pointwise | Self::Relay => [tasks, 1, 1],
            Self::Potential => [
                potentials.iter().map(length).max().unwrap_or(0),
                potentials.len(),
                pass.output_matrix_count(),
            ],
            Self::Scatter => [potentials.len(), pass.output_matrix_count(), 1],
        }
    }
}
