//! Grids that are built a part at a time.

use xc_integrate_core::basis::{Basis, Harmonics, Shell};
use xc_integrate_core::grid::{Part, modelled_imbalance};

use super::*;

fn basis(atoms: &[Atom]) -> Basis {
    let shell = |l| Shell::new(l, Harmonics::Spherical, &[(0.3, 1.0)]).unwrap();
    Basis::new(
        atoms.iter().map(|atom| (0..atom.element.atomic_number().min(3)).map(shell).collect()).collect(),
    )
}

#[test]
fn the_parts_have_each_region_of_the_whole_once() {
    let atoms = cluster(&mut fastrand::Rng::with_seed(9), 16, [20.0, 8.0, 8.0]);
    let (basis, molecule) = (basis(&atoms), Molecule::new(atoms).unwrap());
    for settings in ["fine", "pyscf-2"].map(|name| name.parse().unwrap()) {
        let whole = Grid::new(&molecule, &settings).unwrap();
        assert!((3..9).contains(&whole.regions().len()));
        for count in [1, 2, 3, 9] {
            let mut missing: Vec<_> = whole.regions().iter().collect();
            for index in 0..count {
                let part = Grid::part(&molecule, &settings, &basis, Part { index, count }).unwrap();
                assert_eq!(part.whole_size(), whole.whole_size());
                for region in part.regions() {
                    missing.swap_remove(missing.iter().position(|&known| known == region).unwrap());
                }
            }
            assert!(missing.is_empty(), "{count} parts");
        }
    }
}

#[test]
fn a_protein_sized_cluster_is_balanced_over_64_parts() {
    let atoms = cluster(&mut fastrand::Rng::with_seed(10), 1200, [50.0, 45.0, 35.0]);
    let (basis, molecule) = (basis(&atoms), Molecule::new(atoms).unwrap());
    let imbalance = modelled_imbalance(&molecule, &"fine".parse().unwrap(), &basis, 64).unwrap();
    assert!((0.0..0.05).contains(&imbalance), "{imbalance}");
}

#[test]
fn a_part_must_be_one_of_its_count() {
    let (basis, molecule) = (basis(&water()), Molecule::new(water()).unwrap());
    let part =
        |index, count| Grid::part(&molecule, &"coarse".parse().unwrap(), &basis, Part { index, count });
    for (index, count) in [(0, 0), (1, 1), (5, 2)] {
        assert_eq!(part(index, count), Err(GridError::NoSuchPart { index, count }));
    }
    assert_eq!(part(usize::MAX - 1, usize::MAX).unwrap().points().count(), 0);
}
