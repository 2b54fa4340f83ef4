//! The correlation parts. An alias here is a stem, as `pbe` is of `GGA_C_PBE`.

use super::entry::{Entry, formula, mixture, part};
use super::fits::minnesota as fits;
use crate::Family::{Gga, Laplacian, Lda, MetaGga};
use crate::formulas::becke::b95_energy;
use crate::formulas::kinetic::deorbitalise_spins;
use crate::formulas::perdew::{p86_correction, pw91_correlation};
use crate::formulas::tpss::Tpss;
use crate::formulas::{local, lyp, pbe, scan};
use crate::functional::component::Formula::{Correlation, Energy};

pub(super) static ENTRIES: &[Entry] = &[
    part(7, "LDA_C_VWN", Lda, Correlation(local::vwn5)).also(&["vwn5"]),
    part(8, "LDA_C_VWN_RPA", Lda, Correlation(local::vwn_rpa)),
    part(9, "LDA_C_PZ", Lda, Correlation(local::perdew_zunger)).also(&["pz81"]),
    part(12, "LDA_C_PW", Lda, Correlation(local::perdew_wang_as_printed)).also(&["pw92"]),
    part(13, "LDA_C_PW_MOD", Lda, Correlation(local::perdew_wang)),
    part(131, "GGA_C_LYP", Gga, Correlation(lyp::correlation)).threshold(1e-14),
    part(132, "GGA_C_P86", Gga, Correlation(|gas| local::perdew_zunger(gas) + p86_correction(gas))),
    part(252, "GGA_C_P86VWN", Gga, Correlation(|gas| local::vwn5(gas) + p86_correction(gas))),
    part(134, "GGA_C_PW91", Gga, Correlation(pw91_correlation)).threshold(1e-12),
    part(130, "GGA_C_PBE", Gga, Correlation(|gas| pbe::correlation(gas, pbe::BETA))).threshold(1e-12),
    part(133, "GGA_C_PBE_SOL", Gga, Correlation(|gas| pbe::correlation(gas, 0.046))).threshold(1e-12),
    part(83, "GGA_C_REGTPSS", Gga, Correlation(pbe::varying_beta_correlation)),
    part(240, "MGGA_C_BC95", MetaGga, Energy(|gas| b95_energy(gas, 0.038, 0.0031)))
        .also(&["b95"])
        .threshold(1e-14),
    formula("MGGA_C_PW6B95", MetaGga, Energy(|gas| b95_energy(gas, 0.03668, 0.00262))).threshold(1e-14),
    part(231, "MGGA_C_TPSS", MetaGga, Correlation(|gas| Tpss::ORIGINAL.correlation(gas))),
    part(241, "MGGA_C_REVTPSS", MetaGga, Correlation(|gas| Tpss::REVISED.correlation(gas))).threshold(1e-13),
    part(267, "MGGA_C_SCAN", MetaGga, Correlation(scan::correlation)),
    mixture("MGGA_C_SCAN_VV10", "scan_c").libxc(584, "MGGA_C_SCAN_VV10").vv10(14.0, 0.0093),
    part(494, "MGGA_C_RSCAN", MetaGga, Correlation(scan::r_correlation)),
    part(498, "MGGA_C_R2SCAN", MetaGga, Correlation(scan::r2_correlation)),
    part(702, "MGGA_C_SCANL", Laplacian, Correlation(|gas| scan::correlation(&deorbitalise_spins(gas)))),
    part(719, "MGGA_C_R2SCANL", Laplacian, Correlation(|gas| scan::r2_correlation(&deorbitalise_spins(gas)))),
    part(237, "MGGA_C_M05", MetaGga, Energy(|gas| fits::M05_C.energy(gas))),
    part(238, "MGGA_C_M05_2X", MetaGga, Energy(|gas| fits::M05_2X_C.energy(gas))),
    part(233, "MGGA_C_M06_L", MetaGga, Energy(|gas| fits::M06_L_C.energy(gas))).threshold(1e-12),
    part(235, "MGGA_C_M06", MetaGga, Energy(|gas| fits::M06_C.energy(gas))).threshold(1e-12),
    part(236, "MGGA_C_M06_2X", MetaGga, Energy(|gas| fits::M06_2X_C.energy(gas))).threshold(1e-12),
    part(234, "MGGA_C_M06_HF", MetaGga, Energy(|gas| fits::M06_HF_C.energy(gas))).threshold(1e-12),
    part(294, "MGGA_C_REVM06_L", MetaGga, Energy(|gas| fits::REVM06_L_C.energy(gas))).threshold(1e-12),
    part(306, "MGGA_C_REVM06", MetaGga, Energy(|gas| fits::REVM06_C.energy(gas))).threshold(1e-12),
    part(78, "MGGA_C_M08_HX", MetaGga, Correlation(|gas| fits::M08_HX_C.correlation(gas))),
    part(77, "MGGA_C_M08_SO", MetaGga, Correlation(|gas| fits::M08_SO_C.correlation(gas))),
    part(76, "MGGA_C_M11", MetaGga, Correlation(|gas| fits::M11_C.correlation(gas))),
    part(74, "MGGA_C_MN12_L", MetaGga, Correlation(|gas| fits::MN12_L_C.correlation(gas))),
    part(261, "MGGA_C_MN15_L", MetaGga, Correlation(|gas| fits::MN15_L_C.correlation(gas))),
    part(269, "MGGA_C_MN15", MetaGga, Correlation(|gas| fits::MN15_C.correlation(gas))),
];
