//! The tape's own elementary functions against the standard library's.

use crate::common::{evaluate, levels, log_uniform, run};
use xc_integrate_functional::Program;

const NAMES: [&str; 7] = ["cbrt", "exp", "exp_m1", "ln", "ln_1p", "atan", "asinh"];

fn assert_within_ulps(arguments: impl Iterator<Item = f64>, ulps: f64) {
    let program = Program::record(1, |inputs| {
        let x = inputs[0];
        vec![x.cbrt(), x.exp(), x.exp_m1(), x.ln(), x.ln_1p(), x.atan(), x.asinh()]
    });
    let points: Vec<_> = arguments.flat_map(|x| [vec![x], vec![-x]]).collect();
    for level in levels() {
        for (point, outputs) in points.iter().zip(run(&program, level, &points)) {
            for ((name, ours), exact) in NAMES.iter().zip(outputs).zip(evaluate(&program, point)) {
                let flushed = *name == "exp" && ours == 0.0 && exact < 4e-308;
                let close = (ours - exact).abs() <= ulps * (exact.abs().next_up() - exact.abs());
                let same = ours == exact || (ours.is_nan() && exact.is_nan());
                assert!(
                    same || close || flushed,
                    "{name}({:e}), {level:?}: {ours:e}, not {exact:e}",
                    point[0]
                );
            }
        }
    }
}

#[test]
fn functions_are_accurate_at_every_scale() {
    let mut random = fastrand::Rng::with_seed(3);
    for (low, high) in [(-307.0, 307.0), (-18.0, 18.0), (-1.0, 1.0), (2.0, 3.0)] {
        assert_within_ulps((0..10_000).map(|_| log_uniform(&mut random, low, high)), 4.0);
    }
}

#[test]
fn functions_are_accurate_near_one() {
    let mut random = fastrand::Rng::with_seed(4);
    let offsets = (0..2000).map(|_| log_uniform(&mut random, -16.0, 0.0));
    assert_within_ulps(offsets.flat_map(|offset| [1.0 + offset, 1.0 - offset]), 4.0);
}

#[test]
fn functions_handle_the_ends_of_their_domains() {
    let arguments = [0.0, 1.0, 8.0, 709.78, 709.79, 710.3, f64::MIN_POSITIVE, 8e307, f64::INFINITY, f64::NAN];
    assert_within_ulps(arguments.into_iter(), 4.0);
}
