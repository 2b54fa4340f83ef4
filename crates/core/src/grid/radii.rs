//! The lengths that scale an element's grid, from hydrogen to oganesson.

use crate::element::Element;
use crate::molecule::ANGSTROM_PER_BOHR;

/// Slater, J. Chem. Phys. 41, 3199 (1964), with Becke's 35 pm for hydrogen.
/// Where Slater has none (noble gases, At, Fr, and from Cm on), the values are those that PySCF takes.
#[rustfmt::skip]
const BRAGG_RADII_PM: [u16; 95] = [
    35, 140,
    145, 105, 85, 70, 65, 60, 50, 150,
    180, 150, 125, 110, 100, 100, 100, 180,
    220, 180, 160, 140, 135, 140, 140, 140, 135, 135, 135, 135, 130, 125, 115, 115, 115, 190,
    235, 200, 180, 155, 145, 145, 135, 130, 135, 140, 160, 155, 155, 145, 145, 140, 140, 210,
    260, 215, 195, 185, 185, 185, 185, 185, 185, 180, 175, 175, 175, 175, 175, 175,
    175, 155, 145, 135, 135, 130, 135, 135, 135, 150, 190, 180, 160, 190, 145, 210,
    180, 215, 195, 180, 180, 175, 175, 175, 175,
];

/// Treutler and Ahlrichs, J. Chem. Phys. 102, 346 (1995), up to Kr. The rest are those that PySCF takes.
#[rustfmt::skip]
const TREUTLER_SCALES_BOHR: [f64; 54] = [
    0.8, 0.9,
    1.8, 1.4, 1.3, 1.1, 0.9, 0.9, 0.9, 0.9,
    1.4, 1.3, 1.3, 1.2, 1.1, 1.0, 1.0, 1.0,
    1.5, 1.4, 1.3, 1.2, 1.2, 1.2, 1.2, 1.2, 1.2, 1.1, 1.1, 1.1, 1.1, 1.0, 0.9, 0.9, 0.9, 0.9,
    2.0, 1.7, 1.5, 1.5, 1.35, 1.35, 1.25, 1.2, 1.25, 1.3, 1.5, 1.5, 1.3, 1.2, 1.2, 1.15, 1.15, 1.15,
];

/// Gill, Johnson and Pople, Chem. Phys. Lett. 209, 506 (1993).
#[rustfmt::skip]
const SG1_RADII_BOHR: [f64; 18] = [
    1.0, 0.5882,
    3.0769, 2.0513, 1.5385, 1.2308, 1.0256, 0.8791, 0.7692, 0.6838,
    4.0909, 3.1579, 2.5714, 2.1687, 1.875, 1.6514, 1.4754, 1.3333,
];

pub(super) fn bragg_radius_bohr(element: Element) -> f64 {
    let radius_pm = BRAGG_RADII_PM.get(element.atomic_number() - 1).copied().unwrap_or(175);
    f64::from(radius_pm) / 100.0 / ANGSTROM_PER_BOHR
}

/// The ξ of the Treutler-Ahlrichs rule.
pub(super) fn treutler_scale_bohr(element: Element) -> f64 {
    match element.atomic_number() {
        55 | 57 | 87 => 2.5,
        56 => 2.2,
        88 => 2.1,
        89 => 3.685,
        number => TREUTLER_SCALES_BOHR.get(number - 1).copied().unwrap_or(1.5),
    }
}

/// SG-1 is defined up to argon.
pub(super) fn sg1_radius_bohr(element: Element) -> Option<f64> {
    SG1_RADII_BOHR.get(element.atomic_number() - 1).copied()
}
