//! Damaged files give an error that names them, or sound data: never a panic or a NaN.

use std::fs;
use std::path::Path;

use xc_integrate_core::basis::Shell;
use xc_integrate_formats::{BasisSet, FileError, LengthUnit, OutputFile, parse_xyz, read_density, read_xyz};

const INSERTIONS: [&str; 12] =
    ["\n", " ", "-", "0", "99999999999", "e400", "nan", "é", "\"", "(", "****", "END"];

/// Cuts, swaps, repeats or corrupts some bytes.
fn damage(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let start = random.usize(..=bytes.len());
    let span = start..random.usize(start..=bytes.len().min(start + 30));
    let replacement = match random.u8(..5) {
        0 => return bytes.truncate(start),
        1 => bytes[span.clone()].iter().rev().copied().collect(),
        2 => bytes[span.clone()].repeat(random.usize(..3)),
        3 => [&[random.u8(..)], &bytes[span.clone()]].concat(),
        _ => [INSERTIONS[random.usize(..INSERTIONS.len())].as_bytes(), &bytes[span.clone()]].concat(),
    };
    bytes.splice(span, replacement);
}

/// Checks that `is_sound` holds of every damaged copy that it reads, and that it refuses some.
fn survives(sample: &[u8], is_sound: impl Fn(&Path) -> Result<bool, FileError>) {
    let mut random = fastrand::Rng::with_seed(7);
    let mut refusals = 0;
    for round in 0..2000 {
        let mut bytes = sample.to_vec();
        (0..round % 4).for_each(|_| damage(&mut bytes, &mut random));
        let file = tempfile::NamedTempFile::new().unwrap();
        std::io::Write::write_all(&mut file.as_file(), &bytes).unwrap();
        match is_sound(file.path()) {
            Ok(sound) => assert!(sound, "{:?}", String::from_utf8_lossy(&bytes)),
            Err(error) => {
                assert!(bytes != sample && error.path() == Some(file.path()), "{error}");
                refusals += 1;
            }
        }
    }
    assert!(refusals > 500, "only {refusals} refusals");
}

#[test]
fn xyz_files() {
    let frame =
        "3\nProperties=species:S:1:pos:R:3 pbc=\"F F F\"\nO1 0 0 1D-1\nGh(H) 0 .75 -.5\n1 0 -.75 -.5\n";
    survives(frame.repeat(2).as_bytes(), |path| {
        let molecule = read_xyz(path, LengthUnit::Angstrom)?;
        Ok(molecule.atoms().iter().flat_map(|atom| atom.position_bohr).all(f64::is_finite))
    });
}

#[test]
fn basis_files() {
    let carbon = parse_xyz("C 0 0 0", LengthUnit::Bohr).unwrap();
    for sample in [
        "BASIS \"a\" SPHERICAL\nC S\n9 .2 0\n4 .7 1\nC SP\n2 -.5 .5\nEND\nECP\nC nelec 2\nC ul\n1 2 -3\nEND",
        "****\nC 0\nS 2 1.0\n9 .2\n4 .7\nSP 1 1.2\n2 -.5 .5\n****\nC 0\nECP 1 2\np\n1\n1 2 -3\ns\n1\n0 4 5",
    ] {
        survives(sample.as_bytes(), |path| {
            let basis = BasisSet::read(path)?.for_molecule(&carbon, None)?;
            Ok(basis.shells_on(0).iter().flat_map(Shell::primitives).all(|&(a, c)| a > 0.0 && c.is_finite()))
        });
    }
}

#[test]
fn npy_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample.npy");
    OutputFile::create(&path, None::<&Path>).unwrap().write_npy(&ndarray::Array2::eye(2)).unwrap();
    survives(&fs::read(path).unwrap(), |path| Ok(read_density(path)?.len() < 100));
}
