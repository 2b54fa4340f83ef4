//! The functionals whose fraction of exact exchange changes with distance.

use super::entry::{Entry, formula, mixture};
use super::fits::b97;
use crate::Family::{Gga, MetaGga};
use crate::functional::component::Formula::SeparatedEnergy;

const LRC: &str = "Rohrdanz, Martins and Herbert, J. Chem. Phys. 130, 054112 (2009)";
const WB97: &str = "Chai and Head-Gordon, J. Chem. Phys. 128, 084106 (2008)";
const WITHOUT_VV10: &str = "Najibi and Goerigk, J. Chem. Theory Comput. 14, 5725 (2018)";

pub(super) static ENTRIES: &[Entry] = &[
    mixture("cam-b3lyp", "0.35*b88 + 0.46*ityh, 0.19*vwn5 + 0.81*lyp").libxc(433, "HYB_GGA_XC_CAM_B3LYP").range_separated(0.19, 0.65, 0.33)
        .cite("Yanai, Tew and Handy, Chem. Phys. Lett. 393, 51 (2004)"),
    mixture("camh-b3lyp", "0.5*b88 + 0.31*ityh, 0.19*vwn5 + 0.81*lyp").libxc(614, "HYB_GGA_XC_CAMH_B3LYP").range_separated(0.19, 0.5, 0.33)
        .cite("Shao, Mei, Sundholm and Kaila, J. Chem. Theory Comput. 16, 587 (2020)"),
    mixture("lc-blyp", "ityh, lyp").libxc(400, "HYB_GGA_XC_LC_BLYP").range_separated(0.0, 1.0, 0.33)
        .cite("Tawada et al., J. Chem. Phys. 120, 8425 (2004)")
        .note("lc-blyp has omega 0.33 unless it is set, as in Libxc 7; Gaussian's has 0.47"),
    mixture("lc-wpbe", "wpbeh, pbe").libxc(478, "HYB_GGA_XC_LC_WPBE").range_separated(0.0, 1.0, 0.4)
        .cite("Vydrov and Scuseria, J. Chem. Phys. 125, 234109 (2006)")
        .note("lc-wpbe has the exchange hole of HSE, as in Libxc; lc-whpbe has that of Henderson, Janesko and Scuseria"),
    mixture("lc-whpbe", "hjs_pbe, pbe").libxc(486, "HYB_GGA_XC_LC_WPBE_WHS").range_separated(0.0, 1.0, 0.4)
        .cite("Weintraub, Henderson and Scuseria, J. Chem. Theory Comput. 5, 754 (2009)"),
    mixture("lrc-wpbe", "hjs_pbe, pbe").libxc(473, "HYB_GGA_XC_LRC_WPBE").range_separated(0.0, 1.0, 0.3).cite(LRC),
    mixture("lrc-wpbeh", "0.8*hjs_pbe, pbe").libxc(465, "HYB_GGA_XC_LRC_WPBEH").range_separated(0.2, 1.0, 0.2).cite(LRC),
    mixture("lc-vv10", "hjs_pbe, pbe").libxc(469, "HYB_GGA_XC_LC_VV10").range_separated(0.0, 1.0, 0.45).vv10(6.3, 0.0089)
        .cite("Vydrov and Van Voorhis, J. Chem. Phys. 133, 244103 (2010)"),
    mixture("hse06", "wpbeh_full - 0.25*wpbeh, pbe").also(&["hseh1pbe"]).libxc(428, "HYB_GGA_XC_HSE06").range_separated(0.25, 0.0, 0.11)
        .cite("Krukau, Vydrov, Izmaylov and Scuseria, J. Chem. Phys. 125, 224106 (2006)"),
    formula("wb97", Gga, SeparatedEnergy(|gas, omega| b97::WB97.energy(gas, Some(omega)))).libxc(463, "HYB_GGA_XC_WB97").threshold(1e-14)
        .range_separated(0.0, 1.0, 0.4).cite(WB97),
    formula("wb97x", Gga, SeparatedEnergy(|gas, omega| b97::WB97X.energy(gas, Some(omega)))).libxc(464, "HYB_GGA_XC_WB97X").threshold(1e-14)
        .range_separated(0.157706, 1.0, 0.3).cite(WB97),
    formula("wb97x-d", Gga, SeparatedEnergy(|gas, omega| b97::WB97X_D.energy(gas, Some(omega)))).libxc(471, "HYB_GGA_XC_WB97X_D").threshold(1e-14)
        .range_separated(0.222036, 1.0, 0.2).dispersion("D2 (CHG)")
        .cite("Chai and Head-Gordon, Phys. Chem. Chem. Phys. 10, 6615 (2008)"),
    formula("wb97x-d3", Gga, SeparatedEnergy(|gas, omega| b97::WB97X_D3.energy(gas, Some(omega)))).libxc(399, "HYB_GGA_XC_WB97X_D3").threshold(1e-14)
        .range_separated(0.195728, 1.0, 0.25).dispersion("D3(0)").cite("Lin, Li, Mao and Chai, J. Chem. Theory Comput. 9, 263 (2013)"),
    formula("wb97x-v", Gga, SeparatedEnergy(|gas, omega| b97::WB97X_V.energy(gas, Some(omega)))).libxc(466, "HYB_GGA_XC_WB97X_V").threshold(1e-14)
        .range_separated(0.167, 1.0, 0.3).vv10(6.0, 0.01).cite("Mardirossian and Head-Gordon, Phys. Chem. Chem. Phys. 16, 9904 (2014)"),
    mixture("wb97x-d3bj", "wb97x-v").dispersion("D3(BJ)").cite(WITHOUT_VV10),
    // Meta-GGAs.
    formula("wb97m-v", MetaGga, SeparatedEnergy(|gas, omega| b97::WB97M_V.energy(gas, Some(omega)))).libxc(531, "HYB_MGGA_XC_WB97M_V").threshold(1e-13)
        .range_separated(0.15, 1.0, 0.3).vv10(6.0, 0.01).cite("Mardirossian and Head-Gordon, J. Chem. Phys. 144, 214110 (2016)"),
    mixture("wb97m-d3bj", "wb97m-v").dispersion("D3(BJ)").cite(WITHOUT_VV10),
    mixture("m11", "m11, m11").cite("Peverati and Truhlar, J. Phys. Chem. Lett. 2, 2810 (2011)"),
];
