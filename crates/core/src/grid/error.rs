//! What can be wrong with a request for a grid.

/// The most radial shells that an atom may have.
pub const MAX_RADIAL_SHELLS: usize = 2000;

/// The most points that a grid may have before any are dropped. They take about 60 bytes each.
pub const MAX_GRID_POINTS: u64 = 200_000_000;

/// Why a grid setting is not understood, or a grid cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum GridError {
    #[error("unknown {setting} {found:?}; choose from {}", accepted.join(", "))]
    UnknownName { setting: &'static str, found: String, accepted: Vec<&'static str> },
    #[error("no Lebedev rule has {found} points; try {}", either(nearest))]
    NoLebedevRule { found: usize, nearest: Vec<usize> },
    #[error("a grid has 1 to {MAX_RADIAL_SHELLS} radial shells, not {found}")]
    BadRadialCount { found: usize },
    #[error(
        "the grid would have {found} points, more than the limit of {MAX_GRID_POINTS}; choose a smaller one"
    )]
    TooManyPoints { found: u64 },
}

fn either(counts: &[usize]) -> String {
    counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ")
}
