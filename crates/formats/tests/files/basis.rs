//! Basis files and the bundled sets.

use approx::assert_abs_diff_eq;
use xc_integrate_core::basis::{Basis, Harmonics, Shell};
use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::{Atom, Molecule};
use xc_integrate_formats::{BasisSet, FileError};

use crate::sample;

/// Made-up shells: a general contraction, an SP shell and an i shell.
const NWCHEM: &str = "C S\n16 0.25 0\n4 0.75 1\nC SP\n2 -0.5 0.5\n1 1 0.25\nC I\n0.5 1\n";
const GAUSSIAN: &str =
    "C 0\nS 2 1.00\n16 0.25\n4 0.75\nS 1 1.00\n4 1\nSP 2 1.00\n2 -0.5 0.5\n1 1 0.25\nI 1 1.00\n0.5 1\n****\n";

const TURBOMOLE: &str = "$basis\n*\nc mine\n*\n2 s\n16 0.25\n4 0.75\n1 s\n4 1\n2 s\n2 -0.5\n1 1\n2 p\n2 0.5\n1 0.25\n1 i\n0.5 1\n*\n$end";
const NUMBERED: &str = "S 2\n1 16 0.25\n2 4 0.75\nS 1\n1 4 1\nL 2\n1 2 -0.5 0.5\n2 1 1 0.25\nI 1\n1 0.5 1\n";
const JSON: &str = r#"{"elements": {"6": {"electron_shells": [
{"function_type": "gto", "angular_momentum": [0], "exponents": ["16", 4], "coefficients": [[0.25, 0.75], [0, 1]]},
{"function_type": "gto", "angular_momentum": [0, 1], "exponents": [2, 1], "coefficients": [[-0.5, 1], [0.5, 0.25]]},
{"function_type": "gto_spherical", "angular_momentum": [6], "exponents": [0.5], "coefficients": [[1]]}]}}}"#;

fn element(symbol: &str) -> Element {
    Element::from_symbol(symbol).unwrap()
}

fn place(set: &BasisSet, element: Element, harmonics: Option<Harmonics>) -> Result<Basis, FileError> {
    set.for_molecule(&Molecule::new(vec![Atom::new(element, [0.0; 3])]).unwrap(), harmonics)
}

fn parse(text: &str) -> BasisSet {
    BasisSet::parse(text).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

#[test]
fn spellings_give_one_basis() {
    let shell = |l, contraction: &[_]| Shell::new(l, Harmonics::Spherical, contraction).unwrap();
    let expected = Basis::new(vec![vec![
        shell(0, &[(16.0, 0.25), (4.0, 0.75)]),
        shell(0, &[(4.0, 1.0)]),
        shell(0, &[(2.0, -0.5), (1.0, 1.0)]),
        shell(1, &[(2.0, 0.5), (1.0, 0.25)]),
        shell(6, &[(0.5, 1.0)]),
    ]]);
    for text in [
        NWCHEM.to_owned(),
        format!("# comment\nBASIS \"ao basis\" PRINT\n{NWCHEM}END").replace('\n', " # more\r\n"),
        NWCHEM.to_lowercase().replace("16", "1.6d+01"),
        NWCHEM.replace("C I", "H S\n1 1\nC I"),
        format!("basis\n{NWCHEM}end\nbasis \"cd basis\" cartesian\nC S\n7 1\nend\nbasis\n{NWCHEM}end"),
        GAUSSIAN.to_owned(),
        format!("! comment\nspherical\n****\n-H -{GAUSSIAN}").to_lowercase(),
        GAUSSIAN.replace("S 2 1.00\n16 0.25\n4 ", "S 2 2.00 0.0\n4 0.25\n1 "),
        GAUSSIAN.replace("S 1 1.00\n", "S 2 1.00\n16 0.0\n").replace("SP", "L"),
        GAUSSIAN.repeat(2),
        TURBOMOLE.to_owned(),
        format!(
            "$title\n{}",
            TURBOMOLE
                .replace("c mine", "c mine\nc alias")
                .replace("$end", "$jbas\n*\nc fit\n*\n1 s\n7 1\n$end")
        ),
        format!("$DATA\nCARBON\n{NUMBERED}$END"),
        format!(" $data\nA title\nC1\nC1 6.0 0 0 0\n{NUMBERED}\n $end"),
        format!("Carbon\n{NUMBERED}"),
        format!("NewGTO 6\n{NUMBERED}end;"),
        format!(
            "! PBE\n%maxcore 9\n%basis NewGTO C\n{NUMBERED}end\nNewAuxJGTO C\nS 1\n1 7 1\nend\nend\n* xyz 0 1\nC 0 0 0\n*"
        ),
        format!("%basis\nnewgto c\n{NUMBERED}end\nend").replace("I 1", "end\nAddGTO C\nI 1"),
        JSON.to_owned(),
    ] {
        assert_eq!(place(&parse(&text), element("C"), None).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn the_caller_and_then_the_file_choose_the_harmonics() {
    let functions =
        |text: &str, harmonics| place(&parse(text), element("C"), harmonics).unwrap().function_count();
    for cartesian in [format!("BASIS CARTESIAN\n{NWCHEM}END"), format!("cartesian\n{GAUSSIAN}")] {
        assert_eq!(functions(&cartesian, None), 6 + 28);
        assert_eq!(functions(&cartesian, Some(Harmonics::Spherical)), 6 + 13);
    }
    assert_eq!(parse(&format!("BASIS \"not cartesian\"\n{NWCHEM}END")).harmonics(), None);
    assert_eq!(functions(GAUSSIAN, Some(Harmonics::Cartesian)), 6 + 28);
}

#[test]
fn both_formats_give_the_core_potential() {
    let nwchem = format!("{NWCHEM}ECP\nC nelec 2\nC ul\n1 2 -3\nC S\n0 4 5\n2 1 7\nEND");
    let gaussian =
        format!("{GAUSSIAN}\nC 0\nC-ECP 1 2\np potential\n1\n1 2 -3\ns-p potential\n2\n0 4 5\n2 1 7");
    for set in [parse(&nwchem), parse(&gaussian)] {
        assert_eq!((set.core_electrons(element("C")), set.core_electrons(element("H"))), (2, 0));
        let potential = set.core_potential(element("C")).unwrap();
        let local = -6.0 * (-0.5f64).exp();
        assert_abs_diff_eq!(potential.energy_hartree(1, 0.5), local, epsilon = 1e-14);
        let s_wave = local + 20.0 * (-1f64).exp() + 7.0 * (-0.25f64).exp();
        assert_abs_diff_eq!(potential.energy_hartree(0, 0.5), s_wave, epsilon = 1e-14);
    }
}

#[test]
fn every_export_of_the_basis_set_exchange_gives_one_set() {
    let expected = parse(&sample("lanl2dz.nwchem"));
    assert_eq!(expected.core_electrons(element("Na")), 10);
    for format in ["gaussian94", "turbomole", "gamess_us", "orca", "json"] {
        let set = parse(&sample(&format!("lanl2dz.{format}")));
        for element in expected.elements() {
            assert_eq!(
                place(&set, element, None).unwrap(),
                place(&expected, element, None).unwrap(),
                "{format}"
            );
            assert_eq!(set.core_potential(element), expected.core_potential(element), "{format}");
        }
    }
}

#[test]
fn an_element_may_have_its_own_set() {
    let [pople, def2] = ["6-311G*", "def2-SVP"].map(|name| BasisSet::bundled(name).unwrap());
    let cartesian = BasisSet::bundled("6-31G*").unwrap();
    let mixed =
        def2.with_element(element("I"), &pople).unwrap().with_element(element("C"), &cartesian).unwrap();
    assert_eq!((mixed.name(), mixed.harmonics()), ("def2-SVP, I=6-311G*, C=6-31G*", None));
    assert_eq!([element("I"), element("Xe")].map(|own| mixed.core_electrons(own)), [0, 28]);
    assert_eq!(["C", "N"].map(|own| place(&mixed, element(own), None).unwrap().function_count()), [15, 14]);
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, line, cause) in [
        ("# nothing", None, "no basis functions"),
        ("H S\n1 1\n-2 1", Some(3), "exponent -2"),
        ("H S\n1 1 0\n2 1", Some(3), "1 coefficient(s) after the exponent, where its shell has 2"),
        ("H SP\n1 1", Some(2), "where its shell has 2"),
        ("H S\n1 nan", Some(2), "not a finite number"),
        ("H S\nH P\n1 1", Some(1), "no primitives"),
        ("H K\n1 1", Some(1), "angular momentum 7"),
        ("H S\n1 1\nH X\n1 1", Some(3), "unknown shell type \"X\""),
        ("Qq S\n1 1", Some(1), "unknown element"),
        ("H S\n1 1\nH S\n1 1", Some(3), "this function twice"),
        ("BASIS\nH S\n1 1", Some(1), "cut short"),
        ("BASIS\n* library 6-31g\nEND", Some(2), "an element and a shell type"),
        ("BASIS\nH S\n1 1\nEND\nBASIS\nH S\n2 1\nEND", Some(6), "H is defined a second time"),
        ("H S\n1 1\n2 1\nO S\n1 1\nH S\n3 1\n4 1", Some(6), "H is defined a second time"),
        ("BASIS cartesian\nEND\nBASIS spherical\nEND", Some(3), "both Cartesian and spherical"),
        ("ECP\nC nelec 6\nEND", Some(2), "cannot replace 6 electrons"),
        ("H 0\nS 3 1.0\n1 1\n2 1", Some(2), "ends after 2 of its 3 primitives"),
        ("H 0\nS 1 1.0\n1 1\n2 1\n****", Some(4), "a new shell"),
        ("H 0\nS 1 1.0\n1 1", None, "ends before the ****"),
        ("H 0\nS 1 1.0\n1 0\n****", Some(2), "contraction is zero"),
        ("H 0\nS 1 1.0\n1 13.0 1\n****", Some(3), "where its shell has 1"),
        ("H 0\nS 1 1.0\n1 1\n****\nH 0\nS 1 1.0\n2 1\n****", Some(5), "H is defined a second time"),
        ("$basis\n*\nh mine\n*\n1 s\n1 1", None, "ends before the $end"),
        ("$basis\n*\nh mine\n*\n2 s\n1 1\n1 p\n1 1\n*\n$end", Some(5), "ends after 1 of its 2"),
        ("$basis\n*\nh a\n*\n1 s\n1 1\n*\nh b\n*\n1 s\n2 1\n*\n$end", Some(8), "H is defined a second time"),
        ("$DATA\nHYDROGEN\nS 1\n1 13.0 1", None, "ends before the $END"),
        ("$DATA\nHYDROGEN\nS 1\n13.0 1\n$END", Some(4), "a running number"),
        ("$DATA\nHYDROGENE\nS 1\n1 13.0 1\n$END", Some(2), "unknown element"),
        ("%basis\nNewGTO H\nS 1\n1 13.0 1\nend", Some(1), "cut short"),
        ("%basis\nNewGTO H \"def2-SVP\" end\nend", Some(2), "sets cannot be named"),
        ("%basis\nAddGTO H\nS 1\n1 13.0 1\nend\nend", Some(2), "a NewGTO of this element"),
        (&JSON[..200], Some(3), "not valid JSON"),
        (&JSON.replace("[0.5, 0.25]", "[0.5]"), Some(3), "1 values here, where 2"),
        (&JSON.replace("[0.5]", "[-0.5]"), Some(4), "exponent -0.5"),
        (
            &JSON.replace("]}}}", &format!("]}},\n{}", JSON[14..].replace("16", "17"))),
            Some(5),
            "a second time",
        ),
        ("basis={\ns, H, 1.0\n}", Some(1), "a Molpro input"),
    ] {
        let error = BasisSet::parse(text).unwrap_err();
        assert!(error.line() == line && error.to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn names_and_paths_are_told_apart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine");
    assert!(BasisSet::load(&path).unwrap_err().to_string().contains("mine: cannot read"));
    std::fs::write(&path, GAUSSIAN).unwrap();
    let missing = place(&BasisSet::load(&path).unwrap(), element("O"), None).unwrap_err();
    assert_eq!(missing.to_string(), format!("{}: no basis functions for O", path.display()));

    let set = BasisSet::load("6-31g(d)").unwrap();
    assert_eq!((set.name(), set.harmonics()), ("6-31G*", Some(Harmonics::Cartesian)));
    assert!(BasisSet::load("cc-pvdx").unwrap_err().to_string().contains("did you mean cc-pVDZ"));
}

#[test]
fn bundled_sets_equal_those_of_pyscf() {
    const RADIUS: f64 = 0.7;
    let radial = |shell: &Shell| {
        let sum: f64 = shell.primitives().iter().map(|(a, c)| c * (-a * RADIUS * RADIUS).exp()).sum();
        sum * RADIUS.powi(shell.angular_momentum() as i32)
    };
    let mut differing = Vec::new();
    for name in BasisSet::bundled_names() {
        let set = BasisSet::bundled(name).unwrap();
        let mut lines = include_str!("data/pyscf_sets.txt").lines();
        let theirs: Vec<_> =
            lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')).unwrap().split(' ').collect();
        for element in set.elements().filter(|element| element.atomic_number() <= theirs.len()) {
            let basis = place(&set, element, None).unwrap();
            let ours: f64 =
                basis.shells_on(0).iter().zip(1..).map(|(shell, k)| f64::from(k) * radial(shell)).sum();
            if theirs[element.atomic_number() - 1]
                .parse()
                .is_ok_and(|theirs: f64| (ours - theirs).abs() > 1e-8)
            {
                differing.push(format!("{element} in {name}"));
            }
        }
    }
    // PySCF leaves out helium's diffuse s function.
    assert_eq!(differing, ["He in 6-31++G", "He in 6-31++G**"]);
}
