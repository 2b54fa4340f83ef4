//! Prints the tape's time for each functional's energy and first derivatives.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::Level;
use xc_integrate_functional::{Family, Functional, FunctionalError, Program, SpinDensity, Tape};

const POINTS: usize = 64;
const CALLS: usize = 100;

fn potential_program(functional: &Functional, spin_count: usize) -> Program {
    let fields = match functional.family() {
        Family::Lda => 1,
        Family::Gga => 4,
        Family::MetaGga => 5,
        Family::Laplacian => 6,
    };
    Program::record(fields * spin_count, |inputs| {
        let spins = inputs.chunks(fields).map(|spin| {
            let field = |index: usize| spin.get(index).copied().unwrap_or(spin[0].constant(0.0));
            SpinDensity {
                density: field(0),
                gradient: [1, 2, 3].map(field),
                tau: field(4),
                laplacian: field(5),
            }
        });
        let energy = functional.energy_density(&spins.collect::<Vec<_>>());
        [vec![energy], energy.gradient(inputs)].concat()
    })
}

fn nanoseconds_a_point(program: &Program, level: Level) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let inputs: Vec<f64> = (0..program.input_count() * POINTS).map(|_| random.f64()).collect();
    let (tape, mut outputs, mut scratch) =
        (Tape::new(program), vec![0.0; program.output_count() * POINTS], vec![]);
    let seconds = (0..10).map(|_| {
        let start = Instant::now();
        (0..CALLS).for_each(|_| tape.run(level, POINTS, black_box(&inputs), &mut outputs, &mut scratch));
        start.elapsed().as_secs_f64()
    });
    1e9 * seconds.fold(f64::INFINITY, f64::min) / (CALLS * POINTS) as f64
}

fn main() -> Result<(), FunctionalError> {
    let level = Level::new();
    println!("{level:?}\nfunctional   spins  operations  ns a point");
    for name in Functional::names() {
        for spin_count in [1, 2] {
            let program = potential_program(&name.parse()?, spin_count);
            let (operations, time) = (program.operation_count(), nanoseconds_a_point(&program, level));
            println!("{name:11}  {spin_count:5}  {operations:10}  {time:10.1}");
        }
    }
    Ok(())
}
