//! Programs and ways to run them, for all the tests.

use fearless_simd::Level;
use fearless_simd::prelude::*;
use xc_integrate_functional::{Functional, Program, SpinDensity, Tape};

pub use crate::reference::to_second_order;

/// Every SIMD level that this machine has.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lower = [best.as_avx2().map(Simd::level), best.as_sse4_2().map(Simd::level)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lower = [None];
    [best, Level::baseline()].into_iter().chain(lower.into_iter().flatten()).collect()
}

/// The energy to second order in ρ, ∇ρ, τ and ∇²ρ of each spin.
pub fn kernel_program(functional: &Functional, spin_count: usize) -> Program {
    Program::record(6 * spin_count, |inputs| {
        let spins: Vec<_> = (inputs.as_chunks().0.iter())
            .map(|&[density, x, y, z, tau, laplacian]| SpinDensity {
                density,
                gradient: [x, y, z],
                tau,
                laplacian,
            })
            .collect();
        to_second_order(functional.energy_density(&spins), inputs)
    })
}

pub fn evaluate(program: &Program, inputs: &[f64]) -> Vec<f64> {
    let mut outputs = vec![0.0; program.output_count()];
    program.evaluate(inputs, &mut outputs);
    outputs
}

/// Each point's outputs from the tape.
pub fn run(program: &Program, level: Level, points: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let count = points.len();
    let inputs: Vec<f64> =
        (0..program.input_count()).flat_map(|input| points.iter().map(move |point| point[input])).collect();
    let mut outputs = vec![f64::NAN; program.output_count() * count];
    // Whatever the scratch holds must not matter.
    Tape::new(program).run(level, count, &inputs, &mut outputs, &mut vec![f64::NAN; 1000]);
    (0..count).map(|point| outputs[point..].iter().step_by(count).copied().collect()).collect()
}

/// Each point's outputs, from the scalar evaluator and then from the tape at each level.
pub fn run_every_way(program: &Program, points: &[Vec<f64>]) -> Vec<(String, Vec<Vec<f64>>)> {
    let scalar = ("scalar".to_owned(), points.iter().map(|point| evaluate(program, point)).collect());
    let tapes = levels().into_iter().map(|level| (format!("{level:?}"), run(program, level, points)));
    [scalar].into_iter().chain(tapes).collect()
}

/// Ten to a power that is uniform between two bounds.
pub fn log_uniform(random: &mut fastrand::Rng, low: f64, high: f64) -> f64 {
    10f64.powf(low + (high - low) * random.f64())
}

pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |largest, value| value.abs().max(largest))
}
