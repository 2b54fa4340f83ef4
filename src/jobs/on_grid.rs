//! The two halves of a build, for callers that do the work between them.

use ndarray::{Array1, Array2, Array3, ArrayView1, ArrayView3, Axis, Ix3};
use xc_integrate_core::pass::{Pass, PassError, PointOutputs, Pointwise, SymmetricMatrix, Variables};

use super::potential::matrices_of;
use super::{energy_density, spin};
use crate::engine::Engine;
use crate::{Density, Error, Family, Functional, Integrator};

impl Integrator {
    /// What a family of functionals needs of each of a density's matrices, as `[matrix][variable][point]`.
    ///
    /// The variables are the first 1, 4, 5 or 6 of ρ, the three components of ∇ρ, `τ = ½ Σ |∇ψ|²` and ∇²ρ.
    pub fn density_on_grid(&mut self, family: Family, density: impl Density) -> Result<Array3<f64>, Error> {
        let (density, kind) = (self.read(&density)?.0, Variables::from(family));
        let values = Sampled::new(&mut self.engine, kind, &density)?.variables;
        let values = self.engine.to_callers_order(values.view())?;
        Ok(values
            .into_shape_with_order((density.len(), kind.count(), self.point_count()))
            .expect("the sizes agree"))
    }

    /// A functional's semilocal energy per volume at each point, in hartree/bohr³.
    pub fn energy_on_grid(
        &mut self,
        functional: &Functional,
        density: impl Density,
    ) -> Result<Array1<f64>, Error> {
        let density = self.read(&density)?.0;
        let values = energy_densities(&mut self.engine, std::slice::from_ref(functional), &density)?;
        Ok(self.engine.to_callers_order(values.view())?.remove_axis(Axis(0)))
    }

    /// The adjoint of [`density_on_grid`](Self::density_on_grid): from the derivatives of an energy per volume by
    /// the variables, as `[matrix][variable][point]` with no weights in them, to `[matrix][n][n]`.
    pub fn potential_matrices(&mut self, potential: ArrayView3<f64>) -> Result<Array3<f64>, Error> {
        let ((matrices, count, _), functions) = (potential.dim(), self.function_count());
        let kind = variables_by_count(count)?;
        check_shape("potential", potential.shape(), &[matrices, count, self.point_count()])?;
        let mut results = Vec::new();
        for group in potential.axis_chunks_iter(Axis(0), 4) {
            let group =
                group.to_shape((group.len_of(Axis(0)) * count, self.point_count())).expect("the sizes agree");
            check_finite("potential", group.rows())?;
            let sorted = self.engine.to_plans_order(group.rows());
            results.extend(matrices_of(&mut self.engine, kind, sorted.view())?);
        }
        Ok(self.layout.join(results, Ix3(matrices, functions, functions)))
    }
}

/// A density on the points of a plan.
pub(super) struct Sampled {
    /// `[matrix and variable][point]`.
    pub variables: Array2<f64>,
    pub spin_electrons: [f64; 2],
    pub batch_electrons: Vec<f64>,
}

impl Sampled {
    pub fn new(engine: &mut Engine, kind: Variables, density: &[SymmetricMatrix]) -> Result<Self, PassError> {
        let pointwise = Pointwise::record(kind, 0, density.len(), |_, variables| PointOutputs {
            sums: spin::densities(kind, variables).to_vec(),
            arrays: variables.to_vec(),
            ..Default::default()
        });
        let output = engine.run(Pass::new(&pointwise, density))?;
        Ok(Self {
            spin_electrons: [0, 1].map(|spin| output.sums[[0, spin]]),
            variables: output.arrays.remove_axis(Axis(0)),
            batch_electrons: output.batch_electrons,
        })
    }
}

/// `[functional][point]`, from one pass.
pub(super) fn energy_densities(
    engine: &mut Engine,
    functionals: &[Functional],
    density: &[SymmetricMatrix],
) -> Result<Array2<f64>, PassError> {
    let kind = functionals.iter().map(Functional::family).max().unwrap_or(Family::Lda).into();
    let pointwise = Pointwise::record(kind, 0, density.len(), |_, variables| {
        let energies: Vec<_> = functionals.iter().map(|one| energy_density(one, kind, variables)).collect();
        // As sums too, so that the pass checks them.
        PointOutputs { sums: energies.clone(), arrays: energies, ..Default::default() }
    });
    Ok(engine.run(Pass::new(&pointwise, density))?.arrays.remove_axis(Axis(0)))
}

pub(super) fn variables_by_count(found: usize) -> Result<Variables, Error> {
    let kinds = [Variables::Density, Variables::Gradient, Variables::Tau, Variables::Laplacian];
    kinds.into_iter().find(|kind| kind.count() == found).ok_or(Error::VariableCount { found })
}

pub(super) fn check_shape(what: &'static str, found: &[usize], expected: &[usize]) -> Result<(), Error> {
    if found == expected {
        Ok(())
    } else {
        Err(Error::GridShape { what, found: found.to_vec(), expected: expected.to_vec() })
    }
}

/// Takes `[value][point]`.
pub(super) fn check_finite<'a>(
    what: &'static str,
    arrays: impl IntoIterator<Item = ArrayView1<'a, f64>>,
) -> Result<(), Error> {
    match arrays.into_iter().find_map(|row| row.iter().position(|value| !value.is_finite())) {
        Some(point) => Err(Error::GridNotFinite { what, point }),
        None => Ok(()),
    }
}
