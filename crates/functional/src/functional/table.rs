//! The named functionals, as mixtures of components.

use super::Family::{Gga, Lda, MetaGga};
use super::component::Formula::{Correlation, Exchange};
use super::component::{Component, Formula, USUAL_THRESHOLD};
use super::{Family, Functional};
use crate::formulas::{becke, local, lyp, pbe, scan};

const fn component(libxc_name: &'static str, family: Family, formula: Formula) -> Component {
    Component { libxc_name, family, threshold: USUAL_THRESHOLD, formula }
}

const SLATER: Component = component("LDA_X", Lda, Exchange(local::exchange));
const VWN5: Component = component("LDA_C_VWN", Lda, Correlation(local::vwn5));
const VWN_RPA: Component = component("LDA_C_VWN_RPA", Lda, Correlation(local::vwn_rpa));
const B88: Component = component("GGA_X_B88", Gga, Exchange(becke::exchange));
const LYP: Component =
    Component { threshold: 1e-14, ..component("GGA_C_LYP", Gga, Correlation(lyp::correlation)) };
const PBE_X: Component = component("GGA_X_PBE", Gga, Exchange(pbe::exchange));
const PBE_C: Component =
    Component { threshold: 1e-12, ..component("GGA_C_PBE", Gga, Correlation(pbe::correlation)) };
const SCAN_X: Component = component("MGGA_X_SCAN", MetaGga, Exchange(scan::exchange));
const SCAN_C: Component = component("MGGA_C_SCAN", MetaGga, Correlation(scan::correlation));
const R2SCAN_X: Component =
    Component { threshold: 1e-11, ..component("MGGA_X_R2SCAN", MetaGga, Exchange(scan::r2_exchange)) };
const R2SCAN_C: Component = component("MGGA_C_R2SCAN", MetaGga, Correlation(scan::r2_correlation));

const fn mixture(name: &'static str, exact_exchange: f64, parts: &'static [(f64, Component)]) -> Functional {
    Functional { name, exact_exchange, parts }
}

pub(super) static FUNCTIONALS: &[Functional] = &[
    mixture("svwn5", 0.0, &[(1.0, SLATER), (1.0, VWN5)]),
    mixture("svwn-rpa", 0.0, &[(1.0, SLATER), (1.0, VWN_RPA)]),
    mixture("pbe", 0.0, &[(1.0, PBE_X), (1.0, PBE_C)]),
    // Adamo and Barone, J. Chem. Phys. 110, 6158 (1999).
    mixture("pbe0", 0.25, &[(0.75, PBE_X), (1.0, PBE_C)]),
    mixture("blyp", 0.0, &[(1.0, B88), (1.0, LYP)]),
    // Stephens, Devlin, Chabalowski and Frisch, J. Phys. Chem. 98, 11623 (1994); Libxc's number 402.
    mixture("b3lyp", 0.2, &[(0.08, SLATER), (0.72, B88), (0.19, VWN_RPA), (0.81, LYP)]),
    mixture("scan", 0.0, &[(1.0, SCAN_X), (1.0, SCAN_C)]),
    mixture("r2scan", 0.0, &[(1.0, R2SCAN_X), (1.0, R2SCAN_C)]),
];
