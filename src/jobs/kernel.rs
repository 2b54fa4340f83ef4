//! The response of the potential matrix to a change in the density.

use std::sync::{Arc, Weak};

use ndarray::{Array, Array2, Array5, ArrayView2, ArrayView5, ArrayViewD, AsArray, Axis, Dimension};
use xc_integrate_core::pass::{Pass, PassError, PointOutputs, Pointwise, SymmetricMatrix, Variables};
use xc_integrate_core::plan::Plan;
use xc_integrate_functional::Expression;

use super::on_grid::{check_finite, check_shape, variables_by_count};
use super::{Integrand, energy_density, flat};
use crate::engine::Engine;
use crate::{Density, Error, Integrator};

/// The most matrices in one pass. They share a collocation; more would only crowd the cache.
const MATRICES_A_PASS: usize = 12;

/// The second derivatives of a functional at one density, on the points of the integrator that made them.
pub struct Kernel {
    plan: Weak<Plan>,
    kind: Variables,
    /// The matrices in one trial.
    spins: usize,
    /// `[pair of variables][point]`, in the order of [`pairs`].
    values: Array2<f64>,
    batch_electrons: Vec<f64>,
}

/// Which change in a restricted density a kernel answers to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Excitation {
    /// Any change in the density's own matrices.
    Direct,
    /// Half of the trial is added to alpha, and half taken from beta.
    Triplet,
}

impl Excitation {
    /// The variables of the spins that the functional sees, and those that a trial changes.
    pub fn spins<'g>(self, variables: &[Expression<'g>]) -> (Vec<Expression<'g>>, Vec<Expression<'g>>) {
        if self == Self::Direct {
            return (variables.to_vec(), variables.to_vec());
        }
        let spin_density: Vec<_> = variables.iter().map(|total| total.evaluated_as(0.0)).collect();
        let spin =
            |sign: f64| variables.iter().zip(&spin_density).map(move |(&total, &m)| (total + sign * m) / 2.0);
        (spin(1.0).chain(spin(-1.0)).collect(), spin_density.clone())
    }

    /// The lower triangle of the second derivatives of `energy`, a function of the spins' variables.
    pub fn hessian<'g>(
        self,
        variables: &[Expression<'g>],
        energy: impl FnOnce(&[Expression<'g>]) -> Expression<'g>,
    ) -> Vec<Expression<'g>> {
        let (spins, changed) = self.spins(variables);
        let slopes = energy(&spins).gradient(&changed);
        slopes.iter().enumerate().flat_map(|(row, slope)| slope.gradient(&changed[..=row])).collect()
    }
}

/// The row and column of each element of a lower triangle.
fn pairs(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|row| (0..=row).map(move |column| (row, column)))
}

/// The inverse of [`pairs`], for either triangle.
fn pair_index(row: usize, column: usize) -> usize {
    row.max(column) * (row.max(column) + 1) / 2 + row.min(column)
}

impl Integrator {
    /// The derivative of [`exc_vxc`](Self::exc_vxc)'s matrices by the density, to [`contract`](Self::contract)
    /// with trial matrices. For a restricted density it is the singlet kernel.
    ///
    /// There is none for VV10, which most TDDFT leaves out (see [`without_vv10`](crate::Functional::without_vv10)),
    /// or for a non-collinear density.
    pub fn kernel<'a>(
        &mut self,
        integrand: impl Into<Integrand<'a>>,
        density: impl Density,
    ) -> Result<Kernel, Error> {
        let density = self.read(&density)?.0;
        ground_state(&mut self.engine, integrand.into(), &density, Excitation::Direct)
    }

    /// The kernel of a restricted density for the spin density: a trial X adds X/2 to alpha and −X/2 to beta,
    /// and the contraction gives the change in alpha's matrix.
    pub fn triplet_kernel<'a>(
        &mut self,
        integrand: impl Into<Integrand<'a>>,
        density: impl Density,
    ) -> Result<Kernel, Error> {
        let density = self.read(&density)?.0;
        if density.len() != 1 {
            return Err(Error::TripletOfOpenShell);
        }
        ground_state(&mut self.engine, integrand.into(), &density, Excitation::Triplet)
    }

    /// The change in the potential matrices for each trial, which is shaped like the density or is a stack of such.
    ///
    /// Only a trial's symmetric part changes a density. The tolerance is relative to its largest element.
    pub fn contract<'a, D: Dimension>(
        &mut self,
        kernel: &Kernel,
        trials: impl AsArray<'a, f64, D>,
    ) -> Result<Array<f64, D>, Error> {
        let trials = trials.into();
        self.check_owns(kernel)?;
        let mut matrices = self.read_trials(kernel.spins, trials.view().into_dyn())?;
        let sets = matrices.len() / kernel.spins;
        let sets_a_pass = sets.div_ceil(matrices.len().div_ceil(MATRICES_A_PASS).max(1)).max(1);
        let mut changes = Vec::new();
        for group in matrices.chunks_mut(sets_a_pass * kernel.spins) {
            changes.extend(contract(&mut self.engine, kernel, group)?);
        }
        Ok(self.layout.join(changes, trials.raw_dim()))
    }

    /// A kernel's values as `[spin][variable][spin][variable][point]`, with no weights in them.
    /// The variables are those of [`density_on_grid`](Self::density_on_grid).
    pub fn kernel_on_grid(&self, kernel: &Kernel) -> Result<Array5<f64>, Error> {
        self.check_owns(kernel)?;
        let (spins, count) = (kernel.spins, kernel.kind.count());
        let size = spins * count;
        let square: Vec<_> = (0..size * size).map(|place| pair_index(place / size, place % size)).collect();
        let values = self.engine.to_callers_order(kernel.values.view())?.select(Axis(0), &square);
        let shape = (spins, count, spins, count, self.point_count());
        Ok(values.into_shape_clone(shape).expect("the sizes agree"))
    }

    /// A kernel from values laid out as [`kernel_on_grid`](Self::kernel_on_grid) gives them; only their lower
    /// triangle is read. `ground_density` is ρ as `[spin][point]`, which tells the screening where they are large.
    pub fn kernel_from_grid(
        &self,
        values: ArrayView5<f64>,
        ground_density: ArrayView2<f64>,
    ) -> Result<Kernel, Error> {
        let (engine, (spins, count, ..)) = (&self.engine, values.dim());
        let (kind, spins) = (variables_by_count(count)?, spins.clamp(1, 2));
        check_shape("kernel", values.shape(), &[spins, count, spins, count, engine.point_count])?;
        check_shape(
            "ground density",
            ground_density.shape(),
            &[ground_density.nrows().clamp(1, 2), engine.point_count],
        )?;
        let element = |(row, column)| {
            values.slice_move(ndarray::s![row / count, row % count, column / count, column % count, ..])
        };
        let triangle = || pairs(spins * count).map(element);
        check_finite("kernel", triangle())?;
        check_finite("ground density", ground_density.rows())?;
        let batch_electrons =
            batch_electrons(&engine.plan, engine.to_plans_order(ground_density.rows()).view());
        let values = engine.to_plans_order(triangle());
        Ok(Kernel { plan: Arc::downgrade(&engine.plan), kind, spins, values, batch_electrons })
    }

    fn check_owns(&self, kernel: &Kernel) -> Result<(), Error> {
        if kernel.plan.as_ptr() == Arc::as_ptr(&self.engine.plan) {
            Ok(())
        } else {
            Err(Error::ForeignKernel)
        }
    }

    fn read_trials(&self, spins: usize, trials: ArrayViewD<f64>) -> Result<Vec<SymmetricMatrix>, Error> {
        let one = &[spins, self.function_count(), self.function_count()][usize::from(spins == 1)..];
        if !trials.shape().ends_with(one) || trials.ndim() > one.len() + 1 {
            return Err(Error::TrialShape { found: trials.shape().to_vec(), density: one.to_vec() });
        }
        let layout = &self.layout;
        self.engine
            .device
            .install(|| layout.symmetric_parts(trials))
            .map_err(|index| Error::TrialNotFinite { index })
    }
}

fn ground_state(
    engine: &mut Engine,
    integrand: Integrand,
    density: &[SymmetricMatrix],
    excitation: Excitation,
) -> Result<Kernel, Error> {
    if density.len() > 2 {
        return Err(Error::NonCollinearKernel);
    }
    let (kind, (values, batch_electrons)) = match integrand {
        Integrand::Functional(functional) if functional.vv10().is_none() => {
            let kind = Variables::from(functional.family());
            let pointwise = Pointwise::record(kind, 0, density.len(), |_, variables| PointOutputs {
                arrays: excitation.hessian(variables, |spins| energy_density(functional, kind, spins)),
                ..Default::default()
            });
            let output = engine.run(Pass::new(&pointwise, density))?;
            (kind, (output.arrays.remove_axis(Axis(0)), output.batch_electrons))
        }
        Integrand::Callback(callback) => {
            (callback.family().into(), callback.hessian(engine, density, excitation)?)
        }
        Integrand::Functional(_) | Integrand::Vv10(_) => return Err(Error::Vv10Kernel),
    };
    Ok(Kernel { plan: Arc::downgrade(&engine.plan), kind, spins: density.len(), values, batch_electrons })
}

/// Runs some trials in one pass, each scaled by a power of two so that its largest element is about 1.
fn contract(
    engine: &mut Engine,
    kernel: &Kernel,
    trials: &mut [SymmetricMatrix],
) -> Result<Vec<Array2<f64>>, PassError> {
    let mut factors = Vec::new();
    for trial in trials.chunks_mut(kernel.spins) {
        let largest = trial.iter().map(SymmetricMatrix::largest).fold(0.0, f64::max);
        let factor = largest.log2().ceil().clamp(-1022.0, 1022.0).exp2();
        trial.iter_mut().for_each(|matrix| matrix.scale(factor.recip()));
        factors.extend(std::iter::repeat_n(factor, kernel.spins));
    }
    let pointwise = Pointwise::record(kernel.kind, kernel.values.nrows(), kernel.spins, |values, changes| {
        let response = |row| {
            let terms =
                changes.iter().enumerate().map(|(column, &change)| values[pair_index(row, column)] * change);
            terms.fold(changes[0].constant(0.0), |sum, term| sum + term)
        };
        PointOutputs { potentials: (0..changes.len()).map(response).collect(), ..Default::default() }
    });
    let (arrays, batch_electrons) = (flat(kernel.values.view()), Some(&kernel.batch_electrons[..]));
    let mut changes = engine.run(Pass { arrays, batch_electrons, ..Pass::new(&pointwise, trials) })?.matrices;
    changes.iter_mut().zip(factors).for_each(|(change, factor)| *change *= factor);
    let is_finite =
        changes.iter().all(|change| flat(change.view()).iter().all(|element| element.is_finite()));
    if is_finite { Ok(changes) } else { Err(PassError::NotFinite) }
}

/// `Σ |w ρ|` of each batch's emptiest spin, leaving out one that is empty everywhere.
fn batch_electrons(plan: &Plan, density: ArrayView2<f64>) -> Vec<f64> {
    let filled: Vec<_> = density.outer_iter().filter(|spin| spin.iter().any(|&value| value != 0.0)).collect();
    let of_batch = |batch: usize| {
        let points = || plan.points_of(batch).iter().zip(batch * plan.shape.batch_points..);
        let electrons =
            filled.iter().map(|spin| points().map(|(point, at)| (point.weight * spin[at]).abs()).sum());
        electrons.fold(f64::INFINITY, f64::min)
    };
    (0..plan.batches.len()).map(of_batch).collect()
}
