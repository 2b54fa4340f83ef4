//! The main job: the energy and the potential matrix.

use ndarray::{Array, Array2, ArrayView2, Dimension};
use xc_integrate_core::pass::{Pass, PassError, PointOutputs, Pointwise, SymmetricMatrix, Variables};

use super::{Integrand, Tabulated, energy_density, flat, spin, vv10};
use crate::engine::Engine;
use crate::{Density, Error, Functional, Integrator};

/// What [`Integrator::exc_vxc`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExcVxc<D: Dimension> {
    /// The exchange-correlation energy, in hartree.
    pub exc: f64,
    /// The part of `exc` that is a functional's VV10 correlation, if it has that.
    pub vv10: Option<f64>,
    /// The derivative of `exc` by the density, in hartree: symmetric, and shaped like the density.
    pub vxc: Array<f64, D>,
    /// The total density, integrated over the grid.
    pub electrons: f64,
    /// The alpha and beta parts of `electrons`; if the spin is not collinear, those along and against it.
    pub spin_electrons: [f64; 2],
}

struct Build {
    exc: f64,
    spin_electrons: [f64; 2],
    matrices: Vec<Array2<f64>>,
}

impl Integrator {
    /// The exchange-correlation energy of a density, and its derivative by that density.
    ///
    /// It includes a functional's VV10 part. The caller adds [`Functional::exact_exchange`].
    pub fn exc_vxc<'a, D: Density>(
        &mut self,
        integrand: impl Into<Integrand<'a>>,
        density: D,
    ) -> Result<ExcVxc<D::Axes>, Error> {
        let ((matrices, shape), integrand) = (self.read(&density)?, integrand.into());
        let mut total = build(&mut self.engine, integrand, &matrices)?;
        let mut vv10 = None;
        if let Some(parameters) = integrand.vv10_part() {
            let part = build(self.vv10_engine()?, parameters.into(), &matrices)?;
            total.matrices.iter_mut().zip(&part.matrices).for_each(|(sum, matrix)| *sum += matrix);
            (total.exc, vv10) = (total.exc + part.exc, Some(part.exc));
        }
        let Build { exc, spin_electrons, matrices } = total;
        let (vxc, electrons) = (self.layout.join(matrices, shape), spin_electrons.iter().sum());
        Ok(ExcVxc { exc, vv10, vxc, electrons, spin_electrons })
    }
}

fn build(engine: &mut Engine, integrand: Integrand, density: &[SymmetricMatrix]) -> Result<Build, Error> {
    match integrand {
        Integrand::Functional(functional) => Ok(semilocal(engine, functional, density)?),
        Integrand::Callback(callback) => {
            let table = callback.tabulate(engine, density)?;
            Ok(from_table(engine, &table)?)
        }
        Integrand::Vv10(parameters) => {
            let table = vv10::tabulate(engine, parameters, density, false)?.table;
            let build = from_table(engine, &table)?;
            Ok(Build { matrices: vv10::spread(build.matrices, density.len()), ..build })
        }
    }
}

fn semilocal(
    engine: &mut Engine,
    functional: &Functional,
    density: &[SymmetricMatrix],
) -> Result<Build, PassError> {
    let kind = Variables::from(functional.family());
    let pointwise = Pointwise::record(kind, 0, density.len(), |_, variables| {
        let (energy, [up, down]) =
            (energy_density(functional, kind, variables), spin::densities(kind, variables));
        PointOutputs {
            sums: vec![energy, up, down],
            potentials: energy.gradient(variables),
            ..Default::default()
        }
    });
    let output = engine.run(Pass::new(&pointwise, density))?;
    let [exc, up, down] = [0, 1, 2].map(|sum| output.sums[[0, sum]]);
    Ok(Build { exc, spin_electrons: [up, down], matrices: output.matrices })
}

fn from_table(engine: &mut Engine, table: &Tabulated) -> Result<Build, PassError> {
    let matrices = matrices_of(engine, table.kind, table.potential.view())?;
    Ok(Build { exc: table.exc, spin_electrons: table.spin_electrons, matrices })
}

/// The matrices of potentials given as `[matrix and variable][point]`.
pub(super) fn matrices_of(
    engine: &mut Engine,
    kind: Variables,
    potential: ArrayView2<f64>,
) -> Result<Vec<Array2<f64>>, PassError> {
    let pointwise = Pointwise::record(kind, potential.nrows(), 0, |arrays, _| PointOutputs {
        potentials: arrays.to_vec(),
        ..Default::default()
    });
    Ok(engine.run(Pass { arrays: flat(potential), ..Pass::new(&pointwise, &[]) })?.matrices)
}
