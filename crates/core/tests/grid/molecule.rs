//! The search for nuclei in one place.

use xc_integrate_core::molecule::{MAX_ATOMS, MoleculeError};

use super::*;

#[test]
fn the_first_coincident_pair_is_named() {
    let mut random = fastrand::Rng::with_seed(11);
    for count in 1..200 {
        let centre =
            |_| Atom { is_ghost: random.bool(), ..atom("H", [0.2; 3].map(|side| side * random.f64())) };
        let atoms: Vec<Atom> = (0..count).map(centre).collect();
        let touch = |&(first, second): &(usize, usize)| {
            let [a, b] = [atoms[first], atoms[second]];
            !a.is_ghost && !b.is_ghost && a.distance_bohr(&b) < 0.01
        };
        let pair = (0..count).flat_map(|second| (0..second).map(move |first| (first, second))).find(touch);
        let expected = pair.map(|(first, second)| MoleculeError::CoincidentNuclei { first, second });
        assert_eq!(Molecule::new(atoms).err(), expected);
    }
}

#[test]
fn the_most_atoms_are_checked_in_a_line_and_in_one_place() {
    assert!(Molecule::new((0..MAX_ATOMS).map(|index| atom("H", [0.0, 0.0, index as f64])).collect()).is_ok());
    let error = Molecule::new(vec![atom("H", [0.0; 3]); MAX_ATOMS]).unwrap_err();
    assert_eq!(error, MoleculeError::CoincidentNuclei { first: 0, second: 1 });
}
