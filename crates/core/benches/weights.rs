//! Times a grid's weights and their derivatives on some molecules, and fits how that grows with the atoms.
//! Also gives the modelled imbalance of 64 parts in 6-31G*.
//!
//! usage: `cargo bench -p xc-integrate-core --bench weights -- GRID PARTITION /path/to/MOLECULE.xyz...`

use std::error::Error;
use std::time::Instant;

use nalgebra::Vector3;
use rayon::prelude::*;
use xc_integrate_core::grid::{Grid, GridPoint, GridSettings, modelled_imbalance, weight_gradient};
use xc_integrate_core::molecule::Molecule;
use xc_integrate_formats::{BasisSet, LengthUnit, read_xyz};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [grid, scheme, paths @ ..] = &arguments[..] else {
        println!("give a grid, a partition and some XYZ files");
        return Ok(());
    };
    let mut settings: GridSettings = grid.parse()?;
    settings.partition.scheme = scheme.parse()?;
    println!(
        "{:>6} {:>10} {:>11} {:>15} {:>13}",
        "atoms", "points", "weights, s", "derivatives, s", "imbalance, %"
    );
    let mut rows = Vec::new();
    for path in paths {
        let molecule = read_xyz(path, LengthUnit::Angstrom)?;
        let (grid, weights) = fastest(|| Grid::new(&molecule, &settings));
        let points = grid?.into_points();
        let integrand: Vec<f64> = points.par_iter().map(|point| integrand(&molecule, point)).collect();
        let (gradient, derivatives) =
            fastest(|| weight_gradient(&molecule, &settings.partition, &points, &integrand));
        let atoms = gradient?.len();
        let basis = BasisSet::bundled("6-31g*")?.for_molecule(&molecule, None)?;
        let imbalance = 100.0 * modelled_imbalance(&molecule, &settings, &basis, 64)?;
        println!("{atoms:6} {:10} {weights:11.4} {derivatives:15.4} {imbalance:13.2}", points.len());
        rows.push([atoms as f64, weights, derivatives].map(f64::ln));
    }
    if rows.len() > 1 {
        println!("{:17} {:11.2} {:15.2}", "fitted exponent", slope(&rows, 1), slope(&rows, 2));
    }
    Ok(())
}

/// Falls off about as slowly as an anion's energy density does.
fn integrand(molecule: &Molecule, point: &GridPoint) -> f64 {
    let parent = molecule.atoms()[point.atom as usize];
    (-1.5 * (Vector3::from(point.position_bohr) - Vector3::from(parent.position_bohr)).norm()).exp()
}

/// The best of at least two runs, and of as many as fit in half a second.
fn fastest<T>(job: impl Fn() -> T) -> (T, f64) {
    let (begin, mut best, mut runs) = (Instant::now(), f64::INFINITY, 0);
    loop {
        let start = Instant::now();
        let result = job();
        (best, runs) = (best.min(start.elapsed().as_secs_f64()), runs + 1);
        if runs >= 2 && begin.elapsed().as_secs_f64() > 0.5 {
            return (result, best);
        }
    }
}

/// The least-squares slope of a column against the first.
fn slope(rows: &[[f64; 3]], column: usize) -> f64 {
    let mean = rows.iter().map(|row| row[0]).sum::<f64>() / rows.len() as f64;
    let moment = |column: usize| rows.iter().map(|row| (row[0] - mean) * row[column]).sum::<f64>();
    moment(column) / moment(0)
}
