//! Why a functional cannot be made.

use super::OMEGA_RANGE;

/// Why a functional cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FunctionalError {
    /// No functional has this name.
    #[error("unknown functional {name:?}{}", suggest(near))]
    UnknownName {
        /// The name as it was given.
        name: String,
        /// Known names like it, the nearest first.
        near: Vec<&'static str>,
    },
    /// This library lacks the functional with this Libxc number.
    #[error("no functional here has Libxc's number {0}")]
    UnknownNumber(u32),
    /// The text is neither a name nor a mixture.
    #[error("cannot read {0:?} as a functional; give a name, or a mixture such as \"0.75*pbe_x + pbe_c\"")]
    Syntax(String),
    /// A weight is huge or not a number.
    #[error("a weight must be from -1e6 to 1e6, not {0:e}")]
    Weight(f64),
    /// Two terms of a mixture separate the ranges differently.
    #[error("a mixture has one omega, but its terms have {first} and {second}")]
    TwoOmegas {
        /// The earlier term's ω, in bohr⁻¹.
        first: f64,
        /// The later term's.
        second: f64,
    },
    /// A mixture scales or repeats VV10 or an empirical dispersion.
    #[error("a mixture can hold one term with VV10 or empirical dispersion, and its weight must be 1")]
    ScaledDispersion,
    /// ω was given for a functional that has none.
    #[error("{0} is not range-separated, so it has no omega to set")]
    NotRangeSeparated(String),
    /// ω is out of range.
    #[error("omega must be from {:e} to {} per bohr, not {}", OMEGA_RANGE.start(), OMEGA_RANGE.end(), .0)]
    Omega(f64),
}

fn suggest(near: &[&str]) -> String {
    if near.is_empty() { String::new() } else { format!("; did you mean {}?", near.join(" or ")) }
}
