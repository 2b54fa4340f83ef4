//! Chooses between the SCF density that a checkpoint stores and that of its lowest orbitals.
//!
//! They are mostly the same. After CASSCF or smearing, or with natural orbitals saved, only the stored one is
//! right. But some programs store the alpha density as the total, which its trace gives away.

use xc_integrate_core::basis::Overlap;

use super::records::Records;
use crate::error::FileError;
use crate::wavefunction::Wavefunction;
use crate::wavefunction::orbitals::Orbital;

/// The records for the total and for alpha less beta, with the sign of beta in each.
const PARTS: [(&str, f64); 2] = [("Total SCF Density", 1.0), ("Spin SCF Density", -1.0)];

/// Matrices that differ by less than this share of their size are the same but for the SCF's last step.
const SAME: f64 = 1e-4;

/// The electrons by which a stored matrix may miss the file's count.
const COUNT_TOLERANCE: f64 = 1e-3;

pub fn prefer_where_different(records: &Records, wavefunction: &mut Wavefunction) -> Result<(), FileError> {
    let functions = wavefunction.map.len();
    for (part, (name, sign)) in PARTS.into_iter().enumerate() {
        let Some(record) = records.optional(name)? else { break };
        let triangle = record.of_length(functions * (functions + 1) / 2)?.values;
        let occupation = |orbital: &Orbital| orbital.occupations[0] + sign * orbital.occupations[1];
        if agrees(&triangle, &wavefunction.orbitals, occupation) {
            continue;
        }
        let overlap = Overlap::new(&wavefunction.molecule, &wavefunction.basis);
        let expected: f64 = wavefunction.orbitals.iter().map(occupation).sum();
        let has_count =
            (overlap.trace_with(wavefunction.unpacked(&triangle).view()) - expected).abs() < COUNT_TOLERANCE;
        if !has_count {
            break;
        }
        wavefunction.stored[part] = Some(triangle);
        wavefunction.source = "the file's SCF density, which is not that of its lowest orbitals";
    }
    Ok(())
}

/// Compares `xᵀPx` of the triangle and of the orbitals, for a few random x.
fn agrees(triangle: &[f64], orbitals: &[Orbital], occupation: impl Fn(&Orbital) -> f64) -> bool {
    let mut random = fastrand::Rng::with_seed(1);
    let functions = orbitals[0].functions.len();
    (0..4).all(|_| {
        let vector: Vec<f64> = (0..functions).map(|_| 2.0 * random.f64() - 1.0).collect();
        let dot = |values: &[f64]| values.iter().zip(&vector).map(|(a, b)| a * b).sum::<f64>();
        let row = |i: usize| &triangle[i * (i + 1) / 2..][..=i];
        let stored: f64 =
            (0..functions).map(|i| vector[i] * (2.0 * dot(row(i)) - row(i)[i] * vector[i])).sum();
        let terms = orbitals.iter().map(|orbital| occupation(orbital) * dot(&orbital.coefficients).powi(2));
        let (sum, size) = terms.fold((0.0, 0.0), |(sum, size), term| (sum + term, size + term.abs()));
        (stored - sum).abs() <= SAME * size
    })
}
