//! Properties of every functional over the physical domain and just outside it.

use std::sync::LazyLock;

use fastrand::Rng;
use fearless_simd::Level;
use xc_integrate_functional::{Functional, Program};

use crate::common::{evaluate, kernel_program, largest, log_uniform, run, run_every_way};

/// ρ, ∇ρ, τ and ∇²ρ for a density, a gradient length and τ − τ_W in units of the uniform gas's τ.
fn spin(random: &mut Rng, density: f64, slope: f64, alpha: f64) -> Vec<f64> {
    let direction = [(); 3].map(|_| random.f64() - 0.5);
    let length = direction.iter().map(|part| part * part).sum::<f64>().sqrt();
    let [x, y, z] = direction.map(|part| part * slope / length);
    let uniform = 0.3 * (3.0 * std::f64::consts::PI.powi(2)).powf(2.0 / 3.0) * density.powf(5.0 / 3.0);
    let tau = slope * slope / (8.0 * density) + alpha * uniform;
    vec![density, x, y, z, tau, 8.0 * (random.f64() - 0.5) * tau]
}

fn ordinary_spin(random: &mut Rng) -> Vec<f64> {
    let density = log_uniform(random, -3.0, 2.0);
    let slope = density.powf(4.0 / 3.0) * log_uniform(random, -1.0, 1.3);
    let alpha = 4.0 * random.f64();
    spin(random, density, slope, alpha)
}

fn extreme_spin(random: &mut Rng) -> Vec<f64> {
    let density = log_uniform(random, -20.0, 9.0);
    let slope = if random.u8(..8) == 0 { 0.0 } else { density * log_uniform(random, -12.0, 8.0) };
    let alphas = [0.0, 1.0, 2.5, 3.0 * random.f64(), log_uniform(random, -10.0, 20.0)];
    let alpha = random.choice(alphas).unwrap();
    let mut values = spin(random, density, slope, alpha);
    match random.u8(..12) {
        0 => values.fill(0.0),
        1 => values[0] = 0.0,
        2 => values[0] = -1e-14,
        3 => values[4] = 0.0,
        4 => values[4] = -1e-14,
        5 => values[4] *= random.f64(),
        6 => values[5] = 0.0,
        7 => values[5] *= log_uniform(random, 0.0, 6.0),
        _ => {}
    }
    values
}

fn points(count: usize, spin_count: usize, spin: fn(&mut Rng) -> Vec<f64>) -> Vec<Vec<f64>> {
    let mut random = Rng::with_seed(7);
    (0..count).map(|_| (0..spin_count).flat_map(|_| spin(&mut random)).collect()).collect()
}

/// Each formula once, with its programs for one and two spins. A named functional is a weighted sum of them.
static FORMULAS: LazyLock<Vec<(Functional, [Program; 2])>> = LazyLock::new(|| {
    let entries = Functional::part_names().chain(Functional::names()).map(|name| name.parse().unwrap());
    let formulas = entries.filter(|entry: &Functional| entry.recipe().parse().as_ref() == Ok(entry));
    formulas.map(|formula| (formula.clone(), [1, 2].map(|spins| kernel_program(&formula, spins)))).collect()
});

fn each_case(check: impl Fn(&Functional, usize, &Program)) {
    assert!(FORMULAS.len() > 80);
    for (functional, [restricted, unrestricted]) in &*FORMULAS {
        check(functional, 1, restricted);
        check(functional, 2, unrestricted);
    }
}

fn assert_finite(functional: &Functional, spin_count: usize, program: &Program) {
    let mut points = points(3000, spin_count, extreme_spin);
    if spin_count == 2 {
        // Gradients that cancel.
        points[..200].iter_mut().for_each(|point| (1..4).for_each(|axis| point[6 + axis] = -point[axis]));
    }
    for (point, outputs) in points.iter().zip(run(program, Level::new(), &points)) {
        assert!(outputs.iter().all(|value| value.is_finite()), "{functional}, {point:?}: {outputs:?}");
    }
}

#[test]
fn energy_and_two_derivatives_are_finite_everywhere() {
    each_case(assert_finite);
}

#[test]
fn they_are_finite_at_both_ends_of_the_range_of_omega() {
    for name in ["lda_x_erf", "ityh", "wpbeh", "hjs_pbe"] {
        for omega in [1e-6, 1e3] {
            let functional = name.parse::<Functional>().unwrap().with_omega(omega).unwrap();
            (1..=2).for_each(|spins| assert_finite(&functional, spins, &kernel_program(&functional, spins)));
        }
    }
}

#[test]
fn everything_is_zero_below_the_threshold() {
    each_case(|functional, spin_count, program| {
        let spins = [[0.0; 6], [-1e-9, 1e-5, 0.0, 0.0, -1e-9, 1.0], [4e-16, 1e-15, 0.0, 1e-8, 1e-3, -1.0]];
        let points = spins.map(|spin| spin.repeat(spin_count));
        for (way, outputs) in run_every_way(program, &points) {
            assert!(outputs.concat().iter().all(|&value| value == 0.0), "{functional}, {way}: {outputs:?}");
        }
    });
}

#[test]
fn a_density_that_is_not_a_number_is_not_screened_away() {
    each_case(|functional, spin_count, program| {
        let point = [f64::NAN, 0.1, 0.1, 0.1, 0.1, 0.1].repeat(spin_count);
        for (way, outputs) in run_every_way(program, &[point]) {
            assert!(outputs[0][0].is_nan(), "{functional}, {way}");
        }
    });
}

#[test]
fn the_tape_agrees_with_the_scalar_evaluator() {
    each_case(|functional, spin_count, program| {
        let points = points(64, spin_count, ordinary_spin);
        let results = run_every_way(program, &points);
        let first_order = 1 + 6 * spin_count;
        for (way, outputs) in &results[1..] {
            for (tape, scalar) in outputs.iter().zip(&results[0].1) {
                for order in [0..1, 1..first_order, first_order..scalar.len()] {
                    let allowed = 1e-11 * largest(&scalar[order.clone()]);
                    for index in order {
                        let (tape, scalar) = (tape[index], scalar[index]);
                        assert!(
                            (tape - scalar).abs() <= allowed,
                            "{functional}, {way}, {index}: {tape}, {scalar}"
                        );
                    }
                }
            }
        }
    });
}

#[test]
fn a_total_density_is_two_equal_spins_for_less_work() {
    for (functional, [restricted, unrestricted]) in &*FORMULAS {
        assert!(restricted.operation_count() < unrestricted.operation_count(), "{functional}");
        for total in points(10, 1, ordinary_spin) {
            let half: Vec<f64> = total.iter().map(|value| value / 2.0).collect();
            let (one, two) = (evaluate(restricted, &total), evaluate(unrestricted, &half.repeat(2)));
            for index in 0..7 {
                let (one, two, allowed) = (one[index], two[index], 1e-12 * largest(&one[..7]));
                assert!((one - two).abs() <= allowed, "{functional}, output {index}: {one}, {two}");
            }
        }
    }
}
