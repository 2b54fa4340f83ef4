//! Makes a plan: finds the functions that matter to each batch, and their norms on it.
//!
//! Near functions are collocated once, in f32. Far ones, which only unusual densities need, get a bound.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use xc_integrate_core::basis::{Basis, Shell};
use xc_integrate_core::grid::GridPoint;
use xc_integrate_core::molecule::Molecule;
use xc_integrate_core::pass::Screening;
use xc_integrate_core::plan::{Batch, Plan, Points, Shape};

use crate::collocate::{Chunk, Collocator};
use crate::lanes::{Block, Rows, Wide};
use crate::tables::Tables;

/// Functions get their true norm where their bound times the largest one is above this share of the tolerance.
const MEASURED_SHARE: f64 = 1e-4;

/// The distances at which a shell's bound is tabulated.
const ENVELOPE_STEPS: usize = 256;

/// Cuts a grid into batches and screens the basis on each. Runs on the current rayon pool.
pub fn make_plan(molecule: Molecule, basis: Basis, points: Points, shape: Shape, tolerance: f64) -> Plan {
    let whole_batch_count = points.whole_size.div_ceil(shape.batch_points);
    let (points, origins) = points.split(shape.batch_points);
    let tables = Tables::new(&basis);
    let envelopes = basis.distinct_atoms().0.iter().map(|shells| Envelopes::new(shells)).collect();
    let survey = Survey { molecule: &molecule, basis: &basis, tables: &tables, envelopes, shape, tolerance };
    let level = Level::new();
    let batches = points
        .par_chunks(shape.batch_points)
        .map_init(
            Scratch::default,
            |scratch, points| dispatch!(level, simd => survey.batch(simd, points, scratch)),
        )
        .collect();
    Plan { molecule, basis, shape, tolerance, points, origins, batches, whole_batch_count }
}

/// For each shell of an atom, bounds on `sqrt(φ² + |∇φ|²/4)` beyond each of a series of distances.
struct Envelopes {
    /// Beyond this, every shell is nothing in f32.
    reach_bohr: f64,
    /// `[step][shell]`.
    bounds: Vec<Vec<f64>>,
}

impl Envelopes {
    fn new(shells: &[Shell]) -> Self {
        let exponents = shells.iter().flat_map(Shell::primitives).map(|&(exponent, _)| exponent);
        let reach_bohr = (100.0 / exponents.fold(f64::INFINITY, f64::min)).sqrt();
        let bounds_at = |step: usize| {
            let distance_bohr = reach_bohr * (step as f64 / ENVELOPE_STEPS as f64);
            shells.iter().map(|shell| shell.bound_beyond(distance_bohr)).collect()
        };
        Self { reach_bohr, bounds: (0..ENVELOPE_STEPS).map(bounds_at).collect() }
    }

    fn beyond(&self, distance_bohr: f64) -> &[f64] {
        self.bounds
            .get((distance_bohr / self.reach_bohr * ENVELOPE_STEPS as f64) as usize)
            .map_or(&[], |bounds| bounds)
    }
}

struct Survey<'a> {
    molecule: &'a Molecule,
    basis: &'a Basis,
    tables: &'a Tables,
    /// For each kind of atom.
    envelopes: Vec<Envelopes>,
    shape: Shape,
    tolerance: f64,
}

#[derive(Default)]
struct Scratch {
    chunks: Vec<Chunk>,
    collocator: Collocator<f32>,
    rows: Rows<f32>,
}

impl Survey<'_> {
    #[simd]
    fn batch<S: Simd>(&self, simd: S, points: &[GridPoint], scratch: &mut Scratch) -> Batch {
        scratch.chunks.clear();
        scratch.chunks.extend(points.as_chunks().0.iter().map(Chunk::new));
        let volume_bohr3: f64 = points.iter().map(|point| point.weight.abs()).sum();
        let mut norms = self.bounds(simd, points, &scratch.chunks, volume_bohr3);
        let largest_bound = norms.iter().map(|&(bound, _)| bound).fold(0.0, f32::max).min(1.0);
        let least_measured = MEASURED_SHARE * self.tolerance / f64::from(largest_bound);
        let is_near = |bound: f32| f64::from(bound) > least_measured;

        let near: Vec<u32> =
            norms.iter().filter(|&&(bound, _)| is_near(bound)).map(|&(_, function)| function).collect();
        let negligible = 0.01 * least_measured / volume_bohr3.sqrt();
        scratch.collocator.select(self.molecule, self.basis, self.tables, &near, negligible);
        let squares = self.measure(simd, near.len(), scratch);
        for ((norm, _), square) in norms.iter_mut().filter(|(bound, _)| is_near(*bound)).zip(squares) {
            // The primitives that were left out can add this much.
            *norm = square.sqrt() + (0.01 * least_measured) as f32;
        }

        let largest = norms.iter().map(|&(norm, _)| norm).fold(0.0, f32::max);
        let least = Screening::least_product(self.tolerance) / f64::from(largest);
        norms.retain(|&(norm, _)| f64::from(norm) > least);
        Batch::new(norms, self.shape.tile_functions, volume_bohr3)
    }

    /// A bound on the norm of each function that is within reach.
    #[inline(always)]
    fn bounds<S: Simd>(
        &self,
        simd: S,
        points: &[GridPoint],
        chunks: &[Chunk],
        volume_bohr3: f64,
    ) -> Vec<(f32, u32)> {
        let (mut low, mut high) = ([f64::INFINITY; 3], [f64::NEG_INFINITY; 3]);
        for point in points {
            low = std::array::from_fn(|axis| low[axis].min(point.position_bohr[axis]));
            high = std::array::from_fn(|axis| high[axis].max(point.position_bohr[axis]));
        }
        let mut bounds = Vec::new();
        for (index, atom) in self.molecule.atoms().iter().enumerate() {
            let (envelopes, centre) = (&self.envelopes[self.tables.kind_of_atom[index]], atom.position_bohr);
            let gap = |axis: usize| centre[axis] - centre[axis].clamp(low[axis], high[axis]);
            if (0..3).map(|axis| gap(axis).powi(2)).sum::<f64>() >= envelopes.reach_bohr.powi(2) {
                continue;
            }
            let first = self.basis.functions_on(index).start;
            for (shell, bound) in
                self.tables.kind(index).shells.iter().zip(envelopes.beyond(nearest(simd, chunks, centre)))
            {
                let bound = (bound * volume_bohr3.sqrt()) as f32;
                bounds.extend(shell.functions.clone().map(|function| (bound, (first + function) as u32)));
            }
        }
        bounds
    }

    /// The squared norm of each selected function.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, count: usize, scratch: &mut Scratch) -> Vec<f32> {
        let (mut squares, height) = (vec![0.0; count], count | 1);
        scratch.rows.reserve(4 * height);
        for chunk in &scratch.chunks {
            let mut slabs = scratch.rows.chunks_exact_mut(height);
            let slabs = std::array::from_fn(|_| slabs.next().expect("reserved above"));
            scratch.collocator.collocate::<S, 4>(simd, self.tables, chunk, slabs);
            let weights = chunk.weights.map(|weight| weight.abs() as f32);
            for (row, square) in squares.iter_mut().enumerate() {
                let mut sum = Wide::<S, f32>::zero(simd);
                for at in Wide::<S, f32>::starts() {
                    let mut slope = Wide::zero(simd);
                    for derivative in 1..4 {
                        let value = Wide::load(simd, &scratch.rows[derivative * height + row], at);
                        slope = value.mul_add(value, slope);
                    }
                    let value = Wide::load(simd, &scratch.rows[row], at);
                    sum = value
                        .mul_add(value, slope * Wide::splat(simd, 0.25))
                        .mul_add(Wide::load(simd, &weights, at), sum);
                }
                *square += sum.sum();
            }
        }
        squares
    }
}

/// The distance from a centre to the nearest point.
#[inline(always)]
fn nearest<S: Simd>(simd: S, chunks: &[Chunk], centre_bohr: [f64; 3]) -> f64 {
    type One<S> = Block<S, f64, 1>;
    let mut least = One::splat(simd, f64::INFINITY).0[0];
    for chunk in chunks {
        for at in One::<S>::starts() {
            let mut sum = One::zero(simd);
            for (row, centre) in chunk.position_bohr.iter().zip(centre_bohr) {
                let displacement = One::load(simd, row, at) + One::splat(simd, -centre);
                sum = displacement.mul_add(displacement, sum);
            }
            least = least.min(sum.0[0]);
        }
    }
    least.reduce_min().sqrt()
}
