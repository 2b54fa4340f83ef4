//! The functionals' formulas, in their papers' symbols and with Libxc's constants.
//!
//! Exchange is an enhancement factor for an unpolarised density. Correlation is an energy per electron, and
//! what is called `energy` is per volume.

pub(crate) mod attenuation;
pub(crate) mod b97;
pub(crate) mod becke;
mod exponential_integral;
pub(crate) mod hole;
pub(crate) mod kinetic;
pub(crate) mod local;
pub(crate) mod lyp;
pub(crate) mod minnesota;
pub(crate) mod pbe;
pub(crate) mod perdew;
pub(crate) mod scan;
pub(crate) mod tpss;
