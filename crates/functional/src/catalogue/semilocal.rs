//! The whole functionals.

use super::entry::{Entry, mixture};

pub(super) static ENTRIES: &[Entry] = &[
    mixture("svwn5", "slater, vwn5"),
    mixture("svwn-rpa", "slater, vwn_rpa"),
    mixture("pbe", "pbe, pbe"),
    mixture("pbe0", "0.75*pbe, pbe").hybrid(0.25).libxc(406, "HYB_GGA_XC_PBEH"),
    mixture("blyp", "b88, lyp"),
    mixture("b3lyp", "0.08*slater + 0.72*b88, 0.19*vwn_rpa + 0.81*lyp")
        .hybrid(0.2)
        .libxc(402, "HYB_GGA_XC_B3LYP")
        .cite("Stephens, Devlin, Chabalowski and Frisch, J. Phys. Chem. 98, 11623 (1994)")
        .note(
            "b3lyp has VWN-RPA, as in Gaussian, PySCF and Libxc; b3lyp5 has VWN5, as in Turbomole and ORCA",
        ),
    mixture("scan", "scan, scan"),
    mixture("r2scan", "r2scan, r2scan"),
];
