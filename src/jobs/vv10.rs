//! Nonlocal correlation: Vydrov and Van Voorhis, J. Chem. Phys. 133, 244103 (2010).
//!
//! `E = Σ_i w_i ρ_i (β − ¾ S_i)`, with `S_i = Σ_j w_j ρ_j / (g_i g_j (g_i + g_j))` and `g = ω R² + κ`.

use std::f64::consts::PI;

use ndarray::{Array1, Array2, ArrayView1, Axis};
use xc_integrate_core::pass::{PassError, Site, SymmetricMatrix, Variables};
use xc_integrate_core::plan::Plan;

use super::energies::sums_by_atom;
use super::on_grid::Sampled;
use super::{OnHost, Tabulated};
use crate::engine::Engine;
use crate::{Atom, Error, Vv10};

/// Points of lower density are left out, as in PySCF. Their ω and κ would be mostly rounding.
const LEAST_DENSITY: f64 = 1e-8;

/// The share of the tolerance that points of small weight may take with them.
const DROPPED_SHARE: f64 = 0.05;

/// The energy and its derivatives by the total density.
pub(super) struct Nonlocal {
    pub table: Tabulated,
    pub total: SymmetricMatrix,
    /// Each point's energy over its weight, a pair's being shared equally.
    pub energy: Array1<f64>,
    /// `[axis][point]`: the derivative through the distances, if forces were asked for.
    pub by_position: Array2<f64>,
}

pub(super) fn tabulate(
    engine: &mut Engine,
    parameters: Vv10,
    density: &[SymmetricMatrix],
    with_forces: bool,
) -> Result<Nonlocal, Error> {
    if !((1e-3..=1e3).contains(&parameters.b) && (0.0..=1e3).contains(&parameters.c)) {
        return Err(Error::Vv10Parameters { b: parameters.b, c: parameters.c });
    }
    let total = match density {
        [alpha, beta] => {
            engine.device.install(|| SymmetricMatrix::new((&alpha.view() + &beta.view()).view()))
        }
        _ => Ok(density[0].clone()),
    };
    let total = total.map_err(|_| PassError::NotFinite)?;
    let sampled = Sampled::new(engine, Variables::Gradient, std::slice::from_ref(&total))?;
    let (plan, rho) = (engine.plan.clone(), sampled.variables.row(0));
    let beta = (3.0 / parameters.b.powi(2)).powf(0.75) / 32.0;
    let kept = points_that_count(&plan, rho, beta);
    let local = local_values(parameters).run(sampled.variables.select(Axis(1), &kept).view());
    let site = |(&index, local): (&usize, ArrayView1<f64>)| Site {
        position_bohr: plan.points[index].position_bohr,
        frequency: local[0],
        kappa: local[5],
        electrons: plan.points[index].weight * rho[index],
    };
    let sites: Vec<Site> = kept.iter().zip(local.columns()).map(site).collect();
    let own = engine.own_targets(&kept)?;
    let sums = engine.pair_sums(&sites, own.clone(), with_forces)?;

    let (mut energy, mut by_weight) = (Array1::zeros(rho.len()), Array1::zeros(rho.len()));
    let (mut potential, mut by_position) = (Array2::zeros((4, rho.len())), Array2::zeros((3, rho.len())));
    // A point stands at either end of its pairs, so each derivative takes its sum twice.
    for (target, sums) in own.zip(sums) {
        let (index, site, local) = (kept[target], &sites[target], local.column(target));
        energy[index] = rho[index] * (beta - 0.75 * sums.value);
        by_weight[index] = rho[index] * (beta - 1.5 * sums.value);
        potential[[0, index]] = beta - 1.5 * sums.value;
        for variable in 0..4 {
            let slope = sums.by_frequency * local[1 + variable] + sums.by_kappa * local[6 + variable];
            potential[[variable, index]] -= 1.5 * rho[index] * slope;
        }
        (0..3).for_each(|axis| by_position[[axis, index]] = -1.5 * site.electrons * sums.by_position[axis]);
    }
    let (exc, spin_electrons) = (sums_by_atom(&plan, energy.view()).sum(), sampled.spin_electrons);
    if !exc.is_finite() {
        return Err(PassError::NotFinite.into());
    }
    let table = Tabulated { exc, spin_electrons, kind: Variables::Gradient, by_weight, potential };
    Ok(Nonlocal { table, total, energy, by_position })
}

/// Leaves out the points of least weight too, such as those deep in another atom's cell: a tenth of a Becke grid.
/// The potential is about β, so a point adds about `β w ρ` to the energy and `β w φ²` to a matrix.
fn points_that_count(plan: &Plan, rho: ArrayView1<f64>, beta: f64) -> Vec<usize> {
    let size = |index: usize| {
        let point = &plan.points[index];
        let squared_distance = |atom: &Atom| {
            (0..3).map(|axis| (atom.position_bohr[axis] - point.position_bohr[axis]).powi(2)).sum()
        };
        // At r bohr from its centre, a ghost's too, no normalised function has φ² or |φ ∇φ| much above 1/r⁴ or 1.
        let nearest_squared = plan.molecule.atoms().iter().map(squared_distance).fold(1.0, f64::min);
        beta * point.weight.abs() * rho[index].max(nearest_squared.max(1e-100).powi(-2))
    };
    let dense = (0..plan.points.len()).filter(|&index| rho[index] >= LEAST_DENSITY);
    let sized: Vec<(usize, f64)> = dense.map(|index| (index, size(index))).collect();
    let mut left = DROPPED_SHARE * plan.tolerance;
    let mut sizes: Vec<f64> = sized.iter().map(|&(_, size)| size).filter(|&size| size <= left).collect();
    sizes.sort_unstable_by(f64::total_cmp);
    let is_dropped = |size: &f64| {
        left -= size;
        left >= 0.0
    };
    let largest_dropped = sizes.into_iter().take_while(is_dropped).last().unwrap_or(0.0);
    let least_kept = largest_dropped.max(f64::MIN_POSITIVE);
    sized.into_iter().filter(|&(_, size)| size >= least_kept).map(|(index, _)| index).collect()
}

/// From ρ and ∇ρ to ω with its four derivatives, then κ with its four: eqs. 5, 6 and 9.
fn local_values(Vv10 { b, c }: Vv10) -> OnHost {
    OnHost::record(4, |variables| {
        let [rho, x, y, z] = [0, 1, 2, 3].map(|index| variables[index]);
        let gap_squared = c * ((x * x + y * y + z * z) / (rho * rho)).powi(2);
        let frequency = (gap_squared + 4.0 * PI / 3.0 * rho).sqrt();
        let kappa = 1.5 * PI * b * (rho / (9.0 * PI)).pow_ratio(1, 6);
        [frequency, kappa]
            .iter()
            .flat_map(|value| [vec![*value], value.gradient(variables)].concat())
            .collect()
    })
}

/// The derivative by each of a density's matrices, from that by the total density.
pub(super) fn spread(mut matrices: Vec<Array2<f64>>, count: usize) -> Vec<Array2<f64>> {
    match count {
        2 => matrices.push(matrices[0].clone()),
        4 => matrices.resize(count, Array2::zeros(matrices[0].raw_dim())),
        _ => {}
    }
    matrices
}
