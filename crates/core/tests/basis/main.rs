//! Overlap integrals, and the conventions of other programs.

use ndarray::{Array1, Array2};
use xc_integrate_core::basis::angular::angular_parts;
use xc_integrate_core::basis::{Basis, Convention, Harmonics, Overlap, Shell};
use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::{Atom, Molecule};

/// Each atom's position in bohr, and its angular momenta.
const ATOMS: [([f64; 3], &[usize]); 3] =
    [([0.1, 0.2, -0.3], &[2, 0, 1, 0, 4, 1]), ([1.1, -0.7, 0.6], &[3, 0, 2]), ([-1.5, 2.4, 3.0], &[6, 1, 5])];

fn system(atoms: &[([f64; 3], &[usize])], harmonics: Harmonics) -> (Molecule, Basis) {
    let mut count = -1.0;
    let mut shell = |&l: &usize| {
        count += 1.0;
        Shell::new(l, harmonics, &[(2.0 + count, 0.4), (0.3 + 0.05 * count, 0.7)]).unwrap()
    };
    let shells = atoms.iter().map(|(_, momenta)| momenta.iter().map(&mut shell).collect()).collect();
    let atoms = atoms.iter().map(|(position, _)| Atom::new(Element::from_symbol("H").unwrap(), *position));
    (Molecule::new(atoms.collect()).unwrap(), Basis::new(shells))
}

fn overlap_matrix((molecule, basis): &(Molecule, Basis), convention: Convention) -> Array2<f64> {
    let own = Overlap::new(molecule, basis).times(Array2::eye(basis.function_count()).view());
    let map = basis.function_map(convention);
    Array2::from_shape_fn(own.dim(), |(i, j)| map[i].scale * map[j].scale * own[[map[i].index, map[j].index]])
}

#[test]
fn overlaps_equal_those_of_pyscf() {
    for (name, atoms, harmonics, convention) in [
        ("pyscf-spherical", 3, Harmonics::Spherical, Convention::Pyscf),
        ("pyscf-cartesian", 3, Harmonics::Cartesian, Convention::Pyscf),
        ("molden-spherical", 2, Harmonics::Spherical, Convention::Molden),
        ("molden-cartesian", 2, Harmonics::Cartesian, Convention::Molden),
    ] {
        let overlap = overlap_matrix(&system(&ATOMS[..atoms], harmonics), convention);
        let ours = overlap.dot(&Array1::from_shape_fn(overlap.nrows(), |index| (index as f64).cos()));
        let line =
            include_str!("pyscf_overlap.txt").lines().find_map(|line| line.strip_prefix(name)).unwrap();
        let theirs: Vec<f64> = line.split_whitespace().map(|field| field.parse().unwrap()).collect();
        assert_eq!(ours.len(), theirs.len());
        for (function, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
            assert!((ours - theirs).abs() < 1e-12, "{name}, function {function}: {ours} against {theirs}");
        }
    }
}

#[test]
fn the_trace_is_that_of_the_whole_product() {
    let (molecule, basis) = &system(&ATOMS, Harmonics::Cartesian);
    let (overlap, size) = (Overlap::new(molecule, basis), basis.function_count());
    let mut random = fastrand::Rng::with_seed(3);
    let matrix = Array2::from_shape_simple_fn((size, size), || random.f64() - 0.5);
    assert!((overlap.trace_with(matrix.view()) - overlap.times(matrix.view()).diag().sum()).abs() < 1e-12);
}

#[test]
fn screening_drops_only_what_is_negligible() {
    for l in 0..=6 {
        let largest_between = |distance_bohr: f64| {
            let atoms = [([0.0; 3], &[l][..]), ([0.0, 0.0, distance_bohr], &[l][..])];
            let overlap = overlap_matrix(&system(&atoms, Harmonics::Spherical), Convention::Pyscf);
            overlap
                .slice(ndarray::s![..=2 * l, 2 * l + 1..])
                .fold(0.0, |largest: f64, x| largest.max(x.abs()))
        };
        let last = (100..).map(|step| largest_between(0.1 * f64::from(step))).take_while(|&x| x > 0.0).last();
        assert!(last.unwrap() < 2e-14, "l = {l}: {last:?}");
    }
}

/// The first monomial of each function, in the convention's order.
fn labels(convention: Convention, l: usize, harmonics: Harmonics) -> String {
    let parts = angular_parts(l, harmonics);
    let map = convention.shell_map(&Shell::new(l, harmonics, &[(1.0, 1.0)]).unwrap());
    let label = |[x, y, z]: [usize; 3]| "x".repeat(x) + &"y".repeat(y) + &"z".repeat(z);
    map.iter().map(|function| label(parts[function.index].terms[0].1)).collect::<Vec<_>>().join(" ")
}

#[test]
fn orders_are_those_that_the_programs_document() {
    use Harmonics::{Cartesian, Spherical};
    for (convention, l, harmonics, expected) in [
        (Convention::GauXc, 1, Spherical, "y z x"),
        (Convention::GauXc, 1, Cartesian, "x y z"),
        (Convention::GauXc, 2, Spherical, "xy yz zz xz yy"),
        (Convention::Psi4, 1, Spherical, "z x y"),
        (Convention::Psi4, 2, Spherical, "zz xz yz yy xy"),
        (Convention::Psi4, 2, Cartesian, "xx xy xz yy yz zz"),
        (Convention::Gaussian, 1, Spherical, "x y z"),
        (Convention::Gaussian, 3, Cartesian, "xxx yyy zzz xyy xxy xxz xzz yzz yyz xyz"),
        (
            Convention::Gaussian,
            4,
            Cartesian,
            "zzzz yzzz yyzz yyyz yyyy xzzz xyzz xyyz xyyy xxzz xxyz xxyy xxxz xxxy xxxx",
        ),
    ] {
        assert_eq!(labels(convention, l, harmonics), expected, "{convention:?}");
    }
}

#[test]
fn psi4_and_gauxc_normalise_the_axial_functions() {
    for convention in [Convention::Psi4, Convention::GauXc] {
        let overlap = overlap_matrix(&system(&[([0.0; 3], &[2])], Harmonics::Cartesian), convention);
        let expected = ndarray::array![3.0, 1.0, 1.0, 3.0, 1.0, 3.0] / 3.0;
        assert!((expected - overlap.diag()).iter().all(|miss| miss.abs() < 1e-14), "{overlap}");
    }
}
