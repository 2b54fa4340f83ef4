//! The functionals with a fixed fraction of exact exchange.

use super::entry::{Entry, formula, mixture};
use super::fits::b97;
use crate::Family::Gga;
use crate::functional::component::Formula::Energy;

const B3LYP: &str = "Stephens, Devlin, Chabalowski and Frisch, J. Phys. Chem. 98, 11623 (1994)";
const HALF_AND_HALF: &str = "Becke, J. Chem. Phys. 98, 1372 (1993)";
const R2SCAN_HYBRIDS: &str = "Bursch, Neugebauer, Ehlert and Grimme, J. Chem. Phys. 156, 134105 (2022)";
const M06: &str = "Zhao and Truhlar, Theor. Chem. Acc. 120, 215 (2008)";
const M08: &str = "Zhao and Truhlar, J. Chem. Theory Comput. 4, 1849 (2008)";

pub(super) static GLOBAL: &[Entry] = &[
    mixture("b3lyp", "0.2*hf + 0.08*slater + 0.72*b88, 0.19*vwn_rpa + 0.81*lyp")
        .also(&["b3lyp-g", "b3lyp-rpa"])
        .libxc(402, "HYB_GGA_XC_B3LYP")
        .cite(B3LYP)
        .note(
            "b3lyp has VWN-RPA, as in Gaussian, PySCF and Libxc; b3lyp5 has VWN5, as in Turbomole and ORCA",
        ),
    mixture("b3lyp5", "0.2*hf + 0.08*slater + 0.72*b88, 0.19*vwn5 + 0.81*lyp")
        .also(&["b3lyp-vwn5"])
        .libxc(475, "HYB_GGA_XC_B3LYP5")
        .cite(B3LYP),
    mixture("b3pw91", "0.2*hf + 0.08*slater + 0.72*b88, 0.19*pw + 0.81*pw91")
        .libxc(401, "HYB_GGA_XC_B3PW91")
        .cite("Becke, J. Chem. Phys. 98, 5648 (1993)"),
    mixture("b3p86", "0.2*hf + 0.08*slater + 0.72*b88, 0.19*vwn_rpa + 0.81*p86")
        .libxc(403, "HYB_GGA_XC_B3P86")
        .cite("Becke, J. Chem. Phys. 98, 5648 (1993); Perdew, Phys. Rev. B 33, 8822 (1986)")
        .note("b3p86 is Libxc's and PySCF's; NWChem's has VWN-RPA for all of its local correlation"),
    mixture("b1lyp", "0.25*hf + 0.75*b88, lyp")
        .libxc(416, "HYB_GGA_XC_B1LYP")
        .cite("Adamo and Barone, Chem. Phys. Lett. 274, 242 (1997)"),
    mixture("bhandh", "0.5*hf + 0.5*slater, lyp").libxc(435, "HYB_GGA_XC_BHANDH").cite(HALF_AND_HALF),
    mixture("bhandhlyp", "0.5*hf + 0.5*b88, lyp")
        .also(&["bhlyp", "bhhlyp"])
        .libxc(436, "HYB_GGA_XC_BHANDHLYP")
        .cite(HALF_AND_HALF),
    mixture("x3lyp", "0.218*hf + 0.073*slater + 0.542385*b88 + 0.166615*pw91, 0.129*vwn_rpa + 0.871*lyp")
        .libxc(411, "HYB_GGA_XC_X3LYP")
        .cite("Xu and Goddard, Proc. Natl. Acad. Sci. USA 101, 2673 (2004)")
        .note("x3lyp has VWN-RPA, as in Gaussian, PySCF and Libxc"),
    mixture("o3lyp", "0.1161*hf + 0.071006917*slater + 0.8133*optx, 0.19*vwn5 + 0.81*lyp")
        .libxc(404, "HYB_GGA_XC_O3LYP")
        .cite("Cohen and Handy, Mol. Phys. 99, 607 (2001)")
        .note("o3lyp is Libxc's and PySCF's; other programs read its paper differently"),
    mixture("mpw1pw91", "0.25*hf + 0.75*mpw91, pw91")
        .also(&["mpw1pw"])
        .libxc(418, "HYB_GGA_XC_MPW1PW")
        .cite("Adamo and Barone, J. Chem. Phys. 108, 664 (1998)"),
    mixture("mpw1k", "0.428*hf + 0.572*mpw91, pw91")
        .libxc(405, "HYB_GGA_XC_MPW1K")
        .cite("Lynch, Fast, Harris and Truhlar, J. Phys. Chem. A 104, 4811 (2000)"),
    mixture("pbe0", "0.25*hf + 0.75*pbe, pbe")
        .also(&["pbe1pbe", "pbeh"])
        .libxc(406, "HYB_GGA_XC_PBEH")
        .cite("Adamo and Barone, J. Chem. Phys. 110, 6158 (1999)"),
    mixture("pbe38", "0.375*hf + 0.625*pbe, pbe")
        .libxc(393, "HYB_GGA_XC_PBE38")
        .cite("Grimme, Antony, Ehrlich and Krieg, J. Chem. Phys. 132, 154104 (2010)"),
    mixture("pbe50", "0.5*hf + 0.5*pbe, pbe")
        .libxc(290, "HYB_GGA_XC_PBE50")
        .cite("Bernard, Shao and Krylov, J. Chem. Phys. 136, 204103 (2012)"),
    mixture("pbesol0", "0.25*hf + 0.75*pbe_sol, pbe_sol")
        .libxc(274, "HYB_GGA_XC_PBE_SOL0")
        .cite("del Campo, Gázquez, Trickey and Vela, J. Chem. Phys. 136, 104108 (2012)"),
    mixture("revpbe0", "0.25*hf + 0.75*pbe_r, pbe")
        .cite("Goerigk and Grimme, Phys. Chem. Chem. Phys. 13, 6670 (2011)"),
    formula("b97", Gga, Energy(|gas| b97::B97_0.energy(gas, None)))
        .libxc(407, "HYB_GGA_XC_B97")
        .threshold(1e-14)
        .hybrid(0.1943)
        .cite("Becke, J. Chem. Phys. 107, 8554 (1997)"),
    formula("b97-1", Gga, Energy(|gas| b97::B97_1.energy(gas, None)))
        .libxc(408, "HYB_GGA_XC_B97_1")
        .threshold(1e-14)
        .hybrid(0.21)
        .cite("Hamprecht, Cohen, Tozer and Handy, J. Chem. Phys. 109, 6264 (1998)"),
    formula("b97-2", Gga, Energy(|gas| b97::B97_2.energy(gas, None)))
        .libxc(410, "HYB_GGA_XC_B97_2")
        .threshold(1e-14)
        .hybrid(0.21)
        .cite("Wilson, Bradley and Tozer, J. Chem. Phys. 115, 9233 (2001)"),
    formula("b97-3", Gga, Energy(|gas| b97::B97_3.energy(gas, None)))
        .libxc(414, "HYB_GGA_XC_B97_3")
        .threshold(1e-14)
        .hybrid(0.269288)
        .cite("Keal and Tozer, J. Chem. Phys. 123, 121103 (2005)"),
    // Meta-GGAs.
    mixture("tpssh", "0.1*hf + 0.9*tpss, tpss")
        .libxc(457, "HYB_MGGA_XC_TPSSH")
        .cite("Staroverov, Scuseria, Tao and Perdew, J. Chem. Phys. 119, 12129 (2003)"),
    mixture("tpss0", "0.25*hf + 0.75*tpss, tpss")
        .libxc(396, "HYB_MGGA_XC_TPSS0")
        .cite("Grimme, J. Phys. Chem. A 109, 3067 (2005)"),
    mixture("revtpssh", "0.1*hf + 0.9*revtpss, revtpss")
        .libxc(458, "HYB_MGGA_XC_REVTPSSH")
        .cite("Csonka, Perdew and Ruzsinszky, J. Chem. Theory Comput. 6, 3688 (2010)"),
    mixture("scan0", "scan0, scan").cite("Hui and Chai, J. Chem. Phys. 144, 044114 (2016)"),
    mixture("r2scanh", "0.1*hf + 0.9*r2scan, r2scan").libxc(659, "HYB_MGGA_XC_R2SCANH").cite(R2SCAN_HYBRIDS),
    mixture("r2scan0", "0.25*hf + 0.75*r2scan, r2scan")
        .libxc(660, "HYB_MGGA_XC_R2SCAN0")
        .cite(R2SCAN_HYBRIDS),
    mixture("r2scan50", "0.5*hf + 0.5*r2scan, r2scan")
        .libxc(661, "HYB_MGGA_XC_R2SCAN50")
        .cite(R2SCAN_HYBRIDS),
    mixture("b1b95", "0.28*hf + 0.72*b88, b95")
        .libxc(440, "HYB_MGGA_XC_B88B95")
        .cite("Becke, J. Chem. Phys. 104, 1040 (1996)"),
    mixture("pw6b95", "0.28*hf + 0.72*pw6b95, pw6b95")
        .libxc(451, "HYB_MGGA_XC_PW6B95")
        .cite("Zhao and Truhlar, J. Phys. Chem. A 109, 5656 (2005)"),
    mixture("m05", "m05, m05").cite("Zhao, Schultz and Truhlar, J. Chem. Phys. 123, 161103 (2005)"),
    mixture("m05-2x", "m05_2x, m05_2x")
        .cite("Zhao, Schultz and Truhlar, J. Chem. Theory Comput. 2, 364 (2006)"),
    mixture("m06", "m06, m06").cite(M06),
    mixture("m06-2x", "m06_2x, m06_2x").cite(M06),
    mixture("m06-hf", "m06_hf, m06_hf").cite("Zhao and Truhlar, J. Phys. Chem. A 110, 13126 (2006)"),
    mixture("revm06", "revm06, revm06").cite("Wang et al., Proc. Natl. Acad. Sci. USA 115, 10257 (2018)"),
    mixture("m08-hx", "m08_hx, m08_hx").cite(M08),
    mixture("m08-so", "m08_so, m08_so").cite(M08),
    mixture("mn15", "mn15, mn15").cite("Yu, He, Li and Truhlar, Chem. Sci. 7, 5032 (2016)"),
];

pub(super) static DOUBLE: &[Entry] = &[
    mixture("b2plyp", "0.53*hf + 0.47*b88, 0.73*lyp")
        .perturbative(0.27, 0.27)
        .cite("Grimme, J. Chem. Phys. 124, 034108 (2006)"),
    mixture("b2gp-plyp", "0.65*hf + 0.35*b88, 0.64*lyp")
        .perturbative(0.36, 0.36)
        .cite("Karton et al., J. Phys. Chem. A 112, 12868 (2008)"),
    mixture("pbe0-dh", "0.5*hf + 0.5*pbe, 0.875*pbe")
        .perturbative(0.125, 0.125)
        .cite("Brémond and Adamo, J. Chem. Phys. 135, 024106 (2011)"),
    mixture("dsd-pbep86", "0.69*hf + 0.31*pbe, 0.44*p86")
        .also(&["dsd-pbep86-d3bj"])
        .perturbative(0.22, 0.52)
        .dispersion("D3(BJ)")
        .cite("Kozuch and Martin, J. Comput. Chem. 34, 2327 (2013)")
        .note(
            "dsd-pbep86 is the fit of 2013 with D3(BJ); that of 2011, and Psi4's without dispersion, differ",
        ),
];
