//! The energy and its potential matrix: what an SCF iteration needs.

use ndarray::{Array, Dimension};
use xc_integrate_core::pass::{Pass, PassError, PointOutputs, Pointwise, SymmetricMatrix, Variables};
use xc_integrate_functional::Functional;

use super::energy_density;
use crate::density::join;
use crate::engine::Engine;

/// The result of [`Integrator::exc_vxc`](crate::Integrator::exc_vxc).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExcVxc<D: Dimension> {
    /// The exchange-correlation energy, in hartree.
    pub exc: f64,
    /// The derivative of `exc` by the density, in hartree: symmetric, and shaped like the density.
    pub vxc: Array<f64, D>,
    /// The total density, integrated over the grid.
    pub electrons: f64,
}

pub(crate) fn exc_vxc<D: Dimension>(
    engine: &mut Engine,
    functional: &Functional,
    spins: &[SymmetricMatrix],
    shape: D,
) -> Result<ExcVxc<D>, PassError> {
    let kind = Variables::from(functional.family());
    let pointwise = Pointwise::record(kind, 0, spins.len(), |_, variables| {
        let energy = energy_density(functional, variables);
        let density =
            variables.iter().step_by(kind.count()).fold(energy.constant(0.0), |sum, &spin| sum + spin);
        PointOutputs {
            sums: vec![energy, density],
            potentials: energy.gradient(variables),
            ..Default::default()
        }
    });
    let output = engine.run(&Pass::new(&pointwise, spins))?;
    Ok(ExcVxc { exc: output.sums[[0, 0]], electrons: output.sums[[0, 1]], vxc: join(output.matrices, shape) })
}
