//! Points, weights and weight derivatives against PySCF's.

use nalgebra::Vector3;

use super::*;

/// The words of each stored line of one kind.
fn rows(kind: &str) -> Vec<Vec<&'static str>> {
    let lines = include_str!("pyscf_grids.txt").lines().filter_map(|line| line.strip_prefix(kind));
    let rows: Vec<_> = lines.map(|line| line.split_whitespace().collect()).collect();
    assert!(!rows.is_empty());
    rows
}

fn molecule() -> Molecule {
    let centre = |words: &Vec<&str>| {
        let place = [1, 2, 3].map(|axis| words[axis].parse().unwrap());
        words[0].strip_prefix("ghost-").map_or_else(|| atom(words[0], place), |symbol| ghost(symbol, place))
    };
    Molecule::new(rows("atom").iter().map(centre).collect()).unwrap()
}

/// It varies too fast for the grid, so no other points or weights give the same sum.
fn integrand(molecule: &Molecule, point: &GridPoint) -> f64 {
    let parent = molecule.atoms()[point.atom as usize];
    let offset = Vector3::from(point.position_bohr) - Vector3::from(parent.position_bohr);
    (offset.dot(&Vector3::new(1.3, -2.1, 1.7)) + 0.4).cos() * (-0.7 * offset.norm()).exp()
}

fn sums(molecule: &Molecule, points: &[GridPoint]) -> Vec<f64> {
    let mut sums = vec![0.0; molecule.atoms().len()];
    points.iter().for_each(|point| sums[point.atom as usize] += point.weight * integrand(molecule, point));
    sums
}

/// Compares as many numbers as the row has after its names.
fn assert_stored(found: &[f64], row: &[&str], tolerance: f64) {
    let (names, numbers) = row.split_at(row.iter().position(|word| word.parse::<f64>().is_ok()).unwrap());
    for (found, stored) in found[..numbers.len()].iter().zip(numbers) {
        let error = found - stored.parse::<f64>().unwrap();
        assert!(error.abs() < tolerance, "{names:?}: {stored} is off by {error:e}");
    }
}

#[test]
fn each_level_gives_its_points_and_weights() {
    let molecule = molecule();
    for row in rows("preset") {
        let points = Grid::new(&molecule, &row[0].parse().unwrap()).unwrap().into_points();
        assert_stored(&sums(&molecule, &points), &row, 1e-12);
    }
}

#[test]
fn each_partition_gives_its_weights_and_their_derivatives() {
    let molecule = molecule();
    for row in rows("scheme") {
        let settings = GridSettings {
            radial: row[0].parse().unwrap(),
            pruning: row[1].parse().unwrap(),
            partition: Partition { scheme: row[2].parse().unwrap(), adjustment: row[3].parse().unwrap() },
            .."pyscf-1".parse().unwrap()
        };
        let points = Grid::new(&molecule, &settings).unwrap().into_points();
        let values: Vec<f64> = points.iter().map(|point| integrand(&molecule, point)).collect();
        let gradient = weight_gradient(&molecule, &settings.partition, &points, &values).unwrap();
        assert_stored(&[sums(&molecule, &points), gradient.concat()].concat(), &row, 1e-11);
    }
}

#[test]
fn each_element_has_its_radii_and_counts() {
    for row in rows("element") {
        let molecule = Molecule::new(vec![atom(row[0], [0.0; 3])]).unwrap();
        let settings = GridSettings { radial: row[2].parse().unwrap(), ..row[1].parse().unwrap() };
        let points = Grid::new(&molecule, &settings).unwrap().into_points();
        assert_stored(&[points.len() as f64, sums(&molecule, &points)[0]], &row, 1e-11);
    }
}
