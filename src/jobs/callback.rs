//! A functional that the caller evaluates, in Libxc's variables and layout.
//!
//! Around each point's density it is its own Taylor series in those variables, so the chain rule to the
//! variables of a pass comes from differentiating that series by machine.

use ndarray::{Array2, ArrayView2, Axis, concatenate, s};
use xc_integrate_core::pass::{SymmetricMatrix, Variables};
use xc_integrate_functional::{Channel, Expression, Invariants};

use super::energies::sums_by_atom;
use super::kernel::Excitation;
use super::on_grid::Sampled;
use super::{OnHost, Tabulated, spin};
use crate::engine::Engine;
use crate::{Error, Family};

/// The points in one call: few enough to stay in cache, enough to hide an interpreter's overhead.
const POINTS_A_CALL: usize = 8192;

/// A callback never sees a point of lower density. Libxc's thresholds are all above this.
const LEAST_DENSITY: f64 = 1e-33;

/// Whatever a [`Callback`] fails with.
pub type CallbackError = Box<dyn std::error::Error + Send + Sync>;

type Evaluate<'a> = dyn Fn(LibxcPoints) -> Result<(), CallbackError> + 'a;

/// A functional that the caller evaluates on the host, for instance with its own Libxc.
pub struct Callback<'a> {
    family: Family,
    evaluate: Box<Evaluate<'a>>,
}

/// Some points for a [`Callback`] to evaluate. Each slice is laid out as in Libxc, `[point][component]`, and is
/// empty if the family or the job has no use for it. The outputs start at zero.
#[derive(Debug)]
#[non_exhaustive]
pub struct LibxcPoints<'a> {
    /// The number of points.
    pub count: usize,
    /// Whether there are two spins. A triplet kernel needs two, even for a restricted density.
    pub is_polarised: bool,
    /// `rho`, `sigma`, `lapl` and `tau`.
    pub variables: [&'a [f64]; 4],
    /// `zk`: the energy for each electron.
    pub energy: &'a mut [f64],
    /// `vrho`, `vsigma`, `vlapl` and `vtau`.
    pub first: [&'a mut [f64]; 4],
    /// For a kernel: `v2rho2`, `v2rhosigma`, `v2rholapl`, `v2rhotau`, `v2sigma2`, `v2sigmalapl`, `v2sigmatau`,
    /// `v2lapl2`, `v2lapltau` and `v2tau2`.
    pub second: [&'a mut [f64]; 10],
}

impl<'a> Callback<'a> {
    /// `evaluate` is called many times a job, always on the thread that called the job.
    pub fn new(family: Family, evaluate: impl Fn(LibxcPoints) -> Result<(), CallbackError> + 'a) -> Self {
        Self { family, evaluate: Box::new(evaluate) }
    }

    /// What the functional needs of the density.
    pub fn family(&self) -> Family {
        self.family
    }

    pub(super) fn tabulate(
        &self,
        engine: &mut Engine,
        density: &[SymmetricMatrix],
    ) -> Result<Tabulated, Error> {
        let kind = self.family.into();
        let Sampled { variables, spin_electrons, .. } = Sampled::new(engine, kind, density)?;
        let series = Series::new(self.family, density.len() > 1, false);
        let mut potential =
            self.map(&series, Excitation::Direct, variables.view(), |variables, values| {
                let [up, down] = spin::densities(kind, variables);
                [vec![values[0] * (up + down)], series.energy(variables, values).gradient(variables)].concat()
            })?;
        let by_weight = potential.row(0).to_owned();
        potential.slice_collapse(s![1.., ..]);
        let exc = sums_by_atom(&engine.plan, by_weight.view()).sum();
        Ok(Tabulated { exc, spin_electrons, kind, by_weight, potential })
    }

    /// The values of a kernel, and the electrons of each batch.
    pub(super) fn hessian(
        &self,
        engine: &mut Engine,
        density: &[SymmetricMatrix],
        excitation: Excitation,
    ) -> Result<(Array2<f64>, Vec<f64>), Error> {
        let Sampled { variables, batch_electrons, .. } = Sampled::new(engine, self.family.into(), density)?;
        let series = Series::new(self.family, density.len() > 1 || excitation == Excitation::Triplet, true);
        let values = self.map(&series, excitation, variables.view(), |variables, values| {
            excitation.hessian(variables, |spins| series.energy(spins, values))
        })?;
        Ok((values, batch_electrons))
    }

    /// Calls back for all points, and gives what `chain_rule` makes of the variables and the callback's values.
    fn map(
        &self,
        series: &Series,
        excitation: Excitation,
        variables: ArrayView2<f64>,
        chain_rule: impl for<'g> Fn(&[Expression<'g>], &[Expression<'g>]) -> Vec<Expression<'g>>,
    ) -> Result<Array2<f64>, Error> {
        let count = variables.nrows();
        let to_libxc = OnHost::record(count, |variables| series.invariants(&excitation.spins(variables).0));
        let from_libxc = OnHost::record(count + series.output_widths.iter().sum::<usize>(), |inputs| {
            chain_rule(&inputs[..count], &inputs[count..])
        });
        let mut results = Array2::zeros((from_libxc.output_count, variables.ncols()));
        let targets = results.axis_chunks_iter_mut(Axis(1), POINTS_A_CALL);
        for (variables, mut target) in variables.axis_chunks_iter(Axis(1), POINTS_A_CALL).zip(targets) {
            let values = self.call(series, to_libxc.run(variables).view())?;
            target.assign(&from_libxc.run(concatenate![Axis(0), variables, values].view()));
        }
        Ok(results)
    }

    /// From and to `[component][point]`. Points with no density get zeros.
    fn call(&self, series: &Series, invariants: ArrayView2<f64>) -> Result<Array2<f64>, Error> {
        let spins = series.widths[0];
        let has_density = |&point: &usize| (0..spins).any(|spin| invariants[[spin, point]] > LEAST_DENSITY);
        let kept: Vec<usize> = (0..invariants.ncols()).filter(has_density).collect();
        let mut rows = invariants.outer_iter();
        let inputs = series.widths.map(|width| {
            let group: Vec<_> = rows.by_ref().take(width).collect();
            kept.iter().flat_map(|&point| group.iter().map(move |row| row[point])).collect::<Vec<f64>>()
        });
        let mut outputs = series.output_widths.map(|width| vec![0.0; width * kept.len()]);
        if !kept.is_empty() {
            let [energy, v1, v2, v3, v4, second @ ..] = outputs.each_mut().map(Vec::as_mut_slice);
            let (variables, first) = (inputs.each_ref().map(Vec::as_slice), [v1, v2, v3, v4]);
            let points =
                LibxcPoints { count: kept.len(), is_polarised: spins == 2, variables, energy, first, second };
            (self.evaluate)(points).map_err(Error::Callback)?;
        }
        if !outputs.iter().flatten().all(|value| value.is_finite()) {
            return Err(Error::Callback("it gave a value that is not finite".into()));
        }
        let mut values = Array2::zeros((series.output_widths.iter().sum(), invariants.ncols()));
        let components = outputs.iter().zip(series.output_widths).flat_map(|(output, width)| {
            (0..width).map(move |component| output.iter().skip(component).step_by(width))
        });
        for (mut row, component) in values.outer_iter_mut().zip(components) {
            kept.iter().zip(component).for_each(|(&point, &value)| row[point] = value);
        }
        Ok(values)
    }
}

/// The layout of a callback's inputs and outputs.
struct Series {
    kind: Variables,
    /// The components of `rho`, `sigma`, `lapl` and `tau`.
    widths: [usize; 4],
    /// The components of the energy, the first derivatives and the second ones.
    output_widths: [usize; 15],
    /// For each second derivative in turn, the two components that it is by.
    pairs: Vec<(usize, usize)>,
}

impl Series {
    fn new(family: Family, is_polarised: bool, is_second_order: bool) -> Self {
        let needs = [Family::Lda, Family::Gga, Family::Laplacian, Family::MetaGga];
        let all = if is_polarised { [2, 3, 2, 2] } else { [1; 4] };
        let widths: [usize; 4] =
            std::array::from_fn(|group| if family >= needs[group] { all[group] } else { 0 });
        let components = |group: usize| widths[..group].iter().sum::<usize>()..widths[..=group].iter().sum();
        let (mut output_widths, mut pairs) = ([0; 15], Vec::new());
        output_widths[0] = 1;
        output_widths[1..5].copy_from_slice(&widths);
        let blocks = (0..4).flat_map(|first| (first..4).map(move |second| (first, second)));
        for (width, (first, second)) in output_widths[5..].iter_mut().zip(blocks).filter(|_| is_second_order)
        {
            let before = pairs.len();
            pairs.extend(
                components(first)
                    .flat_map(|a| components(second).filter(move |&b| b >= a).map(move |b| (a, b))),
            );
            *width = pairs.len() - before;
        }
        Self { kind: family.into(), widths, output_widths, pairs }
    }

    /// Libxc's variables, group after group. Rounding can leave ρ or τ just below zero; they are raised to it.
    fn invariants<'g>(&self, variables: &[Expression<'g>]) -> Vec<Expression<'g>> {
        let (spins, sigma) = match spin::invariants(self.kind, variables) {
            Invariants::Restricted(total) => (vec![total], vec![total.sigma]),
            Invariants::Unrestricted { spins, cross_sigma } => {
                (spins.to_vec(), vec![spins[0].sigma, cross_sigma, spins[1].sigma])
            }
        };
        let each = |field: fn(&Channel<'g>) -> Expression<'g>| spins.iter().map(field).collect();
        let (density, tau) = (each(|spin| spin.density.raised_to(0.0)), each(|spin| spin.tau.raised_to(0.0)));
        let groups: [Vec<_>; 4] = [density, sigma, each(|spin| spin.laplacian), tau];
        groups.into_iter().zip(self.widths).flat_map(|(group, width)| group.into_iter().take(width)).collect()
    }

    /// An expression whose derivatives are the functional's, given the callback's `values`.
    fn energy<'g>(&self, variables: &[Expression<'g>], values: &[Expression<'g>]) -> Expression<'g> {
        let steps: Vec<_> = self.invariants(variables).iter().map(|value| value.evaluated_as(0.0)).collect();
        let (first, second) = values[1..].split_at(steps.len());
        let linear = first.iter().zip(&steps).map(|(&slope, &step)| slope * step);
        let quadratic = second
            .iter()
            .zip(&self.pairs)
            .map(|(&curvature, &(a, b))| curvature * steps[a] * steps[b] * if a == b { 0.5 } else { 1.0 });
        linear.chain(quadratic).fold(values[0].constant(0.0), |sum, term| sum + term)
    }
}
