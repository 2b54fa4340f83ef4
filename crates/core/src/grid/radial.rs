//! Quadrature over the distance from a nucleus: a map of `0 < x < 1` onto it, and the trapezoidal rule in `x`.

use std::f64::consts::{FRAC_PI_2, LN_2, PI};

use super::radii::{bragg_radius_bohr, sg1_radius_bohr, treutler_scale_bohr};
use crate::element::Element;

/// A quadrature over the distance from a nucleus. Shell i of n lies at `x = i/(n + 1)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RadialRule {
    /// `r = −R ln(1 − x³)`. Mura and Knowles, J. Chem. Phys. 104, 9848 (1996).
    #[default]
    MuraKnowles,
    /// `r = −R (1 − cos πx)^0.6 log₂ cos²(πx/2)`: M4 of Treutler and Ahlrichs, J. Chem. Phys. 102, 346 (1995).
    TreutlerAhlrichs,
    /// `r = R tan²(πx/2)`. Becke, J. Chem. Phys. 88, 2547 (1988).
    Becke,
    /// `r = R x²/(1 − x)²`. Murray, Handy and Laming, Mol. Phys. 78, 997 (1993).
    EulerMaclaurin,
}

impl RadialRule {
    /// The radius of each shell, from the nucleus outwards, and its weight with the `4π r²`.
    pub(super) fn shells(self, element: Element, count: usize) -> impl Iterator<Item = (f64, f64)> {
        let (scale_bohr, intervals) = (self.scale_bohr(element), (count + 1) as f64);
        (1..=count).map(move |shell| {
            let (radius, slope) = self.map(shell as f64 / intervals);
            (scale_bohr * radius, 4.0 * PI * scale_bohr.powi(3) * radius * radius * slope / intervals)
        })
    }

    fn scale_bohr(self, element: Element) -> f64 {
        match (self, element.atomic_number()) {
            // Groups 1 and 2 have diffuse valence shells.
            (Self::MuraKnowles, 3 | 4 | 11 | 12 | 19 | 20 | 37 | 38 | 55 | 56 | 87 | 88) => 7.0,
            (Self::MuraKnowles, _) => 5.0,
            (Self::TreutlerAhlrichs, _) => treutler_scale_bohr(element),
            (Self::Becke, 1) => bragg_radius_bohr(element),
            (Self::Becke, _) => 0.5 * bragg_radius_bohr(element),
            (Self::EulerMaclaurin, _) => sg1_radius_bohr(element).unwrap_or(bragg_radius_bohr(element)),
        }
    }

    /// `r/R` and its derivative by `x`.
    fn map(self, x: f64) -> (f64, f64) {
        let (sine, cosine) = (FRAC_PI_2 * x).sin_cos();
        let tangent = sine / cosine;
        match self {
            Self::MuraKnowles => (-(-x * x * x).ln_1p(), 3.0 * x * x / (1.0 - x * x * x)),
            Self::TreutlerAhlrichs => {
                let (power, logarithm) = ((2.0 * sine * sine).powf(0.6) / LN_2, (tangent * tangent).ln_1p());
                (power * logarithm, PI * power * (0.6 * logarithm / tangent + tangent))
            }
            Self::Becke => (tangent * tangent, PI * tangent / (cosine * cosine)),
            Self::EulerMaclaurin => ((x / (1.0 - x)).powi(2), 2.0 * x / (1.0 - x).powi(3)),
        }
    }
}
