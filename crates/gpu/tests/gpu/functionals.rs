//! Every formula, as a shader, against the stored values from Libxc.

#[path = "../../../functional/tests/functional/reference.rs"]
mod stored;

use std::collections::BTreeSet;

use ndarray::Axis;
use xc_integrate_core::pass::{Backend, Pass, PointOutputs, Pointwise, Variables};
use xc_integrate_gpu::GpuBackend;

use self::stored::{Reference, stored_outputs};
use crate::{GPUS, TOLERANCE, plan, shell};

fn check_all(spin_count: usize) {
    let Reference { points, cases } = Reference::load(spin_count);
    let plan = plan(&[shell(0, &[(1.0, 1.0)])], 1, 0.0, TOLERANCE);
    let column = |variable: usize| points.iter().map(move |point| point[variable]).cycle();
    let arrays: Vec<f64> =
        (0..points[0].len()).flat_map(|variable| column(variable).take(plan.points.len())).collect();
    let mut backend = GpuBackend::new(GPUS[0].clone(), plan);

    // Compiling takes the time, so a mixture runs only if it brings a formula that has not run yet.
    let (mut seen, mut failures) = (BTreeSet::new(), Vec::new());
    for case in cases {
        let (functional, known) = (case.functional(), seen.len());
        let recipe = functional.recipe();
        seen.extend(recipe.split([' ', '*']).filter(|word| word.contains('_')).map(str::to_owned));
        if seen.len() == known && case.omega.is_none() {
            continue;
        }
        let pointwise = Pointwise::record(Variables::Density, points[0].len(), 0, |point, _| PointOutputs {
            arrays: stored_outputs(&functional, point),
            ..Default::default()
        });
        let output = backend.run(&Pass { arrays: &arrays, ..Pass::new(&pointwise, &[]) }).unwrap();
        let at_point = |point| output.arrays.index_axis(Axis(2), point).iter().copied().collect();
        failures.extend(case.mismatches(&(0..points.len()).map(at_point).collect::<Vec<_>>()));
    }
    assert!(seen.len() > 80, "{seen:?}");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn unpolarised_formulas_match_libxc() {
    check_all(1);
}

#[test]
fn polarised_formulas_match_libxc() {
    check_all(2);
}
