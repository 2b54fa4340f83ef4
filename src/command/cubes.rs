//! Cube files of the density, the spin density and the XC energy density.

use xc_integrate::ndarray::{Array1, ArrayView2, Axis, s};
use xc_integrate::{Cube, Family, Integrator, Quadrature, Settings};

use super::entries::Entry;
use super::integrate::Outputs;
use super::options::Options;
use super::problem::Spin;
use super::run::Runner;

/// The points of the cubes, if any are asked for.
pub fn lattice(options: &Options, entry: &Entry) -> anyhow::Result<Option<Cube>> {
    let output = &options.output;
    let around = || Cube::around(entry.molecule(), output.cube_spacing, output.cube_margin);
    Ok(output.has_cubes().then(around).transpose()?)
}

pub fn write(runner: &Runner, settings: &Settings, outputs: &mut Outputs) -> anyhow::Result<()> {
    let Runner { options, entry, problem, bar, .. } = runner;
    let Some(cube) = lattice(options, entry)? else { return Ok(()) };
    bar.show("cubes");
    let mut integrator = {
        let positions = cube.positions_bohr();
        // With weights of 1, the tolerance holds for each value.
        let points = Quadrature::new(&positions, &vec![1.0; positions.len()])?;
        Integrator::with_points(entry.molecule(), entry.basis(), &points, settings)?
    };
    let mut fields = Vec::new();
    if outputs.contains_key("cube-density") || outputs.contains_key("cube-spin") {
        let values = integrator.density_on_grid(Family::Lda, &problem.density)?;
        let (values, spin) = (values.index_axis(Axis(1), 0), problem.facts.spin);
        let total = values.slice(s![..spin.matrices_in_total(), ..]).sum_axis(Axis(0));
        fields.push(("cube-density", "Electron density, 1/bohr^3".to_owned(), total));
        fields.push(("cube-spin", "Spin density, 1/bohr^3".to_owned(), spin_density(spin, values)));
    }
    if outputs.contains_key("cube-exc") {
        let functional = &runner.functionals[0];
        let title = format!("Semilocal XC energy density, hartree/bohr^3, of {}", functional.name());
        fields.push(("cube-exc", title, integrator.energy_on_grid(functional, &problem.density)?));
    }
    for (name, title, values) in fields {
        if let Some(file) = outputs.remove(name) {
            cube.write(file, &title, entry.molecule(), &entry.nuclear_charges(), values.view())?;
        }
    }
    Ok(())
}

/// From `[matrix][point]`: alpha less beta, or the length of a magnetisation that is not collinear.
fn spin_density(spin: Spin, values: ArrayView2<f64>) -> Array1<f64> {
    values.map_axis(Axis(0), |point| match spin {
        Spin::Restricted => 0.0,
        Spin::Unrestricted => point[0] - point[1],
        Spin::NonCollinear => point[1].hypot(point[2]).hypot(point[3]),
    })
}
