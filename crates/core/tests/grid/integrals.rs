//! Integrals with closed forms.

use std::f64::consts::PI;

use super::*;

/// The integral of a normalised 1s density, `ζ³ exp(−2ζr)/π`, which is 1.
fn slater_norm(points: &[GridPoint], centre: [f64; 3], zeta: f64) -> f64 {
    let density =
        |point: &GridPoint| zeta.powi(3) / PI * (-2.0 * zeta * distance(point.position_bohr, centre)).exp();
    points.iter().map(|point| point.weight * density(point)).sum()
}

fn assert_near_one(what: String, value: f64, tolerance: f64) {
    assert!((value - 1.0).abs() < tolerance, "{what}: off by {:e}", value - 1.0);
}

#[test]
fn a_lone_atom_integrates_core_and_valence_densities() {
    for (symbol, zeta) in [("H", 1.0), ("U", 92.0), ("Cs", 0.6)] {
        let points = grid(&[atom(symbol, [1.0, -2.0, 3.0])], "superfine", Pruning::Treutler, SSF);
        assert!(points.iter().all(|point| point.weight == point.unpartitioned_weight));
        assert_near_one(symbol.to_owned(), slater_norm(&points, [1.0, -2.0, 3.0], zeta), 1e-11);
    }
}

#[test]
fn a_molecule_integrates_densities_on_and_between_its_atoms() {
    let middle = [0.7, 0.2, 0.5];
    let gaussian = |point: &GridPoint| (-distance(point.position_bohr, middle).powi(2)).exp() / PI.powf(1.5);
    for partition in UNADJUSTED {
        for (size, tolerance) in [("fine", 1e-5), ("ultrafine", 1e-6), ("200x1454", 1e-8)] {
            let points = grid(&water(), size, Pruning::Robust, partition);
            let integral = points.iter().map(|point| point.weight * gaussian(point)).sum();
            assert_near_one(format!("{partition:?}, {size}, Gaussian"), integral, tolerance);
            for (atom, zeta) in water().iter().zip([7.7, 1.2, 1.0]) {
                let norm = slater_norm(&points, atom.position_bohr, zeta);
                assert_near_one(format!("{partition:?}, {size}, ζ = {zeta}"), norm, tolerance);
            }
        }
    }
}

#[test]
fn a_ghost_beside_a_nucleus_does_not_spoil_its_core() {
    for partition in UNADJUSTED {
        for gap_bohr in [0.011, 0.03, 0.1, 0.149, 0.151, 0.3] {
            let atoms = [water(), vec![ghost("H", [0.0, 0.6 * gap_bohr, 0.8 * gap_bohr])]].concat();
            let points = grid(&atoms, "ultrafine", Pruning::Robust, partition);
            assert_near_one(
                format!("{partition:?}, {gap_bohr} bohr"),
                slater_norm(&points, [0.0; 3], 7.7),
                1e-4,
            );
        }
    }
}

#[test]
fn atoms_at_the_ends_of_the_allowed_space_are_integrated() {
    let atoms = [atom("H", [-1e6; 3]), atom("H", [1e6; 3])];
    for partition in UNADJUSTED {
        let points = grid(&atoms, "fine", Pruning::Robust, partition);
        assert_near_one(format!("{partition:?}"), slater_norm(&points, [1e6; 3], 1.0), 1e-9);
    }
}

#[test]
fn each_radial_rule_integrates_every_element() {
    for radial in ["mura-knowles", "treutler-ahlrichs", "becke", "euler-maclaurin"] {
        let settings = GridSettings {
            radial: radial.parse().unwrap(),
            pruning: Pruning::None,
            .."200x6".parse().unwrap()
        };
        for element in (1..).map_while(Element::from_atomic_number) {
            let molecule = Molecule::new(vec![Atom::new(element, [0.0; 3])]).unwrap();
            let points = Grid::new(&molecule, &settings).unwrap().into_points();
            for zeta in [1.0, element.atomic_number() as f64] {
                assert_near_one(
                    format!("{radial}, {element}, ζ = {zeta}"),
                    slater_norm(&points, [0.0; 3], zeta),
                    1e-7,
                );
            }
        }
    }
}
