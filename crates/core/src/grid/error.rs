//! What can be wrong with a request for a grid.

/// The most radial shells that an atom may have.
pub const MAX_RADIAL_SHELLS: usize = 2000;

/// The most points that a grid may have before any are dropped. They take 48 bytes each.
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
    #[error("PySCF's grid levels run from 0 to 9, not to {found}")]
    NoPyscfLevel { found: u8 },
    #[error("the size adjustment has {found} radii for {atoms} atoms")]
    RadiusCount { found: usize, atoms: usize },
    #[error("the radius of atom {} is not a finite number above 0", atom + 1)]
    BadRadius { atom: usize },
    #[error("there is no part {index} of {count}; parts count from 0")]
    NoSuchPart { index: usize, count: usize },
    #[error("a point of atom {} has a weight that this partition would not give it", atom + 1)]
    ForeignWeight { atom: usize },
    #[error("a weight or the integrand is not finite")]
    NotFinite,
}

fn either(counts: &[usize]) -> String {
    counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ")
}
