//! Damaged files give an error that names them, or sound data: never a panic, a hang or a NaN.

use std::fs;
use std::path::Path;

use xc_integrate_core::basis::Shell;
use xc_integrate_core::molecule::Molecule;
use xc_integrate_formats::{
    BasisSet, FileError, Frames, LengthUnit, OutputFile, Structure, parse_xyz, read_density, read_structure,
    read_xyz,
};

use crate::sample;

const INSERTIONS: [&str; 16] =
    ["e300", "[", "=", "*", "\n", " ", "-", "0", "99999999999", "e400", "nan", "é", "\"", "(", "****", "END"];

/// Cuts, swaps, repeats or corrupts some bytes or lines.
fn damage(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let start = random.usize(..=bytes.len());
    let span = start..random.usize(start..=bytes.len().min(start + 30));
    if random.u8(..4) == 0 {
        let mut lines: Vec<_> = bytes.split(|&byte| byte == b'\n').collect();
        let [first, second] = [(); 2].map(|()| random.usize(..lines.len()));
        match random.u8(..3) {
            0 => lines.swap(first, second),
            1 => lines.insert(first, lines[second]),
            _ => drop(lines.remove(first)),
        }
        *bytes = lines.join(&b'\n');
        return;
    }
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
    for round in 0..1500 {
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
    assert!(refusals > 400, "only {refusals} refusals");
}

fn is_sound_structure(path: &Path) -> Result<bool, FileError> {
    let is_finite =
        |molecule: &Molecule| molecule.atoms().iter().flat_map(|own| own.position_bohr).all(f64::is_finite);
    Ok(match read_structure(path, LengthUnit::Angstrom, Frames::All)? {
        Structure::Geometries(molecules) => molecules.iter().all(is_finite),
        Structure::Wavefunction(own) => {
            is_finite(own.molecule()) && own.density()?.iter().all(|x| x.is_finite())
        }
    })
}

#[test]
fn molden_files() {
    survives(sample("orca.molden").as_bytes(), is_sound_structure);
    let cores = "[Atoms] AU\nNa 1 1 0 0 0\n[Core]\n1 : 10\n[GTO]\n1 0\nsp 1 1\n1 1 1\n[MO]\nOccup=1\n1 1\nSpin=Beta\nOccup=1\n2 1";
    survives(cores.as_bytes(), is_sound_structure);
}

#[test]
fn fchk_files() {
    for name in ["spherical.fchk", "cartesian.fchk"] {
        survives(sample(name).as_bytes(), is_sound_structure);
    }
}

#[test]
fn xyz_files() {
    let frame =
        "3\nProperties=species:S:1:pos:R:3 pbc=\"F F F\"\nO1 0 0 1D-1\nGh(H) 0 .75 -.5\n1 0 -.75 -.5\n";
    survives(frame.repeat(2).as_bytes(), |path| {
        read_xyz(path, LengthUnit::Angstrom)?;
        is_sound_structure(path)
    });
}

#[test]
fn basis_files() {
    let sodium = parse_xyz("Na 0 0 0", LengthUnit::Bohr).unwrap();
    let exports = ["nwchem", "gaussian94", "turbomole", "gamess_us", "orca", "json"];
    let written = [
        "BASIS \"a\" SPHERICAL\nNa S\n9 .2 0\n4 .7 1\nNa SP\n2 -.5 .5\nEND",
        "****\nNa 0\nS 2 1.0\n9 .2\n4 .7\nSP 1 1.2\n2 -.5 .5\n****",
        "%basis\nNewGTO Na\nL 1\n1 2 -.5 .5\nend\nAddGTO 11\nD 1\n1 2 1\nend\nend",
    ];
    for text in exports
        .map(|format| sample(&format!("lanl2dz.{format}")))
        .into_iter()
        .chain(written.map(String::from))
    {
        survives(text.as_bytes(), |path| {
            let basis = BasisSet::read(path)?.for_molecule(&sodium, None)?;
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
