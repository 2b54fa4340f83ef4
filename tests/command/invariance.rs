//! What must not change the energy.

use crate::{Folder, WATER, assert_close, number};

/// Twice the default tolerance: each of two results may be off by it.
const TOLERANCE_HARTREE: f64 = 2e-9;

const RADICAL: [(&str, [f64; 3]); 4] =
    [("O", [0.1, -0.2, 0.0]), ("C", [1.2, 0.3, 0.2]), ("H", [1.9, -0.4, 0.6]), ("@H", [-0.6, 0.5, -0.4])];

fn xyz(atoms: &[(&str, [f64; 3])], shift: [f64; 3]) -> String {
    let line = |(label, [x, y, z]): &(&str, [f64; 3])| {
        format!("{label} {} {} {}\n", x + shift[0], y + shift[1], z + shift[2])
    };
    atoms.iter().map(line).collect()
}

fn exc(folder: &Folder, text: &str) -> serde_json::Value {
    folder.write("case.xyz", text);
    folder.json("case.xyz --basis def2-svp --functional r2scan --grid fine")["exc"].take()
}

#[test]
fn moving_a_molecule_or_reordering_its_atoms_keeps_exc() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(5));
    let expected = number(&exc(&folder, &xyz(&RADICAL, [0.0; 3])));
    for shift in [[1000.0, 0.0, 0.0], [-1000.0, 1000.0, 1000.0], [0.0; 3], [0.0; 3]] {
        let mut atoms = RADICAL;
        random.shuffle(&mut atoms);
        assert_close(&exc(&folder, &xyz(&atoms, shift)), expected, TOLERANCE_HARTREE);
    }
}

#[test]
fn fragments_far_apart_give_their_sum() {
    let folder = Folder::new();
    let fluoride = |x: f64| xyz(&[("F", [0.0; 3]), ("H", [0.5, 0.6, 0.4])], [x, 0.0, 0.0]);
    let sum = number(&exc(&folder, WATER)) + number(&exc(&folder, &fluoride(0.0)));
    for distance in [50.0, 1000.0] {
        assert_close(&exc(&folder, &(fluoride(distance) + WATER)), sum, 1.5 * TOLERANCE_HARTREE);
    }
}

#[test]
fn a_ghost_on_a_nucleus_changes_nothing_but_the_functions() {
    let folder = Folder::new();
    let expected = number(&exc(&folder, WATER));
    assert_close(&exc(&folder, &format!("{WATER}Gh(C) 0 0 0.1173")), expected, TOLERANCE_HARTREE);
}

#[test]
fn the_order_of_a_wavefunctions_shells_does_not_matter() {
    let folder = Folder::new();
    let (s, p) = ("s 1 1.0\n1.0 1.0\n", "p 1 1.0\n0.5 1.0\n");
    let molden = |shells: [&str; 2], terms| {
        format!("[Atoms] AU\nHe 1 2 0 0 0\n[GTO]\n1 0\n{}[MO]\nOccup= 2\n{terms}", shells.concat())
    };
    folder.write("sp.molden", &molden([s, p], "1 0.8\n4 0.6"));
    folder.write("ps.molden", &molden([p, s], "3 0.6\n4 0.8"));
    assert_close(
        &folder.json("ps.molden")["exc"],
        number(&folder.json("sp.molden")["exc"]),
        TOLERANCE_HARTREE,
    );
}
