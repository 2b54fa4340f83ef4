//! The WGSL sources of xc-integrate, one stage a file.
//!
//! None compiles alone. The GPU backend puts the constants, records and generated functions in front.

/// Bindings and the layout of the scratch memory, for every stage of a pass.
pub const COMMON: &str = include_str!("../common.wgsl");
/// Points and primitives in f64.
pub const DOUBLE: &str = include_str!("../double.wgsl");
/// Points and primitives in f32.
pub const SINGLE: &str = include_str!("../single.wgsl");
/// The functions and their derivatives at the points.
pub const COLLOCATE: &str = include_str!("../collocate.wgsl");
/// Where an element lies in a slab of the matrices, for the gather and scatter stages.
pub const SLAB: &str = include_str!("../slab.wgsl");
/// From a slab of P to its tiles.
pub const GATHER: &str = include_str!("../gather.wgsl");
/// One row of tiles of `P φ`, for the density and gradient stages.
pub const PRODUCT: &str = include_str!("../product.wgsl");
/// Partial sums of ρ, ∇ρ, τ and ∇²ρ.
pub const DENSITY: &str = include_str!("../density.wgsl");
/// The f32 plane's share of the variables, for the pointwise and relay stages.
pub const TAILS: &str = include_str!("../tails.wgsl");
/// The pointwise program, and the sums over a batch.
pub const POINTWISE: &str = include_str!("../pointwise.wgsl");
/// Variables to the host and potentials from it, on a device without f64.
pub const RELAY: &str = include_str!("../relay.wgsl");
/// The tiles of V.
pub const POTENTIAL: &str = include_str!("../potential.wgsl");
/// From the tiles of V to a slab of its totals.
pub const SCATTER: &str = include_str!("../scatter.wgsl");
/// The derivatives by the functions' centres.
pub const GRADIENT: &str = include_str!("../gradient.wgsl");
/// Adding in fixed point, for the scatter and gradient stages.
pub const TOTALS: &str = include_str!("../totals.wgsl");
/// Adding to a 64-bit total with one atomic.
pub const ADD_64: &str = include_str!("../add_64.wgsl");
/// Adding to a 64-bit total with two 32-bit atomics.
pub const ADD_32: &str = include_str!("../add_32.wgsl");
/// The VV10 pair sum.
pub const PAIRS: &str = include_str!("../pairs.wgsl");
/// The check of a device's arithmetic.
pub const SELF_TEST: &str = include_str!("../self_test.wgsl");
