//! The functionals' formulas, in their papers' symbols and with Libxc's constants.
//!
//! Exchange is an enhancement factor for an unpolarised density; correlation is an energy per electron.

pub(crate) mod becke;
pub(crate) mod local;
pub(crate) mod lyp;
pub(crate) mod pbe;
pub(crate) mod scan;
