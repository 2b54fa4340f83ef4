//! Input that is refused, and what the message says.

use xc_integrate::ndarray::ArrayD;

use crate::{Folder, TWO_GAUSSIANS, WATER};

/// Carbon atoms on a cubic lattice.
fn carbons(count: usize) -> String {
    (0..count)
        .map(|atom| format!("C {} {} {}\n", 2 * (atom % 40), 2 * (atom / 40 % 40), 2 * (atom / 1600)))
        .collect()
}

#[test]
fn messages_name_the_file_and_the_cause() {
    let folder = Folder::new();
    folder.write("typo.xyz", &WATER.replace("H 0 -", "Qz 0 -"));
    folder.write("huge.xyz", &format!("1000000000000\n\n{WATER}"));
    folder.write("many.xyz", &carbons(10_000));
    folder.write("scaled.molden", &TWO_GAUSSIANS.replace("2 1.0\n", "2 1.5\n"));
    folder.write_npy("cartesian.npy", &ArrayD::zeros(vec![25, 25]));
    folder.write_npy("nan.npy", &ArrayD::from_elem(vec![2, 2], f64::NAN));
    for (words, message) in [
        ("typo.xyz --basis sto-3g", "typo.xyz:3: unknown element \"Qz\"\n    3 | Qz 0 -0.7572 -0.4692"),
        ("huge.xyz --basis sto-3g", "huge.xyz:1: 1000000000000 atoms are more than the limit"),
        (
            "many.xyz --basis cc-pvdz",
            "many.xyz: cc-pVDZ: the basis has more than the limit of 100000 functions",
        ),
        ("many.xyz --basis sto-3g --grid superfine", "many.xyz: the grid would have"),
        ("water.xyz", "water.xyz: an XYZ file needs a basis set"),
        ("water.xyz --basis sto-3g --basis cc-pvdz", "both sto-3g and cc-pvdz"),
        ("water.xyz --basis O=sto-3g", "no basis functions for H"),
        ("water.xyz --basis sto-3g --frame 2", "water.xyz: there is no frame 2"),
        ("water.xyz --basis cc-pvdz --density cartesian.npy", "the size fits with --cartesian"),
        ("two.molden --density nan.npy", "nan.npy: element [0, 0] of the density is not finite"),
        ("two.molden --basis sto-3g", "two.molden: this file states its own basis"),
        ("scaled.molden", "scaled.molden: the orbitals are not orthonormal"),
    ] {
        let found = folder.refusal(words);
        assert!(found.contains(message), "{words}: {found}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_that_cannot_fit_in_memory_is_refused() {
    let folder = Folder::new();
    folder.write("large.xyz", &carbons(600));
    let capped = r#"ulimit -v 1048576 && exec "$0" large.xyz --basis cc-pvdz --threads 2"#;
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .current_dir(&folder.0)
        .args(["-c", capped, env!("CARGO_BIN_EXE_xc-integrate")])
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.contains("large.xyz: the job needs about"),
        "{message}"
    );
}
