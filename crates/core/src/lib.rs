//! Molecules, bases, grids, plans and the backend trait of xc-integrate.
//!
//! Everything is in atomic units: bohr and hartree.

pub mod basis;
pub mod element;
pub mod grid;
pub mod molecule;
pub mod pass;
pub mod plan;
pub mod reference;
mod space;
pub mod team;
