//! Each job, written once as passes that any backend runs.

mod callback;
mod energies;
mod gradient;
mod kernel;
mod on_grid;
mod potential;
mod spin;
mod vv10;

pub use callback::{Callback, CallbackError, LibxcPoints};
pub use energies::Energy;
pub use gradient::ExcGradient;
pub use kernel::Kernel;
use ndarray::{Array1, Array2, ArrayView2};
pub use potential::ExcVxc;
use xc_integrate_core::pass::Variables;
use xc_integrate_cpu::InstructionSet;
use xc_integrate_functional::{Expression, Program, Tape};

use crate::{Functional, Vv10};

/// What a job integrates. Jobs take a `&Functional`, a `&Callback` or a `Vv10`, and convert it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Integrand<'a> {
    /// Runs on the backend. If it has a VV10 part, that runs on [a grid of its own](crate::Settings::vv10_grid).
    Functional(&'a Functional),
    /// The caller evaluates it on the host.
    Callback(&'a Callback<'a>),
    /// Nonlocal correlation alone, on the integrator's points.
    Vv10(Vv10),
}

impl Integrand<'_> {
    /// What must run on the VV10 grid as well.
    fn vv10_part(self) -> Option<Vv10> {
        if let Self::Functional(functional) = self { functional.vv10() } else { None }
    }
}

impl<'a> From<&'a Functional> for Integrand<'a> {
    fn from(functional: &'a Functional) -> Self {
        Self::Functional(functional)
    }
}

impl<'a> From<&'a Callback<'a>> for Integrand<'a> {
    fn from(callback: &'a Callback<'a>) -> Self {
        Self::Callback(callback)
    }
}

impl From<Vv10> for Integrand<'_> {
    fn from(parameters: Vv10) -> Self {
        Self::Vv10(parameters)
    }
}

/// An energy that was differentiated on the host. Points are in the plan's order.
struct Tabulated {
    exc: f64,
    spin_electrons: [f64; 2],
    kind: Variables,
    /// The derivative of the energy by each point's weight.
    by_weight: Array1<f64>,
    /// `[matrix and variable][point]`: the derivative by each variable, over the weight.
    potential: Array2<f64>,
}

/// The semilocal energy per volume, from the variables of each matrix in turn.
fn energy_density<'g>(
    functional: &Functional,
    kind: Variables,
    variables: &[Expression<'g>],
) -> Expression<'g> {
    functional.energy_density_from_invariants(spin::invariants(kind, variables))
}

/// A pointwise program for the work between two passes.
struct OnHost {
    tape: Tape,
    output_count: usize,
}

impl OnHost {
    fn record(
        input_count: usize,
        outputs: impl for<'g> FnOnce(&[Expression<'g>]) -> Vec<Expression<'g>>,
    ) -> Self {
        let program = Program::record(input_count, outputs);
        Self { tape: Tape::new(&program), output_count: program.output_count() }
    }

    /// From and to `[value][point]`.
    fn run(&self, inputs: ArrayView2<f64>) -> Array2<f64> {
        let (inputs, mut outputs) =
            (inputs.as_standard_layout(), Array2::zeros((self.output_count, inputs.ncols())));
        if let Some(target) = outputs.as_slice_mut().filter(|target| !target.is_empty()) {
            self.tape.run(
                InstructionSet::default().level(),
                inputs.ncols(),
                flat(inputs.view()),
                target,
                &mut Vec::new(),
            );
        }
        outputs
    }
}

/// The elements of arrays that this crate laid out itself.
fn flat(arrays: ArrayView2<'_, f64>) -> &[f64] {
    arrays.to_slice().expect("the layout is standard")
}
