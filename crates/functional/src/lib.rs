//! Density functionals as expressions, differentiated by machine and lowered to SIMD and WGSL.
//!
//! Arithmetic on an [`Expression`] records a graph, which [`Expression::gradient`] differentiates to any
//! order. A [`Program`] is the part of that graph which some outputs need. It runs one point at a time
//! ([`Program::evaluate`]), over many points in SIMD ([`Tape`]) or in a shader ([`Program::to_wgsl`]).
//! A [`Functional`] supplies the expression for an exchange-correlation energy.
//!
//! ```
//! use xc_integrate_functional::{Functional, Program, SpinDensity};
//!
//! let functional: Functional = "PBE".parse()?;
//! let program = Program::record(4, |inputs| {
//!     let (gradient, unused) = ([inputs[1], inputs[2], inputs[3]], inputs[0].constant(0.0));
//!     let total = SpinDensity { density: inputs[0], gradient, tau: unused, laplacian: unused };
//!     let energy = functional.energy_density(&[total]);
//!     [vec![energy], energy.gradient(inputs)].concat()
//! });
//! let mut energy_and_potentials = [0.0; 5];
//! program.evaluate(&[0.3, 0.1, 0.0, -0.2], &mut energy_and_potentials);
//! assert!(energy_and_potentials[0] < 0.0);
//! # Ok::<(), xc_integrate_functional::FunctionalError>(())
//! ```

mod catalogue;
mod elementary;
mod expression;
mod formulas;
mod functional;
mod program;
mod tape;
mod wgsl;

pub use expression::{Condition, Expression, Operand};
pub use functional::{
    Channel, ExactExchange, Family, Functional, FunctionalError, Gas, Invariants, Perturbative, SpinDensity,
    Vv10,
};
pub use program::Program;
pub use tape::Tape;
