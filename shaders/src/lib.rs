//! The WGSL sources of xc-integrate, one stage a file.
//!
//! None compiles alone. The GPU backend puts the constants, records and generated functions in front.

/// Bindings and the layout of the scratch memory, for every stage of a pass.
pub const COMMON: &str = include_str!("../common.wgsl");
/// The functions and their derivatives at the points.
pub const COLLOCATE: &str = include_str!("../collocate.wgsl");
/// One row of tiles of `P φ`, for the density and gradient stages.
pub const PRODUCT: &str = include_str!("../product.wgsl");
/// Partial sums of ρ, ∇ρ and τ.
pub const DENSITY: &str = include_str!("../density.wgsl");
/// The pointwise program, and the sums over a batch.
pub const POINTWISE: &str = include_str!("../pointwise.wgsl");
/// Adding in fixed point, for the potential and gradient stages.
pub const TOTALS: &str = include_str!("../totals.wgsl");
/// The tiles of V.
pub const POTENTIAL: &str = include_str!("../potential.wgsl");
/// The derivatives by the functions' centres.
pub const GRADIENT: &str = include_str!("../gradient.wgsl");
/// The check of a device's arithmetic.
pub const SELF_TEST: &str = include_str!("../self_test.wgsl");
