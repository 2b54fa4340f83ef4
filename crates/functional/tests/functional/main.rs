//! The tests of expressions and functionals.

mod common;
mod elementary;
mod expressions;
mod libxc;
mod names;
mod properties;
mod reference;
mod wgsl;
