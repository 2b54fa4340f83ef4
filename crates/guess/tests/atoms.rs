//! Superposed atoms against PySCF's spherical atoms and against analytic overlaps.

use std::f64::consts::PI;

use approx::assert_abs_diff_eq;
use ndarray::{Array2, Axis, s};
use xc_integrate_core::basis::angular::angular_parts;
use xc_integrate_core::basis::{Basis, Harmonics, Shell};
use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::{Atom, Molecule};
use xc_integrate_formats::{BasisSet, LengthUnit, parse_xyz};
use xc_integrate_guess::{GuessError, SpinDensities, superposed_atoms};

fn element(symbol: &str) -> Element {
    Element::from_symbol(symbol).unwrap()
}

fn lone_atom(element: Element) -> Molecule {
    Molecule::new(vec![Atom::new(element, [0.0; 3])]).unwrap()
}

fn guess(
    molecule: &Molecule,
    set: &BasisSet,
    harmonics: Harmonics,
) -> Result<(Basis, SpinDensities), GuessError> {
    let basis = set.for_molecule(molecule, Some(harmonics)).unwrap();
    let densities = superposed_atoms(molecule, &basis, |element| set.core_potential(element))?;
    Ok((basis, densities))
}

/// `∫ x^n exp(−p x²) dx` over the whole line.
fn moment(n: usize, p: f64) -> f64 {
    if n % 2 == 1 {
        0.0
    } else {
        (1..n).step_by(2).map(|k| k as f64 / (2.0 * p)).product::<f64>() * (PI / p).sqrt()
    }
}

/// Tr(P G), where G holds the analytic integrals of two functions of one atom times `exp(−damping r²)`.
fn electrons_within(damping: f64, shells: &[Shell], density: &Array2<f64>) -> f64 {
    let parts = |shell: &Shell| angular_parts(shell.angular_momentum(), shell.harmonics());
    let functions: Vec<_> =
        shells.iter().flat_map(|shell| parts(shell).into_iter().map(move |part| (shell, part))).collect();
    let mut trace = 0.0;
    for ((row, column), value) in density.indexed_iter().filter(|(_, value)| **value != 0.0) {
        let ((left, left_part), (right, right_part)) = (&functions[row], &functions[column]);
        for ((a, c), (b, d)) in pairs(left.primitives(), right.primitives()) {
            for ((e, i), (f, j)) in pairs(&left_part.terms, &right_part.terms) {
                let integral: f64 = (0..3).map(|axis| moment(i[axis] + j[axis], a + b + damping)).product();
                trace += value * c * d * e * f * integral;
            }
        }
    }
    trace
}

fn pairs<'a, T>(first: &'a [T], second: &'a [T]) -> impl Iterator<Item = (&'a T, &'a T)> {
    first.iter().flat_map(move |left| second.iter().map(move |right| (left, right)))
}

#[test]
fn matrices_equal_those_of_pyscf() {
    for case in include_str!("data/atoms.txt").split("\n\n") {
        let mut lines = case.lines().map(|line| line.split(' ').collect::<Vec<_>>());
        let title = lines.next().unwrap();
        let harmonics = if title[2] == "cartesian" { Harmonics::Cartesian } else { Harmonics::Spherical };
        let set = BasisSet::bundled(title[1]).unwrap();
        let (_, ours) = guess(&lone_atom(element(title[0])), &set, harmonics).unwrap();
        let mut theirs = Array2::<f64>::zeros(ours.total().dim());
        for fields in lines {
            let (row, column) = (fields[0].parse().unwrap(), fields[1].parse().unwrap());
            theirs[(row, column)] = fields[2].parse().unwrap();
            theirs[(column, row)] = theirs[(row, column)];
        }
        for (index, error) in (ours.total() - theirs).indexed_iter() {
            assert!(error.abs() < 1e-6, "{title:?}: element {index:?} is off by {error:e}");
        }
    }
}

#[test]
fn every_bundled_element_converges_and_holds_its_electrons() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in BasisSet::bundled_names() {
        let set = BasisSet::bundled(name).unwrap();
        for element in set.elements() {
            let harmonics = if random.bool() { Harmonics::Cartesian } else { Harmonics::Spherical };
            let (basis, densities) = guess(&lone_atom(element), &set, harmonics).unwrap();
            let expected = element.atomic_number() - set.core_electrons(element);
            let found = electrons_within(0.0, basis.shells_on(0), densities.total());
            assert_eq!(densities.electrons(), expected);
            assert!((found - expected as f64).abs() < 1e-9, "{element} in {name} has {found} electrons");
        }
    }
}

#[test]
fn every_element_converges_in_an_even_tempered_basis() {
    let primitives = (0..4).flat_map(|l| (0..16 - 2 * l).map(move |k| (l, 0.02 * 3f64.powi(k as i32))));
    let shells: Vec<_> =
        primitives.map(|(l, a)| Shell::new(l, Harmonics::Spherical, &[(a, 1.0)]).unwrap()).collect();
    let basis = Basis::new(vec![shells]);
    for protons in 1..=118 {
        let molecule = lone_atom(Element::from_atomic_number(protons).unwrap());
        let densities = superposed_atoms(&molecule, &basis, |_| None).unwrap();
        let found = electrons_within(0.0, basis.shells_on(0), densities.total());
        assert_abs_diff_eq!(found, protons as f64, epsilon = 1e-9);
    }
}

#[test]
fn no_lanthanide_collapses_into_its_core() {
    let set = BasisSet::bundled("def2-qzvp").unwrap();
    for element in (58..=71).filter_map(Element::from_atomic_number) {
        let (basis, densities) = guess(&lone_atom(element), &set, Harmonics::Spherical).unwrap();
        // One electron in the spurious 1s state would count for about 0.5.
        let near_nucleus = electrons_within(400.0, basis.shells_on(0), densities.total());
        assert!(near_nucleus < 0.02, "{element} has {near_nucleus} electrons at its nucleus");
    }
}

#[test]
fn a_core_may_hold_the_4f_shell() {
    // Terbium's core has 54 electrons, as xenon has.
    let set = BasisSet::parse(include_str!("data/f_in_core.nw")).unwrap();
    for element in set.elements() {
        let (basis, densities) = guess(&lone_atom(element), &set, Harmonics::Spherical).unwrap();
        let shells = basis.shells_on(0);
        for (momentum, expected) in [4.0, 6.0, 1.0, 0.0].into_iter().enumerate() {
            let own = shells
                .iter()
                .flat_map(|shell| vec![shell.angular_momentum() == momentum; shell.function_count()]);
            let part = densities.total() * &own.map(f64::from).collect::<ndarray::Array1<_>>();
            assert_abs_diff_eq!(electrons_within(0.0, shells, &part), expected, epsilon = 1e-9);
        }
    }
}

#[test]
fn blocks_follow_the_atoms_and_ghosts_are_empty() {
    let set = BasisSet::bundled("cc-pvdz").unwrap();
    let molecule = parse_xyz("H 0 0 0\n@O 0 0 3\nN 0 0 1\nH 0 1 1", LengthUnit::Angstrom).unwrap();
    let (basis, densities) = guess(&molecule, &set, Harmonics::Spherical).unwrap();
    let mut expected = Array2::zeros((38, 38));
    for (atom, symbol) in [(0, "H"), (2, "N"), (3, "H")] {
        let (_, alone) = guess(&lone_atom(element(symbol)), &set, Harmonics::Spherical).unwrap();
        expected.slice_mut(s![basis.functions_on(atom), basis.functions_on(atom)]).assign(alone.total());
    }
    assert_eq!(densities.total(), expected);
    assert_eq!(densities.electrons(), 9);
    assert_eq!(densities.into_lowest_spin().shape(), [2, 38, 38]);
}

#[test]
fn alpha_takes_the_odd_electron() {
    let set = BasisSet::bundled("6-31g").unwrap();
    for (symbol, electrons) in [("H", [1.0, 0.0]), ("C", [3.0, 3.0]), ("F", [5.0, 4.0])] {
        let (basis, densities) = guess(&lone_atom(element(symbol)), &set, Harmonics::Spherical).unwrap();
        for (matrix, expected) in densities.alpha_and_beta().axis_iter(Axis(0)).zip(electrons) {
            let found = electrons_within(0.0, basis.shells_on(0), &matrix.to_owned());
            assert_abs_diff_eq!(found, expected, epsilon = 1e-10);
        }
    }
}

#[test]
fn nearly_dependent_shells_give_a_tame_matrix() {
    let set = BasisSet::parse("He S\n0.8 1\nHe S\n0.80001 1\nHe S\n5 1").unwrap();
    let (basis, densities) = guess(&lone_atom(element("He")), &set, Harmonics::Spherical).unwrap();
    assert_abs_diff_eq!(electrons_within(0.0, basis.shells_on(0), densities.total()), 2.0, epsilon = 1e-10);
    assert!(densities.total().iter().all(|value| value.abs() < 2.0));
}

#[test]
fn random_bases_give_the_electrons_or_an_error() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut solved = 0;
    for _ in 0..200 {
        let (count, decades) = (random.usize(0..24), if random.bool() { 5.0 } else { 23.0 });
        let mut shell = |_| {
            let exponent = 10f64.powf(2.0 + decades * (random.f64() - 0.5));
            Shell::new(random.usize(0..2), Harmonics::Spherical, &[(exponent, 1.0)]).unwrap()
        };
        let basis = Basis::new(vec![(0..count).map(&mut shell).collect()]);
        let protons = random.usize(1..=12);
        let molecule = lone_atom(Element::from_atomic_number(protons).unwrap());
        if let Ok(densities) = superposed_atoms(&molecule, &basis, |_| None) {
            let found = electrons_within(0.0, basis.shells_on(0), densities.total());
            assert_abs_diff_eq!(found, protons as f64, epsilon = 1e-7);
            solved += 1;
        }
    }
    assert!(solved > 50, "only {solved} were solved");
}

#[test]
fn a_basis_that_cannot_hold_the_atom_is_refused() {
    let refusal = |symbol, text| {
        guess(&lone_atom(element(symbol)), &BasisSet::parse(text).unwrap(), Harmonics::Spherical).unwrap_err()
    };
    assert_eq!(
        refusal("C", "C S\n9 1\nC S\n0.3 1"),
        GuessError::TooFewShells { element: element("C"), letter: 'p', needed: 1, found: 0 }
    );
    assert_eq!(
        refusal("C", "C S\n1 1\nECP\nC nelec 3\nEND"),
        GuessError::OpenCore { element: element("C"), electrons: 3 }
    );

    let set = BasisSet::bundled("def2-qzvp").unwrap();
    for element in set.elements().filter(|&element| set.core_electrons(element) > 0) {
        let basis = set.for_molecule(&lone_atom(element), None).unwrap();
        let refusal = superposed_atoms(&lone_atom(element), &basis, |_| None).unwrap_err();
        assert!(refusal.to_string().contains("must hold the ECP too"), "{refusal}");
    }
    let mismatch = superposed_atoms(&lone_atom(element("H")), &Basis::new(Vec::new()), |_| None);
    assert_eq!(mismatch.unwrap_err(), GuessError::WrongBasis { atoms: 1, basis_atoms: 0 });
}
