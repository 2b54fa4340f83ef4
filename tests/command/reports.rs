//! What the report and the JSON object say.

use std::f64::consts::PI;

use xc_integrate::ndarray::array;

use crate::{Folder, assert_close, number};

#[test]
fn a_molden_file_gives_the_exchange_energy_of_a_gaussian() {
    // −(3/2) (3/4π)^(1/3) ∫ ρ^(4/3), for ρ = (2/π)^(3/2) exp(−2r²).
    let each = -1.5 * (0.75 / PI).cbrt() * (2.0 / PI).powi(2) * (3.0 * PI / 8.0).powf(1.5);
    let result = Folder::new().json("two.molden --functional lda_x --by-atom");
    assert_close(&result["exc"], 2.0 * each, 1e-9);
    for atom in 0..2 {
        assert_close(&result["exc_by_atom"][atom], each, 1e-9);
        assert_close(&result["electrons_by_atom"][atom], 1.0, 1e-9);
        assert_close(&result["spin_electrons"][atom], 1.0, 1e-9);
    }
    assert_eq!((&result["convention"], &result["restricted"]), (&"standard".into(), &false.into()));
}

#[test]
fn compared_functionals_give_what_each_gives_alone() {
    let (folder, names) = (Folder::new(), ["svwn5", "b3lyp", "r2scan"]);
    let job = |names: &[&str]| {
        format!("water.xyz --basis 6-31g* --grid fine --functional {}", names.join(" --functional "))
    };
    let (together, table) = (folder.json(&job(&names)), folder.text(&job(&names)));
    for (place, name) in names.into_iter().enumerate() {
        let (alone, compared) = (folder.json(&job(&[name])), &together["functionals"][place]);
        assert_close(&compared["exc"], number(&alone["exc"]), 2e-9);
        assert_close(&together["electrons"], number(&alone["electrons"]), 1e-8);
        let exc = format!("{:.10}", number(&compared["exc"]));
        assert!(
            table.lines().any(|line| line.to_lowercase().starts_with(name) && line.contains(&exc)),
            "{table}"
        );
    }
}

#[test]
fn cores_ghosts_and_odd_electrons_are_counted() {
    let folder = Folder::new();
    folder.write("iodine.xyz", "I 0 0 0\n@H 0 0 1.6\n");
    let result = folder.json("iodine.xyz --basis 6-31g** --basis I=def2-svp");
    assert_close(&result["nuclear_charge"], 25.0, 0.0);
    assert_close(&result["trace"], 25.0, 1e-9);
    assert_close(&result["spin_electrons"][0], 13.0, 1e-5);
    assert_eq!((&result["functions"], &result["warnings"]), (&31.into(), &serde_json::json!([])));
}

#[test]
fn a_coarse_grid_and_a_misread_density_show() {
    let folder = Folder::new();
    assert!(folder.text("water.xyz --basis sto-3g --grid 12x14").contains("choose a finer --grid"));
    folder.write("neon.xyz", "Ne 0 0 0");
    for (diagonal, warning) in [
        (array![0.0, 1.0, 1.0, 1.0, 1.0], "does the density hold both spins"),
        (array![0.0, 2.0, 2.0, 2.0, 2.5], "no whole number"),
        (array![0.0, 3.0, 2.0, 2.0, 2.0], "the electrons are odd"),
    ] {
        folder.write_npy("density.npy", &xc_integrate::ndarray::Array2::from_diag(&diagonal).into_dyn());
        let report = folder.text("neon.xyz --basis sto-3g --density density.npy");
        assert!(
            report.contains(warning) && report.contains(&format!("{:.8} Tr(PS)", diagonal.sum())),
            "{report}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_files_name_cannot_steer_the_terminal() {
    let (folder, name) = (Folder::new(), "red\u{1b}[31m.molden");
    assert!(!folder.refusal(name).contains('\u{1b}'));
    folder.write(name, crate::TWO_GAUSSIANS);
    assert!(
        !folder.text(name).contains('\u{1b}') && !folder.text(&format!("{name} {name}")).contains('\u{1b}')
    );
}

#[test]
fn a_preset_brings_its_settings_unless_they_are_given() {
    let folder = Folder::new();
    let grid =
        |words: &str| folder.json(&format!("water.xyz --basis sto-3g --grid PySCF-0 {words}"))["grid"].take();
    let mut expected = serde_json::json!({
        "size": "pyscf-0", "element_sizes": {}, "radial": "treutler-ahlrichs", "pruning": "nwchem",
        "partition": "becke", "size_adjustment": "treutler", "vv10_size": "50x194",
    });
    assert_eq!(grid(""), expected);
    expected["element_sizes"] = serde_json::json!({"H": "20x50", "Fe": "fine"});
    (expected["partition"], expected["size_adjustment"]) = ("lko".into(), "none".into());
    assert_eq!(grid("--partition lko --size-adjustment none --element-grid h=20x50,Fe=fine"), expected);
    for (words, cause) in [("Xx=fine", "unknown element"), ("H", "as in Fe="), ("H=9x9", "no Lebedev rule")] {
        assert!(folder.refusal(&format!("water.xyz --basis sto-3g --element-grid {words}")).contains(cause));
    }
}

#[test]
fn the_vv10_grid_changes_only_the_vv10_part() {
    let folder = Folder::new();
    let [usual, coarse] = ["", "--vv10-grid 10x26"]
        .map(|option| folder.json(&format!("water.xyz --basis sto-3g --functional vv10 {option}")));
    let moved = number(&coarse["vv10"]) - number(&usual["vv10"]);
    assert!((1e-6..1e-2).contains(&moved.abs()), "{moved}");
    assert_close(&coarse["exc"], number(&usual["exc"]) + moved, 1e-12);
}
