//! Each job, written once as passes that any backend runs.

mod potential;

pub use potential::ExcVxc;
pub(crate) use potential::exc_vxc;

use xc_integrate_core::pass::Variables;
use xc_integrate_functional::{Expression, Functional, SpinDensity};

/// The energy per volume, from the variables of each spin in turn.
fn energy_density<'g>(functional: &Functional, variables: &[Expression<'g>]) -> Expression<'g> {
    let spin = |values: &[Expression<'g>]| {
        let value = |index: usize| values.get(index).copied().unwrap_or(values[0].constant(0.0));
        SpinDensity { density: value(0), gradient: [1, 2, 3].map(value), tau: value(4), laplacian: value(5) }
    };
    let spins: Vec<_> = variables.chunks(Variables::from(functional.family()).count()).map(spin).collect();
    functional.energy_density(&spins)
}
