//! PartitionScheme weights against the plain formulas.

use std::collections::HashMap;

use super::*;

/// Checks every point of some parents, dropped or not.
fn assert_plain_shares(atoms: &[Atom], parents: &[usize], size: &str, pruning: Pruning) {
    let key =
        |point: &GridPoint| (point.position_bohr.map(f64::to_bits), point.unpartitioned_weight.to_bits());
    for partition in &partitions(atoms) {
        let points = grid(atoms, size, pruning, partition);
        for &parent in parents {
            let own = points.iter().filter(|point| point.atom as usize == parent);
            let mut weights: HashMap<_, _> = own.clone().map(|point| (key(point), point.weight)).collect();
            assert_eq!(weights.len(), own.count(), "a point occurs twice");
            for point in grid(&atoms[parent..=parent], size, pruning, SSF) {
                let share = weights.remove(&key(&point)).unwrap_or(0.0) / point.unpartitioned_weight;
                let expected = Plain { atoms, partition }.share(parent, point.position_bohr);
                // Far out, digits are lost in r_A − r_B.
                assert!(
                    (share - expected).abs() < 1e-12,
                    "{partition:?}, {point:?}: {share} is not {expected}"
                );
            }
            assert!(weights.is_empty(), "atom {parent} has points that are not in its own grid");
        }
    }
}

#[test]
fn small_clusters_of_any_shape_have_the_plain_shares() {
    let mut random = fastrand::Rng::with_seed(2);
    for count in 1..=12 {
        let sides_bohr = [12.0 + 60.0 * random.f64().powi(3), 8.0 * random.f64(), 8.0 * random.f64()];
        let atoms = cluster(&mut random, count, sides_bohr);
        let size = format!("{}x{}", random.usize(1..30), random.choice([6, 38, 74, 110]).unwrap());
        let pruning = random.choice([Pruning::None, Pruning::Robust, Pruning::Treutler]).unwrap();
        assert_plain_shares(&atoms, &Vec::from_iter(0..count), &size, pruning);
    }
}

#[test]
fn large_clusters_have_the_plain_shares() {
    let mut random = fastrand::Rng::with_seed(3);
    assert_plain_shares(&cluster(&mut random, 120, [20.0; 3]), &[0, 1], "14x14", Pruning::Robust);
    assert_plain_shares(&cluster(&mut random, 100, [300.0, 6.0, 6.0]), &[0, 1], "14x14", Pruning::Robust);
    assert_plain_shares(&cluster(&mut random, 12, [8.0; 3]), &[0], "medium", Pruning::Robust);
}

#[test]
fn atoms_in_line_with_the_rays_have_the_plain_shares() {
    let atoms = [0.0, 0.3, 2.0, 4.0, 90.0].map(|z| atom("C", [0.0, 0.0, z]));
    assert_plain_shares(&atoms, &[0, 1, 2, 3, 4], "60x26", Pruning::None);
}

#[test]
fn no_bit_depends_on_the_thread_count() {
    let atoms = cluster(&mut fastrand::Rng::with_seed(4), 20, [10.0; 3]);
    for partition in &partitions(&atoms) {
        let [one, two, seven] =
            on_one_two_and_seven_threads(|| grid(&atoms, "coarse", Pruning::Robust, partition));
        assert!(one == two && one == seven, "{partition:?}");
    }
}

#[test]
fn a_ghost_has_the_points_of_its_element() {
    let with = |last| grid(&[water(), vec![last]].concat(), "coarse", Pruning::Robust, SSF);
    assert!(with(ghost("K", [0.0, 3.0, 0.0])) == with(atom("K", [0.0, 3.0, 0.0])));
}

#[test]
fn ghosts_on_top_of_a_centre_leave_its_grid_as_it_is() {
    let apart = [water(), vec![ghost("He", [0.0, 4.0, 0.0])]].concat();
    for partition in UNADJUSTED {
        let expected = grid(&apart, "coarse", Pruning::Robust, partition);
        for gap_bohr in [0.0, 1e-300, 1e-14, 1e-6, 0.14] {
            // A ghost gives way to a nucleus even if it comes first, and to a ghost that comes before it.
            let (before, after) = (ghost("Na", [gap_bohr, 0.0, 0.0]), ghost("H", [gap_bohr, 4.0, 0.0]));
            let atoms = [vec![before], apart.clone(), vec![after; 2000]].concat();
            let points = grid(&atoms, "coarse", Pruning::Robust, partition);
            let renumbered = expected.iter().map(|point| GridPoint { atom: point.atom + 1, ..*point });
            assert!(points.into_iter().eq(renumbered), "{partition:?}, {gap_bohr:e} bohr");
        }
    }
}
