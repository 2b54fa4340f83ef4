//! XYZ files: the spellings that are read, and the faults that are named.

use xc_integrate_core::molecule::{ANGSTROM_PER_BOHR, Molecule};
use xc_integrate_formats::{Frames, LengthUnit, Structure, parse_xyz, read_xyz};

use crate::read_text;

const ATOMS: &str = "N 0 0 0.5\nH 0 -1.25 0\n";

fn parse(text: &str) -> Molecule {
    parse_xyz(text, LengthUnit::Bohr).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[test]
fn coordinates_end_up_in_bohr() {
    let molecule = parse_xyz(ATOMS, LengthUnit::Angstrom).unwrap();
    assert_eq!(molecule.atoms()[0].element.symbol(), "N");
    assert_eq!(molecule.atoms()[1].position_bohr, [0.0, -1.25 / ANGSTROM_PER_BOHR, 0.0]);
    assert_eq!(parse(ATOMS).atoms()[1].position_bohr, [0.0, -1.25, 0.0]);
}

#[test]
fn spellings_give_one_molecule() {
    let headers = [
        "2\ncomment\n",
        "2\n\n",
        "2\n",
        "2\n7\n",
        "2\n0 1\n",
        "2\n# comment\n",
        "2\nO 1 2 3\n",
        "\n  2 atoms\ncomment\n\n",
        "\u{feff}2\r\ncomment\r\n",
        "2\rcomment\r",
        "2\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=species:S:1:pos:R:3 pbc=\"F F F\" note=T\n",
    ];
    let whole = [
        "n1 0. +0 .5\nh_2 0 -125D-2 0",
        "7\t0\t0\t5*^-1\n1\t0\t−1.25\t0\n\n\n",
        "N 0 0 0.5 -0.3\nD 0 -1.25 0 0.3 # charge",
        "2\nProperties=id:I:1:pos:R:3:species:S:1\n1 0 0 0.5 N\n2 0 -1.25 0 H",
    ];
    let trailers = ["1341.3 1341.4 1591.6 3152.1\n[NH] [NH]\n".to_owned(), format!("2\nagain\n{ATOMS}")];
    let texts = (headers.iter().map(|header| format!("{header}{ATOMS}")))
        .chain(whole.map(String::from))
        .chain(trailers.iter().map(|trailer| format!("2\n\n{ATOMS}{trailer}")));
    for text in texts {
        assert_eq!(parse(&text), parse(ATOMS), "{text:?}");
    }
}

#[test]
fn ghosts_may_sit_on_a_nucleus() {
    for label in ["@He", "Gh(He)", "gh(he2)", "ghost-He", "GHOST-2"] {
        let molecule = parse(&format!("H 0 0 0\n{label} 0 0 0"));
        let [real, ghost] = molecule.atoms() else { panic!("{label}") };
        assert!(!real.is_ghost && ghost.is_ghost && ghost.element.symbol() == "He", "{label}");
    }
}

#[test]
fn frames_are_chosen_by_number() {
    let whole: String = (1..=3).map(|step| format!("1\n{step}\nH 0 0 {step}\n")).collect();
    let heights = |text: &str, frames| match read_text(text, frames) {
        Ok(Structure::Geometries(all)) => Ok(all.iter().map(|own| own.atoms()[0].position_bohr[2]).collect()),
        other => Err(other.unwrap_err().fault().to_string()),
    };
    let number = |frame: usize| Frames::Number(frame.try_into().unwrap());
    assert_eq!(heights(&whole, Frames::All), Ok(vec![1.0, 2.0, 3.0]));
    assert_eq!(heights(&whole, Frames::Last), Ok(vec![3.0]));
    assert!(heights(&whole, number(4)).unwrap_err().contains("the file has 3"));
    let unfinished = whole + "1\n4\nH 0";
    assert_eq!(heights(&unfinished, number(3)), Ok(vec![3.0]));
    assert!(heights(&unfinished, Frames::All).unwrap_err().contains("three coordinates"));
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, line, cause) in [
        ("", None, "no atoms"),
        ("3\n\nH 0 0 0\nH 0 0 1", Some(1), "promises 3 atoms, but 2 follow"),
        ("2\n\nH 0 0 0\n2\n\nH 0 0 0\nH 0 0 1", Some(1), "promises 2 atoms, but 1 follow"),
        ("1\n\nH 0 0 0\nH 0 0 1", Some(4), "another follows"),
        ("1000000000000\n\nH 0 0 0", Some(1), "more than the limit"),
        ("1 2\nH 0 0 0\nH 0 0 1", Some(1), "three coordinates"),
        ("1\n\nOo 0 0 0", Some(3), "unknown element \"Oo\""),
        ("H-Bq 0 0 0", Some(1), "unknown element"),
        ("H1: 0 0 0", Some(1), "unknown element"),
        ("H 0 inf 0", Some(1), "not a finite number"),
        ("H 0 1e9 0", Some(1), "beyond"),
        ("H 0,0 0,5 1,0", Some(1), "\"0,0\" is not a number; write decimal points"),
        ("H 0 0 1\nH 0 0 1", Some(2), "atoms 1 and 2 are at the same place"),
        ("O 8.0 0 0 0\nH 1.0 0 0 1", Some(1), "nuclear charges"),
        ("1\n\nH 0 0 0\n1\n\nH 0 0 1", Some(4), "frame 2 differs"),
        ("1\nLattice=\"3 0 0 0 3 0 0 0 3\"\nH 0 0 0", Some(2), "periodic"),
        ("1\npbc=[F, T, F]\nH 0 0 0", Some(2), "periodic"),
        ("1\n\nH 0 0 0\nVEC1 3 0 0", Some(4), "periodic"),
        ("[Molden Format]\n[Atoms] AU\nH 1 1 0 0 0", Some(1), "a Molden file"),
    ] {
        let error = parse_xyz(text, LengthUnit::Bohr).unwrap_err();
        assert!(error.line() == line && error.to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn files_are_decoded_and_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("imidogen.xyz");
    assert!(read_xyz(&path, LengthUnit::Bohr).unwrap_err().to_string().contains("imidogen.xyz: cannot read"));

    let utf16: Vec<_> = format!("\u{feff}{ATOMS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, [b"2\nLatin-1 \xc5\n", ATOMS.as_bytes()].concat()] {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(read_xyz(&path, LengthUnit::Bohr).unwrap(), parse(ATOMS));
    }

    std::fs::write(&path, b"\x1f\x8b\x08\x00").unwrap();
    assert!(read_xyz(&path, LengthUnit::Bohr).unwrap_err().to_string().contains("a binary file"));

    std::fs::write(&path, "H 0 0 0\nOo 0 0 1").unwrap();
    let message = read_xyz(&path, LengthUnit::Bohr).unwrap_err().to_string();
    assert_eq!(message, format!("{}:2: unknown element \"Oo\"\n    2 | Oo 0 0 1", path.display()));
}
