//! The presets `pyscf-0` to `pyscf-9` against PySCF on its own grids.

use super::*;

#[test]
fn each_level_gives_pyscfs_energy() {
    let lines: Vec<&str> = include_str!("presets.txt").lines().skip(1).collect();
    assert_eq!(lines.len(), 3);
    for line in lines {
        let (atoms, energies) = line.split_once('|').unwrap();
        let case = Case::new(atoms);
        for (level, expected) in energies.split_whitespace().enumerate() {
            let mut integrator = case.integrator(&on_grid(&format!("pyscf-{level}")));
            let exc = integrator.exc_vxc(&functional("pbe"), &case.density).unwrap().exc;
            let error = exc - expected.parse::<f64>().unwrap();
            assert!(error.abs() < 1e-9, "{atoms}, level {level}: off by {error:e}");
        }
    }
}

#[test]
fn the_far_shells_of_other_radial_rules_are_harmless() {
    let case = Case::new("O 0 0 0; H 1.4 0 1.1; H -1.4 0 1.1");
    let exc = |radial: &str| {
        let mut settings = on_grid("400x302");
        settings.grid.radial = radial.parse().unwrap();
        case.integrator(&settings).gradient(&functional("svwn5"), &case.density).unwrap().exc
    };
    let expected = exc("mura-knowles");
    for radial in ["treutler-ahlrichs", "becke", "euler-maclaurin"] {
        assert!((exc(radial) - expected).abs() < 1e-4, "{radial}: {} for {expected}", exc(radial));
    }
}
