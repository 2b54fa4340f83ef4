//! Which angular rule each shell of an atom gets.

use super::lebedev::LebedevRule;
use super::radii::{bragg_radius_bohr, sg1_radius_bohr};
use crate::element::Element;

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
    /// PySCF's default, which it names after NWChem: in SG-1's five zones, scaled by Bragg radii, 50 and 86
    /// points, then the rule below the full one, the full one, and the rule below again.
    Nwchem,
    /// 6, 38, 86, 194 and 86 points in five zones, whatever the full rule. Elements after argon are not pruned.
    /// Gill, Johnson and Pople, Chem. Phys. Lett. 209, 506 (1993).
    Sg1,
}

/// Where a shell lies in its atom's grid.
pub(super) struct ShellPlace {
    pub element: Element,
    pub index: usize,
    pub count: usize,
    pub radius_bohr: f64,
}

impl Pruning {
    /// The boundaries of `Robust` and `Treutler` are GauXC's.
    pub(super) fn rule(self, full: &LebedevRule, shell: &ShellPlace) -> &'static LebedevRule {
        let &ShellPlace { element, index, count, .. } = shell;
        LebedevRule::reaching_order(match self {
            Self::Robust if index <= count / 4 => 7,
            Self::Robust if index <= count / 2 && full.order > 6 => full.order - 6,
            Self::Treutler if index <= count / 3 => 7,
            Self::Treutler if index <= count / 2 => 11,
            Self::Nwchem if full.order >= 11 => {
                let below = full.next_smaller().order;
                let orders =
                    if full.order == 11 { [11, 13, 13, 13, 11] } else { [11, 15, below, full.order, below] };
                orders[shell.zone(bragg_radius_bohr(element))]
            }
            Self::Sg1 => sg1_radius_bohr(element)
                .map_or(full.order, |radius_bohr| [3, 9, 15, 23, 15][shell.zone(radius_bohr)]),
            _ => full.order,
        })
    }
}

impl ShellPlace {
    /// Which of SG-1's five zones the shell is in.
    fn zone(&self, atomic_radius_bohr: f64) -> usize {
        let boundaries = match self.element.atomic_number() {
            ..=2 => [0.25, 0.5, 1.0, 4.5],
            3..=10 => [0.1667, 0.5, 0.9, 3.5],
            _ => [0.1, 0.4, 0.8, 2.5],
        };
        // A shell on a boundary belongs to the outer zone, however its radius was rounded.
        boundaries
            .partition_point(|boundary| boundary * atomic_radius_bohr < self.radius_bohr * (1.0 + 1e-12))
    }
}
