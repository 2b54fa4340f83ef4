//! The energies of several functionals from one pass, split by atom.

use ndarray::{Array1, ArrayView1};
use xc_integrate_core::plan::Plan;

use super::on_grid::energy_densities;
use super::vv10;
use crate::{Density, Error, Functional, Integrator};

/// One functional's part of what [`Integrator::energies`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Energy {
    /// The exchange-correlation energy, in hartree, with its VV10 part.
    pub exc: f64,
    /// What each atom's points give of it, so the split is that of the grid's partition.
    pub by_atom: Array1<f64>,
}

impl Integrator {
    /// The energy of each functional for one density, which is evaluated once for them all.
    ///
    /// A caller's own points need [their parents](crate::Quadrature::with_parents) for this.
    pub fn energies(
        &mut self,
        functionals: &[Functional],
        density: impl Density,
    ) -> Result<Vec<Energy>, Error> {
        let density = self.read(&density)?.0;
        self.engine.partition.as_ref().ok_or(Error::NoParents)?;
        let semilocal = energy_densities(&mut self.engine, functionals, &density)?;
        let energy = |(functional, values): (&Functional, _)| {
            let mut by_atom = sums_by_atom(&self.engine.plan, values);
            if let Some(parameters) = functional.vv10() {
                let engine = self.vv10_engine()?;
                let nonlocal = vv10::tabulate(engine, parameters, &density, false)?;
                by_atom += &sums_by_atom(&engine.plan, nonlocal.energy.view());
            }
            Ok(Energy { exc: by_atom.sum(), by_atom })
        };
        functionals.iter().zip(semilocal.outer_iter()).map(energy).collect()
    }
}

pub(super) fn sums_by_atom(plan: &Plan, integrand: ArrayView1<f64>) -> Array1<f64> {
    let mut sums = Array1::zeros(plan.basis.atom_count());
    plan.points
        .iter()
        .zip(integrand)
        .for_each(|(point, value)| sums[point.atom as usize] += point.weight * value);
    sums
}
