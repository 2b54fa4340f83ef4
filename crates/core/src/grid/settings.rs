//! The choices that define a grid, and their names.

use std::fmt;
use std::str::FromStr;

use super::lebedev::LebedevRule;
use super::{GridError, MAX_RADIAL_SHELLS};
use crate::element::Element;

/// Everything that decides a molecule's grid. The default is ultrafine, Mura-Knowles, robust and SSF.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GridSettings {
    /// How many radial shells an atom has, and how many points an unpruned shell has.
    pub size: GridSize,
    /// Where the shells lie.
    pub radial: RadialRule,
    /// Which shells near the nucleus get fewer points.
    pub pruning: Pruning,
    /// How the atoms share out space.
    pub partition: Partition,
}

/// The size of an atom's grid: a preset's name, or shells by points as in `150x974`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GridSize {
    /// 35 shells of 110 points.
    Coarse,
    /// 50 shells of 302 points.
    Medium,
    /// 75 shells of 302 points.
    Fine,
    /// 99 shells of 590 points.
    #[default]
    Ultrafine,
    /// 250 shells of 974 points; 175 shells for hydrogen and helium.
    Superfine,
    /// The same counts for every element.
    Custom {
        /// The number of shells, from 1 to [`MAX_RADIAL_SHELLS`].
        radial: usize,
        /// The number of points in a Lebedev rule, from 6 to 5810.
        angular: usize,
    },
}

/// A quadrature over the distance from a nucleus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RadialRule {
    /// `r = −R ln(1 − x³)`. Mura and Knowles, J. Chem. Phys. 104, 9848 (1996).
    #[default]
    MuraKnowles,
}

/// A way to save points near a nucleus, where the density is almost spherical.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pruning {
    /// Every shell has the full rule.
    None,
    /// Order 7 for the inner quarter of the shells, and 6 below the full order for the next quarter.
    #[default]
    Robust,
    /// Order 7 for the inner third of the shells, and 11 up to a half. After Treutler and Ahlrichs,
    /// J. Chem. Phys. 102, 346 (1995).
    Treutler,
}

/// A division of space into fuzzy atomic cells: all that weight derivatives need to know of a grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partition {
    /// The form of the wall between two cells.
    pub scheme: PartitionScheme,
    /// How the wall moves towards the smaller atom.
    pub adjustment: SizeAdjustment,
}

/// A shift of each wall towards the smaller of its two atoms.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SizeAdjustment {
    /// Walls lie midway.
    #[default]
    None,
}

/// The form of the wall between two cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PartitionScheme {
    /// Stratmann, Scuseria and Frisch, Chem. Phys. Lett. 257, 213 (1996). Its cells end, so it is the faster.
    #[default]
    Ssf,
    /// Becke, J. Chem. Phys. 88, 2547 (1988).
    Becke,
}

/// A setting whose values have names.
trait Named: Copy + PartialEq + 'static {
    const SETTING: &str;
    const NAMES: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, value)| *value == self).expect("every plain value has a name").0
    }

    /// `other_forms` are listed after the names if the text is none of them.
    fn from_name(text: &str, other_forms: &[&'static str]) -> Result<Self, GridError> {
        let known = Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        known.map(|&(_, value)| value).ok_or_else(|| GridError::UnknownName {
            setting: Self::SETTING,
            found: text.to_owned(),
            accepted: Self::NAMES.iter().map(|(name, _)| name).chain(other_forms).copied().collect(),
        })
    }
}

impl Named for GridSize {
    const SETTING: &str = "grid";
    const NAMES: &[(&str, Self)] = &[
        ("coarse", Self::Coarse),
        ("medium", Self::Medium),
        ("fine", Self::Fine),
        ("ultrafine", Self::Ultrafine),
        ("superfine", Self::Superfine),
    ];
}

impl Named for RadialRule {
    const SETTING: &str = "radial rule";
    const NAMES: &[(&str, Self)] = &[("mura-knowles", Self::MuraKnowles)];
}

impl Named for Pruning {
    const SETTING: &str = "pruning";
    const NAMES: &[(&str, Self)] =
        &[("none", Self::None), ("robust", Self::Robust), ("treutler", Self::Treutler)];
}

impl Named for PartitionScheme {
    const SETTING: &str = "partition";
    const NAMES: &[(&str, Self)] = &[("ssf", Self::Ssf), ("becke", Self::Becke)];
}

macro_rules! read_and_show_by_name {
    ($($setting:ty),*) => {$(
        impl FromStr for $setting {
            type Err = GridError;

            fn from_str(text: &str) -> Result<Self, GridError> {
                Self::from_name(text, &[])
            }
        }

        impl fmt::Display for $setting {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.pad(self.name())
            }
        }
    )*};
}
read_and_show_by_name!(RadialRule, Pruning, PartitionScheme);

impl GridSize {
    /// The number of radial shells for an element, and of points in an unpruned shell.
    pub fn counts(self, element: Element) -> (usize, usize) {
        match self {
            Self::Coarse => (35, 110),
            Self::Medium => (50, 302),
            Self::Fine => (75, 302),
            Self::Ultrafine => (99, 590),
            Self::Superfine if element.atomic_number() <= 2 => (175, 974),
            Self::Superfine => (250, 974),
            Self::Custom { radial, angular } => (radial, angular),
        }
    }
}

/// The angular rule for these counts, if both are allowed.
pub(super) fn check_counts(radial: usize, angular: usize) -> Result<&'static LebedevRule, GridError> {
    if !(1..=MAX_RADIAL_SHELLS).contains(&radial) {
        return Err(GridError::BadRadialCount { found: radial });
    }
    LebedevRule::with_points(angular)
}

impl FromStr for GridSize {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        match text.split_once(['x', 'X']).map(|(radial, angular)| (radial.parse(), angular.parse())) {
            Some((Ok(radial), Ok(angular))) => {
                check_counts(radial, angular).map(|_| Self::Custom { radial, angular })
            }
            _ => Self::from_name(text, &["or shells by points such as 150x974"]),
        }
    }
}

impl fmt::Display for GridSize {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Custom { radial, angular } => formatter.pad(&format!("{radial}x{angular}")),
            preset => formatter.pad(preset.name()),
        }
    }
}
