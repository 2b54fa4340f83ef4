//! A whole Kohn-Sham SCF: B3LYP for water in 6-31G, on PySCF's default grid. Run `cargo run --example scf`.

mod integrals;

use std::error::Error;

use nalgebra::{DMatrix, DVector};
use xc_integrate::ndarray::ArrayView2;
use xc_integrate::{BasisSet, Functional, Integrator, LengthUnit, Settings, parse_xyz, superposed_atoms};

use crate::integrals::Integrals;

type Matrix = DMatrix<f64>;

const OCCUPIED_ORBITALS: usize = 5;
const MAX_CYCLES: usize = 30;

fn main() -> Result<(), Box<dyn Error>> {
    let (energy, pyscf_energy) = converge()?;
    println!("converged {energy:.10} hartree\nPySCF     {pyscf_energy:.10} hartree");
    Ok(())
}

/// The converged energy, and PySCF's.
fn converge() -> Result<(f64, f64), Box<dyn Error>> {
    let molecule = parse_xyz(include_str!("../../molecules/water.xyz"), LengthUnit::Angstrom)?;
    let basis = BasisSet::bundled("6-31g")?.for_molecule(&molecule, None)?;
    let functional: Functional = "b3lyp".parse()?;
    let settings = Settings::default().with_grid("pyscf-3".parse()?);
    let mut integrator = Integrator::new(&molecule, &basis, &settings)?;

    let n = basis.function_count();
    let integrals = Integrals::read(n)?;
    let (overlap, core) = (&integrals.overlap, &integrals.core_hamiltonian);
    let guess = superposed_atoms(&molecule, &basis, |_| None)?;
    let mut density = Matrix::from_iterator(n, n, guess.total().iter().copied());
    let mut history = Vec::new();
    for cycle in 1..=MAX_CYCLES {
        // The matrices are symmetric, so the two crates' memory orders agree.
        let xc = integrator.exc_vxc(&functional, ArrayView2::from_shape((n, n), density.as_slice())?)?;
        let repulsion = integrals.coulomb_and_exchange(&density, functional.exact_exchange().long_range);
        let energy = integrals.nuclear_repulsion + density.dot(&(core + &repulsion / 2.0)) + xc.exc;
        let fock = core + repulsion + Matrix::from_iterator(n, n, xc.vxc);

        let residual = &fock * &density * overlap - overlap * &density * &fock;
        println!("cycle {cycle:2}  {energy:.10}  residual {:.1e}", residual.amax());
        if residual.amax() < 1e-7 {
            return Ok((energy, integrals.pyscf_energy));
        }
        history.push((fock, residual));
        density = lowest_density(&extrapolate(&history).ok_or("DIIS failed")?, overlap);
    }
    Err("the SCF did not converge".into())
}

/// The mean of the latest Fock matrices whose residual is least. Pulay, J. Comput. Chem. 3, 556 (1982).
fn extrapolate(history: &[(Matrix, Matrix)]) -> Option<Matrix> {
    let latest = &history[history.len().saturating_sub(6)..];
    let products = Matrix::from_fn(latest.len(), latest.len(), |i, j| latest[i].1.dot(&latest[j].1));
    let weights = products.lu().solve(&DVector::repeat(latest.len(), 1.0))?;
    Some(latest.iter().zip(&weights).map(|((fock, _), weight)| fock * (weight / weights.sum())).sum())
}

/// Fills the lowest solutions of `F C = S C ε`.
fn lowest_density(fock: &Matrix, overlap: &Matrix) -> Matrix {
    let mut inverse_root = overlap.clone().symmetric_eigen();
    inverse_root.eigenvalues.apply(|value| *value = value.sqrt().recip());
    let inverse_root = inverse_root.recompose();
    let solutions = (&inverse_root * fock * &inverse_root).symmetric_eigen();
    let mut order: Vec<_> = (0..fock.nrows()).collect();
    order.sort_by(|&a, &b| solutions.eigenvalues[a].total_cmp(&solutions.eigenvalues[b]));
    let occupied = inverse_root * solutions.eigenvectors.select_columns(&order[..OCCUPIED_ORBITALS]);
    2.0 * &occupied * occupied.transpose()
}

#[test]
fn the_scf_reaches_pyscfs_energy() {
    let (energy, pyscf_energy) = converge().unwrap();
    assert!((energy - pyscf_energy).abs() < 1e-9, "{energy} against PySCF's {pyscf_energy}");
}
