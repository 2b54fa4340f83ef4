//! The exchange parts.

use super::entry::{Body, Entry, entry, part};
use crate::Family::{Gga, Lda, MetaGga};
use crate::formulas::{becke, local, pbe, scan};
use crate::functional::component::Formula::Exchange;

pub(super) static ENTRIES: &[Entry] = &[
    entry("HF", Body::ExactExchange).hybrid(1.0),
    part(1, "LDA_X", Lda, Exchange(|total, _| local::exchange(total))).also(&["slater", "lda"]),
    part(106, "GGA_X_B88", Gga, Exchange(|total, _| becke::exchange(total))),
    part(101, "GGA_X_PBE", Gga, Exchange(|total, _| pbe::exchange(total))),
    part(263, "MGGA_X_SCAN", MetaGga, Exchange(|total, _| scan::exchange(total))),
    part(497, "MGGA_X_R2SCAN", MetaGga, Exchange(|total, _| scan::r2_exchange(total))).threshold(1e-11),
];
