//! Molden and fchk files.

use ndarray::{Array1, ArrayD};
use xc_integrate_core::basis::Overlap;
use xc_integrate_formats::{FileError, Frames, Structure, Wavefunction};

use crate::{read_text, sample};

fn try_read(text: &str) -> Result<Wavefunction, FileError> {
    match read_text(text, Frames::Only)? {
        Structure::Wavefunction(wavefunction) => Ok(*wavefunction),
        Structure::Geometries(_) => panic!("taken for XYZ: {text}"),
    }
}

fn read(text: &str) -> Wavefunction {
    try_read(text).unwrap_or_else(|error| panic!("{error}"))
}

fn largest_difference(first: &ArrayD<f64>, second: &ArrayD<f64>) -> f64 {
    assert_eq!(first.shape(), second.shape());
    (first - second).fold(0.0, |largest, miss| miss.abs().max(largest))
}

/// Tr(PS) of each matrix, to six decimals.
fn electrons(wavefunction: &Wavefunction) -> Vec<f64> {
    let (density, size) = (wavefunction.density().unwrap(), wavefunction.basis().function_count());
    let overlap = Overlap::new(wavefunction.molecule(), wavefunction.basis());
    let matrices = density.to_shape((density.len() / size / size, size, size)).unwrap();
    matrices.outer_iter().map(|matrix| (1e6 * overlap.trace_with(matrix)).round() / 1e6).collect()
}

#[test]
fn every_dialect_gives_the_density_of_pyscf() {
    for (file, form, convention) in [
        ("spherical.molden", "spherical", "standard"),
        ("spherical.fchk", "spherical", "standard"),
        ("orca.molden", "spherical", "coefficients of unnormalised primitives, ORCA's signs"),
        ("cartesian.molden", "cartesian", "standard"),
        ("cartesian.fchk", "cartesian", "standard"),
        ("psi4.molden", "cartesian", "Psi4's Cartesian norms"),
        ("turbomole.molden", "cartesian", "Turbomole's Cartesian norms"),
        ("cfour.molden", "cartesian", "CFOUR's Cartesian norms"),
    ] {
        let wavefunction = read(&sample(file));
        assert_eq!(wavefunction.convention(), convention, "{file}");
        let (density, size) = (wavefunction.density().unwrap(), wavefunction.basis().function_count());
        let vector = Array1::from_shape_fn(size, |index| (index as f64).cos());
        let ours = density.to_shape((2 * size, size)).unwrap().dot(&vector);
        let references = sample("densities.txt");
        let line = references.lines().find_map(|line| line.strip_prefix(form)).unwrap();
        let theirs: Array1<f64> = line.split_whitespace().map(|field| field.parse().unwrap()).collect();
        assert!(largest_difference(&ours.into_dyn(), &theirs.into_dyn()) < 1e-7, "{file}");
    }
}

#[test]
fn molden_spellings_give_one_density() {
    let clean = sample("spherical.molden");
    let (head, orbitals) = clean.split_at(clean.find("[MO]").unwrap());
    let (atoms, shells) = head.split_at(head.find("[GTO]").unwrap());
    for text in [
        clean.to_uppercase().replace('\n', "  \r\n"),
        clean.replace("[5d]\n[7f]\n[9g]\n", ""),
        clean.replace(" 1.00\n", "\n").replace("\n1 0\n", "\n1\n").replace(" 0.6 ", " 6.0D-01 "),
        clean.replace("\n 29 ", "\n*** ").replace(" Sym= A\n", "").replace(" Spin= Alpha\n", ""),
        clean.replace("Be 1 4", "BE1 1 4.0").replace("H 2 1", "x 2 1"),
        format!("{atoms}[Title]\n[Fe(H2O)6]\n{orbitals}{shells}[FREQ]\n1.0"),
    ] {
        let difference =
            largest_difference(&read(&text).density().unwrap(), &read(&clean).density().unwrap());
        assert!(difference < 1e-14, "{text}");
    }
}

/// Atoms far apart with an s function each, and an orbital on each in turn.
fn lone_atoms(atoms: &[&str], occupations: &[(&str, f64)]) -> String {
    let numbered = || atoms.iter().zip(1..);
    let mut text = "[Molden Format]\n[Atoms] Angs\n".to_owned();
    text.extend(
        numbered().map(|(atom, k)| format!("{} 0 0 {}\n", atom.replace(' ', &format!(" {k} ")), 20 * k)),
    );
    text += "[GTO]\n";
    text.extend(numbered().map(|(_, k)| format!("{k} 0\ns 1 1.0\n1.5 1\n\n")));
    let orbital =
        |(k, (spin, occupation))| format!("Spin= {spin}\nOccup= {occupation}\n{} 1.0\n", k % atoms.len() + 1);
    text + "[MO]\n" + &occupations.iter().copied().enumerate().map(orbital).collect::<String>()
}

#[test]
fn occupations_decide_the_spins() {
    let alpha = |occupations: &[f64]| occupations.iter().map(|&own| ("Alpha", own)).collect::<Vec<_>>();
    for (atoms, occupations, expected) in [
        (&["He 2", "He 2"], alpha(&[2.0, 2.0]), &[4.0][..]),
        (&["He 2", "He 2"], alpha(&[1.0, 1.0]), &[4.0]),
        (&["H 1", "H 1"], alpha(&[1.0, 1.0]), &[2.0, 0.0]),
        (&["H 1", "H 1"], alpha(&[1.0, 0.0]), &[1.0, 0.0]),
        (&["H 1", "H 1"], alpha(&[1.1, 0.9]), &[2.0]),
        (&["He 2", "H 1"], alpha(&[2.0, 1.0]), &[2.0, 1.0]),
        (&["He 2", "H 1"], alpha(&[1.7, 1.3]), &[2.0, 1.0]),
        (&["He 2", "H 1"], vec![("Alpha", 1.0), ("Alpha", 1.0), ("Beta", 1.0)], &[2.0, 1.0]),
    ] {
        assert_eq!(electrons(&read(&lone_atoms(atoms, &occupations))), expected, "{atoms:?} {occupations:?}");
    }
    let half = try_read(&lone_atoms(&["He 2", "Li 3"], &alpha(&[1.0, 1.0]))).unwrap_err();
    assert!(half.to_string().contains("are the beta orbitals missing"), "{half}");
}

#[test]
fn ghosts_and_cores_change_the_nuclear_charge() {
    for (atoms, section) in [
        (["Na 1", "He 0"], ""),
        (["Na 11", "GHOST-He 2"], "[core]\n1 : 10"),
        (["Na 1", "X-He 0"], "[Core]\nNa:10"),
        (["Na 11", "He 0"], "[Pseudo]\nNa 1 1"),
        (["Na 11", "He 0"], "[Nval]\nNa 1"),
    ] {
        let wavefunction = read(&(lone_atoms(&atoms, &[("Alpha", 1.0)]) + section));
        let atoms = wavefunction.molecule().atoms();
        assert_eq!(wavefunction.nuclear_charges(), [1.0, 0.0], "{section}");
        assert_eq!(
            [0, 1].map(|k| (atoms[k].element.symbol(), atoms[k].is_ghost)),
            [("Na", false), ("He", true)]
        );
    }
}

#[test]
fn a_stored_density_outranks_the_orbitals_if_it_holds_the_electrons() {
    let clean = sample("spherical.fchk");
    let total = |text: &str| read(text).density().unwrap().sum_axis(ndarray::Axis(0));
    // Four alpha and one beta electron fill other orbitals than the stored density does.
    let excited = clean
        .replace("I                3", "I                4")
        .replace("I                2", "I                1");
    assert!(read(&excited).density_source().contains("SCF density"));
    assert!(largest_difference(&total(&excited), &total(&clean)) < 1e-7);
    assert_eq!(electrons(&read(&excited)), [4.0, 1.0]);
    assert_eq!(electrons(&read(&clean.replace("I                2", "I                3"))), [6.0]);
}

#[test]
fn a_wide_density_is_whole_and_symmetric() {
    let wavefunction =
        read(&lone_atoms(&["He 2"; 300], &[("Alpha", 2.0)]).replace("\n1 1.0\n", "\n2 0.6\n299 0.8\n"));
    let density = wavefunction.density().unwrap();
    let corners = [[1, 1], [1, 298], [298, 1], [298, 298]].map(|index| density[index]);
    assert_eq!(corners.map(|element| (100.0 * element).round()), [72.0, 96.0, 96.0, 128.0]);
}

#[test]
fn faults_are_named() {
    let (molden, fchk) = (sample("spherical.molden"), sample("spherical.fchk"));
    let cut = |text: &str, mark| text[..text.rfind(mark).unwrap()].to_owned();
    for (text, line, cause) in [
        (molden.replace("(AU)", "Angs"), None, "not orthonormal"),
        (molden.replace("[5d]\n[7f]", "[5d10f]").replace("\n 29 ", "\n 30 "), None, "not orthonormal"),
        (molden.replace("(AU)", ""), Some(3), "the unit"),
        (molden.replace("\n2 0\n", "\n3 0\n"), Some(24), "no atom \"3\""),
        (molden.replace("[GTO]", "[STO]"), Some(6), "Slater functions"),
        (molden.replace("\n 29 ", "\n 4000000000 "), Some(136), "the basis has 29"),
        (molden.replace("Occup= 1.0", "Occup= 3.0"), Some(106), "an occupation from 0 to 2"),
        (molden.repeat(2), Some(171), "\"[Atoms]\" is given a second time"),
        (cut(&molden, "[MO]"), None, "no \"[MO]\""),
        (cut(&molden, " 27 "), Some(136), "cut short"),
        (fchk.replace("N=           6", "N=1000000000000"), Some(9), "6 values here, where 1000000000000"),
        (fchk.replace("ROHF", "UHF"), None, "no \"Beta MO coefficients\""),
        (fchk.replace("Alpha MO", "Other MO"), None, "no \"Alpha MO coefficients\""),
        (fchk.replace("1.00000000E-01", "           NaN"), Some(10), "not a finite number"),
        (fchk.replace("1.00000000E-01", "5.00000000E-01"), None, "not orthonormal"),
        (cut(&fchk, "\n "), Some(54), "430 values here, where 435"),
    ] {
        let error = try_read(&text).map(drop).unwrap_err();
        assert!(error.line() == line && error.to_string().contains(cause), "{cause}: {error}");
    }
}
