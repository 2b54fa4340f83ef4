//! The exchange parts. An alias here is a stem, as `pbe` is of `GGA_X_PBE`.

use super::entry::{Body, Entry, entry, formula, mixture, part};
use super::fits::minnesota as fits;
use crate::Family::{Gga, Laplacian, Lda, MetaGga};
use crate::formulas::hole::{hjs_exchange, hse_exchange};
use crate::formulas::kinetic::deorbitalise;
use crate::formulas::minnesota::nonseparable_exchange;
use crate::formulas::pbe::{KAPPA, MU};
use crate::formulas::perdew::{Pw91, pw86_exchange};
use crate::formulas::tpss::Tpss;
use crate::formulas::{attenuation, becke, pbe, scan};
use crate::functional::component::Formula::{Exchange, SeparatedEnergy, ShortRange};

pub(super) static ENTRIES: &[Entry] = &[
    entry("HF", Body::ExactExchange).hybrid(1.0),
    part(1, "LDA_X", Lda, Exchange(|total| total.density.constant(1.0))).also(&["slater", "lda"]),
    part(106, "GGA_X_B88", Gga, Exchange(becke::exchange)),
    part(110, "GGA_X_OPTX", Gga, Exchange(becke::optimised_exchange)),
    part(108, "GGA_X_PW86", Gga, Exchange(|total| pw86_exchange(total, [1.296, 14.0, 0.2]))),
    part(144, "GGA_X_RPW86", Gga, Exchange(|total| pw86_exchange(total, [1.851, 17.33, 0.163]))),
    part(109, "GGA_X_PW91", Gga, Exchange(|total| Pw91::ORIGINAL.exchange(total))),
    part(119, "GGA_X_MPW91", Gga, Exchange(|total| Pw91::modified().exchange(total))),
    formula("GGA_X_PW6B95", Gga, Exchange(|total| Pw91::refitted(0.00538, 1.7382, 3.8901).exchange(total))),
    part(101, "GGA_X_PBE", Gga, Exchange(|total| pbe::exchange(total, KAPPA, MU))),
    part(102, "GGA_X_PBE_R", Gga, Exchange(|total| pbe::exchange(total, 1.245, MU))).also(&["revpbe"]),
    part(116, "GGA_X_PBE_SOL", Gga, Exchange(|total| pbe::exchange(total, KAPPA, 10.0 / 81.0))),
    part(117, "GGA_X_RPBE", Gga, Exchange(|total| pbe::exponential_exchange(total, KAPPA, MU))),
    // Short range, and the full range of HSE's hole.
    part(546, "LDA_X_ERF", Lda, SeparatedEnergy(attenuation::local_energy)).omega(0.3),
    part(
        529,
        "GGA_X_ITYH",
        Gga,
        ShortRange(|total, omega| attenuation::enhanced(total, omega, becke::exchange(total))),
    )
    .omega(0.2)
    .threshold(1e-14),
    part(524, "GGA_X_WPBEH", Gga, ShortRange(hse_exchange)).omega(0.0).threshold(1e-14),
    formula("GGA_X_WPBEH_FULL", Gga, Exchange(|total| hse_exchange(total, 0.0))).threshold(1e-14),
    part(525, "GGA_X_HJS_PBE", Gga, ShortRange(hjs_exchange)).omega(0.11).threshold(5e-12),
    // Meta-GGAs.
    part(202, "MGGA_X_TPSS", MetaGga, Exchange(|total| Tpss::ORIGINAL.exchange(total))),
    part(212, "MGGA_X_REVTPSS", MetaGga, Exchange(|total| Tpss::REVISED.exchange(total))),
    part(263, "MGGA_X_SCAN", MetaGga, Exchange(scan::exchange)),
    mixture("HYB_MGGA_X_SCAN0", "0.75*scan_x").libxc(264, "HYB_MGGA_X_SCAN0").hybrid(0.25),
    part(493, "MGGA_X_RSCAN", MetaGga, Exchange(scan::r_exchange)).threshold(1e-11),
    part(497, "MGGA_X_R2SCAN", MetaGga, Exchange(scan::r2_exchange)).threshold(1e-11),
    part(700, "MGGA_X_SCANL", Laplacian, Exchange(|total| scan::exchange(deorbitalise(total)))),
    part(718, "MGGA_X_R2SCANL", Laplacian, Exchange(|total| scan::r2_exchange(deorbitalise(total)))),
    part(438, "HYB_MGGA_X_M05", MetaGga, Exchange(|total| 0.72 * fits::M05_X.exchange(total))).hybrid(0.28),
    part(439, "HYB_MGGA_X_M05_2X", MetaGga, Exchange(|total| 0.44 * fits::M05_2X_X.exchange(total)))
        .hybrid(0.56),
    part(203, "MGGA_X_M06_L", MetaGga, Exchange(|total| fits::M06_L_X.exchange(total))),
    part(449, "HYB_MGGA_X_M06", MetaGga, Exchange(|total| fits::M06_X.exchange(total))).hybrid(0.27),
    part(450, "HYB_MGGA_X_M06_2X", MetaGga, Exchange(|total| fits::M06_2X_X.exchange(total))).hybrid(0.54),
    part(444, "HYB_MGGA_X_M06_HF", MetaGga, Exchange(|total| fits::M06_HF_X.exchange(total))).hybrid(1.0),
    part(293, "MGGA_X_REVM06_L", MetaGga, Exchange(|total| fits::REVM06_L_X.exchange(total))),
    part(305, "HYB_MGGA_X_REVM06", MetaGga, Exchange(|total| fits::REVM06_X.exchange(total))).hybrid(0.4041),
    part(295, "HYB_MGGA_X_M08_HX", MetaGga, Exchange(|total| fits::M08_HX_X.exchange(total))).hybrid(0.5223),
    part(296, "HYB_MGGA_X_M08_SO", MetaGga, Exchange(|total| fits::M08_SO_X.exchange(total))).hybrid(0.5679),
    part(
        297,
        "HYB_MGGA_X_M11",
        MetaGga,
        ShortRange(|total, omega| attenuation::local(total, omega) * fits::M11_X.exchange(total)),
    )
    .range_separated(0.428, 1.0, 0.25)
    .threshold(1e-11),
    part(227, "MGGA_X_MN12_L", MetaGga, Exchange(|total| nonseparable_exchange(total, fits::MN12_L_X))),
    part(260, "MGGA_X_MN15_L", MetaGga, Exchange(|total| nonseparable_exchange(total, fits::MN15_L_X))),
    part(268, "HYB_MGGA_X_MN15", MetaGga, Exchange(|total| nonseparable_exchange(total, fits::MN15_X)))
        .hybrid(0.44),
];
