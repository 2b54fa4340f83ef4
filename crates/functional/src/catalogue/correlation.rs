//! The correlation parts.

use super::entry::{Entry, part};
use crate::Family::{Gga, Lda, MetaGga};
use crate::formulas::{local, lyp, pbe, scan};
use crate::functional::component::Formula::Correlation;

pub(super) static ENTRIES: &[Entry] = &[
    part(7, "LDA_C_VWN", Lda, Correlation(local::vwn5)).also(&["vwn5"]),
    part(8, "LDA_C_VWN_RPA", Lda, Correlation(local::vwn_rpa)),
    part(131, "GGA_C_LYP", Gga, Correlation(lyp::correlation)).threshold(1e-14),
    part(130, "GGA_C_PBE", Gga, Correlation(pbe::correlation)).threshold(1e-12),
    part(267, "MGGA_C_SCAN", MetaGga, Correlation(scan::correlation)),
    part(498, "MGGA_C_R2SCAN", MetaGga, Correlation(scan::r2_correlation)),
];
