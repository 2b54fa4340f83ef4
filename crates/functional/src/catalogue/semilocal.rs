//! The functionals without exact exchange.

use super::entry::{Entry, formula, mixture};
use super::fits::b97;
use crate::Family::{Gga, MetaGga};
use crate::functional::component::Formula::Energy;

pub(super) static ENTRIES: &[Entry] = &[
    mixture("svwn5", "slater, vwn5").also(&["svwn", "lda"])
        .cite("Vosko, Wilk and Nusair, Can. J. Phys. 58, 1200 (1980)")
        .note("svwn5 has VWN5, as PySCF's SVWN does; Gaussian's SVWN and GauXC's SVWN5 are svwn-rpa"),
    mixture("svwn-rpa", "slater, vwn_rpa").cite("Vosko, Wilk and Nusair, Can. J. Phys. 58, 1200 (1980)"),
    mixture("spw92", "slater, pw_mod").cite("Perdew and Wang, Phys. Rev. B 45, 13244 (1992)"),
    mixture("spz81", "slater, pz").cite("Perdew and Zunger, Phys. Rev. B 23, 5048 (1981)"),
    // GGAs.
    mixture("pbe", "pbe, pbe").also(&["pbepbe"]).cite("Perdew, Burke and Ernzerhof, Phys. Rev. Lett. 77, 3865 (1996)"),
    mixture("revpbe", "pbe_r, pbe").cite("Zhang and Yang, Phys. Rev. Lett. 80, 890 (1998)"),
    mixture("rpbe", "rpbe, pbe").cite("Hammer, Hansen and Nørskov, Phys. Rev. B 59, 7413 (1999)"),
    mixture("pbesol", "pbe_sol, pbe_sol").cite("Perdew et al., Phys. Rev. Lett. 100, 136406 (2008)"),
    mixture("pw91", "pw91, pw91").also(&["pw91pw91"]).cite("Perdew et al., Phys. Rev. B 46, 6671 (1992)"),
    mixture("mpw91", "mpw91, pw91").also(&["mpwpw91"]).cite("Adamo and Barone, J. Chem. Phys. 108, 664 (1998)"),
    mixture("bp86", "b88, p86")
        .cite("Becke, Phys. Rev. A 38, 3098 (1988); Perdew, Phys. Rev. B 33, 8822 (1986)")
        .note("bp86 has Perdew-Zunger local correlation, as in Gaussian and PySCF; bp86-vwn has VWN5, as in Turbomole"),
    mixture("bp86-vwn", "b88, p86vwn").also(&["bvp86"])
        .cite("Becke, Phys. Rev. A 38, 3098 (1988); Perdew, Phys. Rev. B 33, 8822 (1986)"),
    mixture("blyp", "b88, lyp")
        .cite("Becke, Phys. Rev. A 38, 3098 (1988); Lee, Yang and Parr, Phys. Rev. B 37, 785 (1988)"),
    mixture("bpw91", "b88, pw91").cite("Becke, Phys. Rev. A 38, 3098 (1988); Perdew et al., Phys. Rev. B 46, 6671 (1992)"),
    mixture("olyp", "optx, lyp").cite("Handy and Cohen, Mol. Phys. 99, 403 (2001)"),
    mixture("opbe", "optx, pbe").cite("Swart, Ehlers and Lammertsma, Mol. Phys. 102, 2467 (2004)"),
    mixture("xlyp", "0.722*b88 + 0.347*pw91 - 0.069*slater, lyp").libxc(166, "GGA_XC_XLYP")
        .cite("Xu and Goddard, Proc. Natl. Acad. Sci. USA 101, 2673 (2004)"),
    formula("hcth-120", Gga, Energy(|gas| b97::HCTH_120.energy(gas, None))).libxc(162, "GGA_XC_HCTH_120").threshold(1e-14)
        .cite("Boese, Doltsinis, Handy and Sprik, J. Chem. Phys. 112, 1670 (2000)"),
    formula("hcth-407", Gga, Energy(|gas| b97::HCTH_407.energy(gas, None))).libxc(164, "GGA_XC_HCTH_407").threshold(1e-14)
        .cite("Boese and Handy, J. Chem. Phys. 114, 5497 (2001)"),
    formula("b97-d", Gga, Energy(|gas| b97::B97_D.energy(gas, None))).libxc(170, "GGA_XC_B97_D").threshold(1e-14)
        .dispersion("D2").cite("Grimme, J. Comput. Chem. 27, 1787 (2006)"),
    mixture("b97-d3bj", "b97-d").dispersion("D3(BJ)").cite("Grimme, Ehrlich and Goerigk, J. Comput. Chem. 32, 1456 (2011)"),
    formula("b97-3c", Gga, Energy(|gas| b97::B97_3C.energy(gas, None))).libxc(327, "GGA_XC_B97_3C").threshold(1e-14)
        .dispersion("D3(BJ), SRB").cite("Brandenburg, Bannwarth, Hansen and Grimme, J. Chem. Phys. 148, 064104 (2018)"),
    mixture("vv10", "rpw86, pbe").libxc(255, "GGA_XC_VV10").vv10(5.9, 0.0093)
        .cite("Vydrov and Van Voorhis, J. Chem. Phys. 133, 244103 (2010)"),
    // Meta-GGAs.
    mixture("tpss", "tpss, tpss").also(&["tpsstpss"]).cite("Tao, Perdew, Staroverov and Scuseria, Phys. Rev. Lett. 91, 146401 (2003)"),
    mixture("revtpss", "revtpss, revtpss").cite("Perdew et al., Phys. Rev. Lett. 103, 026403 (2009)"),
    mixture("scan", "scan, scan").cite("Sun, Ruzsinszky and Perdew, Phys. Rev. Lett. 115, 036402 (2015)"),
    mixture("rscan", "rscan, rscan").cite("Bartók and Yates, J. Chem. Phys. 150, 161101 (2019)"),
    mixture("r2scan", "r2scan, r2scan").cite("Furness et al., J. Phys. Chem. Lett. 11, 8208 (2020)"),
    mixture("scan-vv10", "scan, scan_vv10").cite("Brandenburg, Bates, Sun and Perdew, Phys. Rev. B 94, 115144 (2016)"),
    mixture("m06-l", "m06_l, m06_l").cite("Zhao and Truhlar, J. Chem. Phys. 125, 194101 (2006)"),
    mixture("revm06-l", "revm06_l, revm06_l").cite("Wang et al., Proc. Natl. Acad. Sci. USA 114, 8487 (2017)"),
    mixture("mn12-l", "mn12_l, mn12_l").cite("Peverati and Truhlar, Phys. Chem. Chem. Phys. 14, 13171 (2012)"),
    mixture("mn15-l", "mn15_l, mn15_l").cite("Yu, He and Truhlar, J. Chem. Theory Comput. 12, 1280 (2016)"),
    formula("b97m-v", MetaGga, Energy(|gas| b97::B97M_V.energy(gas, None))).libxc(254, "MGGA_XC_B97M_V").vv10(6.0, 0.01)
        .cite("Mardirossian and Head-Gordon, J. Chem. Phys. 142, 074111 (2015)"),
    // With the Laplacian in place of τ.
    mixture("scan-l", "scanl, scanl").cite("Mejía-Rodríguez and Trickey, Phys. Rev. A 96, 052512 (2017)"),
    mixture("r2scan-l", "r2scanl, r2scanl").cite("Mejía-Rodríguez and Trickey, Phys. Rev. B 102, 121109 (2020)"),
];
