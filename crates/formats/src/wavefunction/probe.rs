//! Tests `CᵀSC = 1` on a few random vectors, in a time that is linear in the size of C.
//!
//! Freivalds, Information Processing 77, 839 (1977).

use ndarray::{Array2, ArrayView2, s};
use rayon::prelude::*;
use xc_integrate_core::basis::{MappedFunction, Overlap};

use super::orbitals::Orbital;

/// The vectors for the occupied orbitals, and as many again for all orbitals.
const PROBES: usize = 4;

/// The columns for one set of orbitals under one map.
const WIDTH: usize = 2 * PROBES;

/// Orbitals with fewer electrons count as empty.
const LEAST_OCCUPATION: f64 = 1e-4;

/// The largest norm of a row of `CᵀSC − 1`, roughly.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub occupied: f64,
    pub all: f64,
}

/// Random combinations of the orbitals of each set.
pub struct Probe<'a> {
    orbitals: &'a [Orbital],
    /// For each orbital, its weight in the test and its random factor in each combination.
    factors: Vec<(f64, [f64; WIDTH])>,
    /// For each set, `[function of the file, combination]`.
    combinations: Vec<Vec<[f64; WIDTH]>>,
}

impl<'a> Probe<'a> {
    pub fn new(orbitals: &'a [Orbital], functions: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let sets = 1 + usize::from(orbitals.iter().any(|orbital| orbital.is_beta));
        let mut combinations = vec![vec![[0.0; WIDTH]; functions]; sets];
        let mut factors = Vec::new();
        for orbital in orbitals {
            let weight = weight(orbital);
            let own = std::array::from_fn(|column| {
                let size = if column >= PROBES || is_occupied(orbital) { 0.5 + random.f64() } else { 0.0 };
                if random.bool() { weight * size } else { -weight * size }
            });
            for (function, value) in orbital.terms() {
                add_scaled(&mut combinations[usize::from(orbital.is_beta)][function], value, &own);
            }
            factors.push((weight, own));
        }
        Self { orbitals, factors, combinations }
    }

    /// The errors under each map from the file's functions to those of the overlap's basis.
    pub fn errors(&self, overlap: &Overlap, maps: &[Vec<MappedFunction>]) -> Vec<Errors> {
        let sets = self.combinations.len();
        let mut columns = Array2::zeros((self.combinations[0].len(), maps.len() * sets * WIDTH));
        for (place, map) in maps.iter().enumerate() {
            for (set, combinations) in self.combinations.iter().enumerate() {
                for (function, values) in map.iter().zip(combinations) {
                    for (column, value) in values.iter().enumerate() {
                        columns[[function.index, (place * sets + set) * WIDTH + column]] =
                            function.scale * value;
                    }
                }
            }
        }
        let products = overlap.times(columns.view());
        let own = |place: usize| products.slice(s![.., place * sets * WIDTH..(place + 1) * sets * WIDTH]);
        maps.par_iter().enumerate().map(|(place, map)| self.residuals(map, own(place))).collect()
    }

    /// Projects S times the combinations on each orbital, which should give back its random factors.
    fn residuals(&self, map: &[MappedFunction], products: ArrayView2<f64>) -> Errors {
        let in_file_order = |set: usize| -> Vec<[f64; WIDTH]> {
            let row = |own: &MappedFunction| {
                std::array::from_fn(|k| own.scale * products[[own.index, set * WIDTH + k]])
            };
            map.iter().map(row).collect()
        };
        let products: Vec<_> = (0..self.combinations.len()).map(in_file_order).collect();
        let mut errors = Errors { occupied: 0.0, all: 0.0 };
        for (orbital, (weight, factors)) in self.orbitals.iter().zip(&self.factors) {
            let mut misses = factors.map(|factor| -factor);
            for (function, value) in orbital.terms() {
                add_scaled(&mut misses, value, &products[usize::from(orbital.is_beta)][function]);
            }
            // A NaN must not be lost in a maximum.
            let size = |part: &[f64]| match weight
                * (part.iter().map(|miss| miss * miss).sum::<f64>() / PROBES as f64).sqrt()
            {
                size if size.is_nan() => f64::INFINITY,
                size => size,
            };
            errors.all = errors.all.max(size(&misses[PROBES..]));
            if is_occupied(orbital) {
                errors.occupied = errors.occupied.max(size(&misses[..PROBES]));
            }
        }
        errors
    }
}

fn is_occupied(orbital: &Orbital) -> bool {
    orbital.electrons().abs() >= LEAST_OCCUPATION
}

/// Empty orbitals of a nearly dependent basis have huge coefficients that magnify the file's rounding, so they
/// count for less. Some programs pad their list with orbitals of zeros, which count for nothing.
fn weight(orbital: &Orbital) -> f64 {
    let length = orbital.coefficients.iter().map(|value| value * value).sum::<f64>().sqrt();
    let by_length = if length > 0.0 { length.recip() } else { 0.0 };
    by_length.max(orbital.electrons().abs().sqrt()).min(1.0)
}

fn add_scaled(sums: &mut [f64; WIDTH], factor: f64, values: &[f64; WIDTH]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
