//! The derivative of the energy by the positions of the atoms, at a fixed density matrix.

use ndarray::{Array2, ArrayView1, ArrayView2, aview2, s};
use xc_integrate_core::grid::weight_gradient;
use xc_integrate_core::pass::{
    Adjoint, Pass, PassError, PassOutput, PointOutputs, Pointwise, SymmetricMatrix, Variables,
};

use super::{Integrand, Tabulated, energy_density, flat, vv10};
use crate::engine::Engine;
use crate::{Density, Error, Functional, Integrator};

/// What [`Integrator::gradient`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExcGradient {
    /// The exchange-correlation energy, in hartree.
    pub exc: f64,
    /// `[atom][axis]`: its derivative in hartree/bohr. The force is minus this.
    pub gradient: Array2<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Points {
    MoveWithAtoms,
    StandStill,
}

impl Integrator {
    /// The derivative of the energy of [`exc_vxc`](Self::exc_vxc) by each atom's position, with the density
    /// matrix held fixed. The points move with their atoms and their weights change, so the rows add up to zero.
    ///
    /// A caller's own points need [their parents](crate::Quadrature::with_parents) for this.
    pub fn gradient<'a>(
        &mut self,
        integrand: impl Into<Integrand<'a>>,
        density: impl Density,
    ) -> Result<ExcGradient, Error> {
        self.gradient_with(integrand.into(), &self.read(&density)?.0, Points::MoveWithAtoms)
    }

    /// [`gradient`](Self::gradient) without weight derivatives: only the basis functions move.
    pub fn fixed_grid_gradient<'a>(
        &mut self,
        integrand: impl Into<Integrand<'a>>,
        density: impl Density,
    ) -> Result<ExcGradient, Error> {
        self.gradient_with(integrand.into(), &self.read(&density)?.0, Points::StandStill)
    }

    fn gradient_with(
        &mut self,
        integrand: Integrand,
        density: &[SymmetricMatrix],
        points: Points,
    ) -> Result<ExcGradient, Error> {
        let total = gradient(&mut self.engine, integrand, density, points)?;
        let Some(parameters) = integrand.vv10_part() else { return Ok(total) };
        let part = gradient(self.vv10_engine()?, parameters.into(), density, points)?;
        Ok(ExcGradient { exc: total.exc + part.exc, gradient: total.gradient + part.gradient })
    }
}

fn gradient(
    engine: &mut Engine,
    integrand: Integrand,
    density: &[SymmetricMatrix],
    points: Points,
) -> Result<ExcGradient, Error> {
    if points == Points::MoveWithAtoms && engine.partition.is_none() {
        return Err(Error::NoParents);
    }
    let (exc, output, by_weight) = match integrand {
        Integrand::Functional(functional) => {
            let output = semilocal(engine, functional, density)?;
            let by_weight = output.arrays.slice(s![0, 0, ..]).to_owned();
            (output.sums[[0, 0]], output, by_weight)
        }
        Integrand::Callback(callback) => {
            let table = callback.tabulate(engine, density)?;
            (table.exc, from_table(engine, &table, density)?, table.by_weight)
        }
        Integrand::Vv10(parameters) => {
            let nonlocal = vv10::tabulate(engine, parameters, density, points == Points::MoveWithAtoms)?;
            let mut output = from_table(engine, &nonlocal.table, &[nonlocal.total])?;
            output.point_gradient -= &nonlocal.by_position;
            (nonlocal.table.exc, output, nonlocal.table.by_weight)
        }
    };
    let mut gradient = aview2(&output.atom_gradient).to_owned();
    if points == Points::MoveWithAtoms {
        gradient += &grid_response(engine, output.point_gradient.view(), by_weight.view())?;
    }
    if !gradient.iter().all(|component| component.is_finite()) {
        return Err(PassError::NotFinite.into());
    }
    Ok(ExcGradient { exc, gradient })
}

fn semilocal(
    engine: &mut Engine,
    functional: &Functional,
    density: &[SymmetricMatrix],
) -> Result<PassOutput, PassError> {
    let kind = Variables::from(functional.family());
    let pointwise = Pointwise::record(kind, 0, density.len(), |_, variables| {
        let energy = energy_density(functional, kind, variables);
        PointOutputs { sums: vec![energy], arrays: vec![energy], potentials: energy.gradient(variables) }
    });
    engine.run(Pass { adjoint: Adjoint::Gradient, ..Pass::new(&pointwise, density) })
}

fn from_table(
    engine: &mut Engine,
    table: &Tabulated,
    density: &[SymmetricMatrix],
) -> Result<PassOutput, PassError> {
    let pointwise = Pointwise::record(table.kind, table.potential.nrows(), density.len(), |arrays, _| {
        PointOutputs { potentials: arrays.to_vec(), ..Default::default() }
    });
    let arrays = flat(table.potential.view());
    engine.run(Pass { adjoint: Adjoint::Gradient, arrays, ..Pass::new(&pointwise, density) })
}

/// What the points add by moving with their atoms. Moving a point is moving every function the other way.
fn grid_response(
    engine: &Engine,
    point_gradient: ArrayView2<f64>,
    by_weight: ArrayView1<f64>,
) -> Result<Array2<f64>, Error> {
    let (plan, partition) = (&*engine.plan, engine.partition.as_ref().ok_or(Error::NoParents)?);
    let by_weight = by_weight.to_slice().expect("the layout is standard");
    let mut response =
        engine.device.install(|| weight_gradient(&plan.molecule, partition, &plan.points, by_weight))?;
    let [x, y, z] = [0, 1, 2].map(|axis| point_gradient.row(axis));
    for (index, point) in plan.points.iter().enumerate() {
        let sum = &mut response[point.atom as usize];
        *sum = [sum[0] - x[index], sum[1] - y[index], sum[2] - z[index]];
    }
    Ok(response.into())
}
