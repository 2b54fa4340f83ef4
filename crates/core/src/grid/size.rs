//! How many shells and points an atom gets.

use super::lebedev::LebedevRule;
use super::{GridError, MAX_RADIAL_SHELLS};
use crate::element::Element;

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
    /// 50 shells of 194 points.
    Sg1,
    /// PySCF's counts for each period, at a level from 0 to 9. Its default is 3.
    Pyscf(u8),
    /// The same counts for every element.
    Custom {
        /// The number of shells, from 1 to [`MAX_RADIAL_SHELLS`].
        radial: usize,
        /// The number of points in a Lebedev rule, from 6 to 5810.
        angular: usize,
    },
}

/// For each level, the shells in periods 1 to 7, and the points in period 1, period 2 and the rest.
const PYSCF_LEVELS: [([usize; 7], [usize; 3]); 10] = [
    ([10, 15, 20, 30, 35, 40, 50], [50, 86, 110]),
    ([30, 40, 50, 60, 65, 70, 75], [110, 194, 194]),
    ([40, 60, 65, 75, 80, 85, 90], [194, 302, 302]),
    ([50, 75, 80, 90, 95, 100, 105], [302, 302, 434]),
    ([60, 90, 95, 105, 110, 115, 120], [434, 590, 590]),
    ([70, 105, 110, 120, 125, 130, 135], [590, 770, 770]),
    ([80, 120, 125, 135, 140, 145, 150], [770, 974, 974]),
    ([90, 135, 140, 150, 155, 160, 165], [974, 1202, 1202]),
    ([100, 150, 155, 165, 170, 175, 180], [1202; 3]),
    ([200; 7], [1454; 3]),
];

impl GridSize {
    /// The number of radial shells for an element, and the rule of an unpruned shell.
    pub(super) fn shells_and_rule(
        self,
        element: Element,
    ) -> Result<(usize, &'static LebedevRule), GridError> {
        let (radial, angular) = match self {
            Self::Coarse => (35, 110),
            Self::Medium => (50, 302),
            Self::Fine => (75, 302),
            Self::Ultrafine => (99, 590),
            Self::Superfine if element.period() == 1 => (175, 974),
            Self::Superfine => (250, 974),
            Self::Sg1 => (50, 194),
            Self::Pyscf(level) => {
                let (shells, points) =
                    PYSCF_LEVELS.get(usize::from(level)).ok_or(GridError::NoPyscfLevel { found: level })?;
                (shells[element.period() - 1], points[element.period().min(3) - 1])
            }
            Self::Custom { radial, angular } => (radial, angular),
        };
        Ok((radial, check_counts(radial, angular)?))
    }
}

/// The angular rule for these counts, if both are allowed.
pub(super) fn check_counts(radial: usize, angular: usize) -> Result<&'static LebedevRule, GridError> {
    if !(1..=MAX_RADIAL_SHELLS).contains(&radial) {
        return Err(GridError::BadRadialCount { found: radial });
    }
    LebedevRule::with_points(angular)
}
