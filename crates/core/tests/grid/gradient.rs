//! Weight derivatives against finite differences of the grid and against the plain formulas.

use nalgebra::Vector3;

use super::*;

/// A lopsided function that moves with each point's parent, and so keeps its value at the point.
fn integrand(atoms: &[Atom], point: &GridPoint) -> f64 {
    let offset = Vector3::from(point.position_bohr) - Vector3::from(atoms[point.atom as usize].position_bohr);
    (offset.dot(&Vector3::new(0.3, -0.5, 0.4)) + f64::from(point.atom)).cos() * (-offset.norm()).exp()
}

fn gradient(atoms: &[Atom], partition: &Partition, points: &[GridPoint]) -> Vec<[f64; 3]> {
    let values: Vec<f64> = points.iter().map(|point| integrand(atoms, point)).collect();
    weight_gradient(&Molecule::new(atoms.to_vec()).unwrap(), partition, points, &values).unwrap()
}

fn assert_close(partition: &Partition, found: &[[f64; 3]], expected: &[[f64; 3]], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (atom, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let error = distance(found, expected);
        assert!(error < tolerance, "{partition:?}, atom {atom}: {found:?} is {error:e} from {expected:?}");
    }
}

/// Checks every component of every atom, by central differences of fourth order.
fn assert_finite_differences(atoms: &[Atom], size: &str) {
    let step_bohr = 1e-4;
    for partition in &partitions(atoms) {
        let sum = |atom: usize, axis: usize, steps: f64| -> f64 {
            let mut moved = atoms.to_vec();
            moved[atom].position_bohr[axis] += steps * step_bohr;
            let points = grid(&moved, size, Pruning::None, partition);
            points.iter().map(|point| point.weight * integrand(&moved, point)).sum()
        };
        let slope = |atom, axis| {
            let difference = |steps: f64| sum(atom, axis, steps) - sum(atom, axis, -steps);
            (8.0 * difference(1.0) - difference(2.0)) / (12.0 * step_bohr)
        };
        let expected: Vec<_> = (0..atoms.len()).map(|atom| [0, 1, 2].map(|axis| slope(atom, axis))).collect();
        let found = gradient(atoms, partition, &grid(atoms, size, Pruning::None, partition));
        assert_close(partition, &found, &expected, 1e-8);
    }
}

#[test]
fn small_clusters_agree_with_finite_differences() {
    let mut random = fastrand::Rng::with_seed(5);
    for (count, size) in [(1, "9x6"), (2, "30x110"), (3, "15x74"), (5, "20x50"), (9, "10x26")] {
        assert_finite_differences(&cluster(&mut random, count, [7.0, 5.0, 4.0]), size);
    }
}

#[test]
fn atoms_in_line_with_the_rays_agree_with_finite_differences() {
    assert_finite_differences(&[0.0, 0.3, 2.0, 4.0, 90.0].map(|z| atom("C", [0.0, 0.0, z])), "30x26");
}

#[test]
fn ghosts_agree_with_finite_differences() {
    let ghosts = vec![ghost("H", [0.0, 0.1, 0.0]), ghost("O", [0.0; 3]), ghost("He", [0.5, 2.0, 0.0])];
    let atoms = [ghosts, water()].concat();
    assert_finite_differences(&atoms, "20x38");
    for partition in &partitions(&atoms) {
        let found = gradient(&atoms, partition, &grid(&atoms, "20x38", Pruning::None, partition));
        assert_eq!(found[..2], [[0.0; 3]; 2], "these ghosts have no cell");
    }
}

#[test]
fn a_nucleus_on_another_atoms_point_agrees_with_finite_differences() {
    let first = atom("C", [0.0; 3]);
    let points = grid(&[first], "12x6", Pruning::None, SSF);
    let place = points.iter().map(|point| point.position_bohr).find(|place| place[2] > 1.0).unwrap();
    assert_finite_differences(&[first, atom("H", place), atom("H", [1.0, 1.0, 0.0])], "12x6");
}

fn plain_gradient(atoms: &[Atom], partition: &Partition, points: &[GridPoint]) -> Vec<[f64; 3]> {
    let mut gradient = vec![Vector3::zeros(); atoms.len()];
    for point in points {
        let scale = point.unpartitioned_weight * integrand(atoms, point);
        Plain { atoms, partition }.add_gradient(point, scale, &mut gradient);
    }
    gradient.into_iter().map(Into::into).collect()
}

#[test]
fn screening_loses_nothing_of_the_plain_gradient() {
    let mut random = fastrand::Rng::with_seed(6);
    for (count, sides_bohr, size) in
        [(4, [4.0; 3], "40x110"), (40, [14.0; 3], "8x6"), (40, [200.0, 6.0, 6.0], "8x6")]
    {
        let atoms = cluster(&mut random, count, sides_bohr);
        for partition in &partitions(&atoms) {
            let points = grid(&atoms, size, Pruning::None, partition);
            let expected = plain_gradient(&atoms, partition, &points);
            assert_close(partition, &gradient(&atoms, partition, &points), &expected, 1e-11);
        }
    }
}

#[test]
fn moving_the_whole_molecule_changes_nothing() {
    let atoms = cluster(&mut fastrand::Rng::with_seed(7), 8, [6.0; 3]);
    let shift = |atom: &Atom| Atom { position_bohr: atom.position_bohr.map(|x| x - 100.0), ..*atom };
    let moved: Vec<Atom> = atoms.iter().map(shift).collect();
    for partition in &partitions(&atoms) {
        let [here, there] = [&atoms, &moved]
            .map(|atoms| gradient(atoms, partition, &grid(atoms, "coarse", Pruning::Robust, partition)));
        assert_close(partition, &there, &here, 1e-11);
        assert!(here.into_iter().map(Vector3::from).sum::<Vector3<f64>>().norm() < 1e-13);
    }
}

#[test]
fn the_most_extreme_distances_give_finite_values() {
    let places = [[-1e6; 3], [1e6; 3], [1e6, 1e6, 1e6 - 0.011], [1e6 - 2.0, 1e6, 1e6]];
    let atoms = places.map(|place| atom("H", place));
    for partition in &partitions(&atoms) {
        let found = gradient(&atoms, partition, &grid(&atoms, "fine", Pruning::Robust, partition));
        assert!(found.as_flattened().iter().all(|value| value.is_finite()), "{partition:?}: {found:?}");
    }
}

#[test]
fn order_and_padding_change_nothing_and_threads_change_no_bit() {
    let mut random = fastrand::Rng::with_seed(8);
    let atoms = cluster(&mut random, 20, [10.0; 3]);
    for partition in &partitions(&atoms) {
        let mut points = grid(&atoms, "coarse", Pruning::Robust, partition);
        let expected = gradient(&atoms, partition, &points);
        points.extend([GridPoint { weight: 0.0, unpartitioned_weight: 0.0, ..points[0] }; 100]);
        random.shuffle(&mut points);
        let [one, two, seven] = on_one_two_and_seven_threads(|| gradient(&atoms, partition, &points));
        assert!(one == two && one == seven, "{partition:?}");
        assert_close(partition, &one, &expected, 1e-11);
    }
}

#[test]
fn another_programs_rounding_is_harmless() {
    let atoms = cluster(&mut fastrand::Rng::with_seed(12), 6, [6.0; 3]);
    for partition in &partitions(&atoms) {
        // Every point is kept, and the tiny shares are noise.
        let mut points = Vec::new();
        for parent in 0..atoms.len() {
            for point in grid(&atoms[parent..=parent], "30x50", Pruning::None, SSF) {
                let share = Plain { atoms: &atoms, partition }.share(parent, point.position_bohr) + 1e-16;
                points.push(GridPoint { weight: share * point.weight, atom: parent as u32, ..point });
            }
        }
        let expected = gradient(&atoms, partition, &grid(&atoms, "30x50", Pruning::None, partition));
        assert_close(partition, &gradient(&atoms, partition, &points), &expected, 1e-11);
    }
}

#[test]
fn weights_of_another_partition_and_values_that_are_not_finite_are_refused() {
    let (molecule, partitions) = (Molecule::new(water()).unwrap(), partitions(&water()));
    let points = grid(&water(), "20x50", Pruning::None, &partitions[1]);
    let with = |partition, value| weight_gradient(&molecule, partition, &points, &vec![value; points.len()]);
    for (index, partition) in partitions.iter().enumerate() {
        assert_eq!(matches!(with(partition, 1.0), Err(GridError::ForeignWeight { .. })), index != 1);
    }
    assert_eq!(with(&partitions[1], f64::NAN), Err(GridError::NotFinite));
    assert_eq!(with(&partitions[1], 0.0), Ok(vec![[0.0; 3]; 3]));
}
