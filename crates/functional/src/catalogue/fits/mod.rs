//! Fitted coefficients.

pub(super) mod b97;
#[rustfmt::skip]
pub(super) mod minnesota;
