//! The values and derivatives of a batch's functions on a chunk of points.

use std::f64::consts::LOG2_E;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use xc_integrate_core::basis::angular::{DERIVATIVE_COUNT, LAPLACIAN, SECOND_DERIVATIVE};
use xc_integrate_core::basis::{Basis, MAX_ANGULAR_MOMENTUM};
use xc_integrate_core::grid::GridPoint;
use xc_integrate_core::molecule::Molecule;

use crate::lanes::{Block, CHUNK_POINTS, Real, Row, Rows, Vector, Wide};
use crate::tables::{Angular, Primitive, ShellTable, Tables, Term, monomials_below};

const MONOMIALS: usize = monomials_below(MAX_ANGULAR_MOMENTUM + 1);
const NO_ROW: u32 = u32::MAX;

/// The points of one chunk, a row for each coordinate.
#[repr(align(64))]
pub struct Chunk {
    pub position_bohr: [Row<f64>; 3],
    pub weights: Row<f64>,
}

impl Chunk {
    pub fn new(points: &[GridPoint; CHUNK_POINTS]) -> Self {
        let mut chunk = Self { position_bohr: [[0.0; CHUNK_POINTS]; 3], weights: [0.0; CHUNK_POINTS] };
        for (index, point) in points.iter().enumerate() {
            (0..3).for_each(|axis| chunk.position_bohr[axis][index] = point.position_bohr[axis]);
            chunk.weights[index] = point.weight;
        }
        chunk
    }
}

struct SelectedAtom {
    atom: usize,
    position_bohr: [f64; 3],
    monomial_count: usize,
    primitives: Range<usize>,
    shells: Range<usize>,
}

struct SelectedShell {
    shell: usize,
    functions: Range<usize>,
}

/// Evaluates a chosen list of functions, each into the row of its place in the list.
#[derive(Default)]
pub struct Collocator<T> {
    atoms: Vec<SelectedAtom>,
    /// Each one's index in its atom, and the squared distance beyond which it and all later ones vanish.
    primitives: Vec<(usize, f64)>,
    shells: Vec<SelectedShell>,
    /// Each one's place in [`Tables::angular`], and its row.
    functions: Vec<(u32, u32)>,
    /// [`NO_ROW`] for every function of the basis, between calls.
    row_of_function: Vec<u32>,
    chosen_atoms: Vec<u32>,
    /// One atom's monomials, squared distance and exponentials.
    scratch: Rows<T>,
    exponential_count: usize,
}

impl<T: Real> Collocator<T> {
    /// Chooses the functions. Primitives are left out where they are below `negligible`.
    pub fn select(
        &mut self,
        molecule: &Molecule,
        basis: &Basis,
        tables: &Tables,
        chosen: &[u32],
        negligible: f64,
    ) {
        self.row_of_function.resize(basis.function_count(), NO_ROW);
        self.chosen_atoms.clear();
        for (row, &function) in chosen.iter().enumerate() {
            self.row_of_function[function as usize] = row as u32;
            self.chosen_atoms.push(tables.atom_of_function[function as usize]);
        }
        self.chosen_atoms.sort_unstable();
        self.chosen_atoms.dedup();
        self.atoms.clear();
        self.primitives.clear();
        self.shells.clear();
        self.functions.clear();
        let log_negligible = negligible.ln();
        for index in 0..self.chosen_atoms.len() {
            let atom = self.chosen_atoms[index] as usize;
            let (first_shell, first_primitive) = (self.shells.len(), self.primitives.len());
            let highest = self.select_shells(tables, atom, basis.functions_on(atom).start);
            self.select_primitives(tables, atom, first_shell, log_negligible);
            self.atoms.push(SelectedAtom {
                atom,
                position_bohr: molecule.atoms()[atom].position_bohr,
                monomial_count: monomials_below(highest + 1),
                primitives: first_primitive..self.primitives.len(),
                shells: first_shell..self.shells.len(),
            });
        }
    }

    /// Lists an atom's chosen shells and functions, and returns their highest angular momentum.
    fn select_shells(&mut self, tables: &Tables, atom: usize, first_function: usize) -> usize {
        let mut highest = 0;
        for (index, shell) in tables.kind(atom).shells.iter().enumerate() {
            let start = self.functions.len();
            for (offset, function) in shell.functions.clone().enumerate() {
                let row = std::mem::replace(&mut self.row_of_function[first_function + function], NO_ROW);
                if row != NO_ROW {
                    self.functions.push(((shell.first_angular + offset) as u32, row));
                }
            }
            if self.functions.len() > start {
                self.shells.push(SelectedShell { shell: index, functions: start..self.functions.len() });
                highest = shell.angular_momentum;
            }
        }
        highest
    }

    fn select_primitives(&mut self, tables: &Tables, atom: usize, first_shell: usize, log_negligible: f64) {
        let (kind, start) = (tables.kind(atom), self.primitives.len());
        self.scratch.reserve(MONOMIALS + 1 + kind.primitives.len());
        self.primitives.resize(start + kind.primitives.len(), (usize::MAX, 0.0));
        for shell in &self.shells[first_shell..] {
            kind.shells[shell.shell]
                .contraction
                .iter()
                .for_each(|&(_, index)| self.primitives[start + index].0 = index);
        }
        let mut end = start;
        for place in start..self.primitives.len() {
            self.primitives[end] = self.primitives[place];
            end += usize::from(self.primitives[place].0 != usize::MAX);
        }
        self.primitives.truncate(end);
        let mut farthest = f64::NEG_INFINITY;
        for (index, reach_squared) in self.primitives[start..].iter_mut().rev() {
            let Primitive { exponent, log_size } = kind.primitives[*index];
            farthest = farthest.max((log_size - log_negligible) / exponent);
            *reach_squared = farthest;
        }
    }

    /// The rows of exponentials that were evaluated since the last call.
    pub fn take_exponential_count(&mut self) -> usize {
        std::mem::take(&mut self.exponential_count)
    }

    /// Each chosen atom, with the rows of its functions.
    pub fn rows_by_atom(&self) -> impl Iterator<Item = (usize, impl Iterator<Item = usize>)> {
        self.atoms.iter().map(|atom| {
            let functions = self.shells[atom.shells.start].functions.start
                ..self.shells[atom.shells.end - 1].functions.end;
            (atom.atom, self.functions[functions].iter().map(|&(_, row)| row as usize))
        })
    }

    /// Writes the first `COUNT` derivatives of each function, one to a slab of rows.
    #[simd]
    pub fn collocate<S: Simd, const COUNT: usize>(
        &mut self,
        simd: S,
        tables: &Tables,
        chunk: &Chunk,
        mut slabs: [&mut [Row<T>]; COUNT],
    ) {
        if self.atoms.is_empty() {
            return;
        }
        let (monomials, rest) =
            self.scratch.split_first_chunk_mut::<MONOMIALS>().expect("reserved in `select`");
        let (distance_squared, exponentials) = rest.split_first_mut().expect("reserved in `select`");
        monomials[0] = [T::from_f64(1.0); CHUNK_POINTS];
        for atom in &self.atoms {
            let kind = tables.kind(atom.atom);
            let nearest_squared = displace(simd, chunk, atom.position_bohr, monomials, distance_squared);
            for (index, &(lower, axis)) in
                tables.monomial_factors[..atom.monomial_count - 1].iter().enumerate().skip(3)
            {
                for at in Wide::<S, T>::starts() {
                    let product =
                        Wide::load(simd, &monomials[lower], at) * Wide::load(simd, &monomials[1 + axis], at);
                    product.store(&mut monomials[index + 1], at);
                }
            }
            let mut live = 0;
            for &(index, reach_squared) in &self.primitives[atom.primitives.clone()] {
                if reach_squared < nearest_squared {
                    break;
                }
                let rate = Wide::splat(simd, T::from_f64(-LOG2_E * kind.primitives[index].exponent));
                for at in Wide::<S, T>::starts() {
                    (rate * Wide::load(simd, distance_squared, at))
                        .exp2(simd)
                        .store(&mut exponentials[index], at);
                }
                (live, self.exponential_count) = (index + 1, self.exponential_count + 1);
            }
            for shell in &self.shells[atom.shells.clone()] {
                let ShellTable { contraction, angular_momentum, .. } = &kind.shells[shell.shell];
                for at in Wide::<S, T>::starts() {
                    let radial =
                        radial::<S, T, COUNT>(simd, contraction, &kind.primitives, &exponentials[..live], at);
                    for &(angular, row) in &self.functions[shell.functions.clone()] {
                        let angular = &tables.angular[angular as usize];
                        write_function(simd, radial, angular, monomials, &mut slabs, row as usize, at);
                        if COUNT > LAPLACIAN {
                            let squared = Wide::load(simd, distance_squared, at);
                            let curvatures = curvatures(simd, radial, squared, *angular_momentum);
                            write_laplacian(
                                simd,
                                curvatures,
                                angular,
                                monomials,
                                &mut slabs,
                                row as usize,
                                at,
                            );
                        }
                    }
                }
            }
        }
    }
}

/// Writes x, y, z and r², and returns the least r². Subtracts in f64, or f32 would blur tight functions.
#[inline(always)]
fn displace<S: Simd, T: Real>(
    simd: S,
    chunk: &Chunk,
    centre_bohr: [f64; 3],
    monomials: &mut [Row<T>; MONOMIALS],
    distance_squared: &mut Row<T>,
) -> f64 {
    for axis in 0..3 {
        for (displacement, position) in monomials[1 + axis].iter_mut().zip(&chunk.position_bohr[axis]) {
            *displacement = T::from_f64(position - centre_bohr[axis]);
        }
    }
    let mut nearest = <Vector<S, T>>::splat(simd, T::from_f64(f64::INFINITY));
    for at in Block::<S, T, 1>::starts() {
        let mut sum = Block::<S, T, 1>::zero(simd);
        for row in &monomials[1..4] {
            let displacement = Block::load(simd, row, at);
            sum = displacement.mul_add(displacement, sum);
        }
        sum.store(distance_squared, at);
        nearest = nearest.min(sum.0[0]);
    }
    nearest.reduce_min().into()
}

/// `R_k = Σ c (−2α)^k exp(−α r²)` for the orders that `COUNT` derivatives need, over the live exponentials.
#[inline(always)]
fn radial<S: Simd, T: Real, const COUNT: usize>(
    simd: S,
    contraction: &[Term],
    primitives: &[Primitive],
    exponentials: &[Row<T>],
    at: usize,
) -> [Wide<S, T>; 4] {
    let mut radial = [Wide::zero(simd); 4];
    let orders = if COUNT == DERIVATIVE_COUNT { 4 } else { COUNT.isqrt() };
    for &(mut coefficient, index) in contraction {
        let Some(exponential) = exponentials.get(index) else { break };
        let exponential = Wide::load(simd, exponential, at);
        for sum in &mut radial[..orders] {
            *sum = exponential.mul_add(Wide::splat(simd, T::from_f64(coefficient)), *sum);
            coefficient *= -2.0 * primitives[index].exponent;
        }
    }
    radial
}

#[inline(always)]
fn polynomial<S: Simd, T: Real>(
    simd: S,
    terms: &[Term],
    monomials: &[Row<T>; MONOMIALS],
    at: usize,
) -> Wide<S, T> {
    let mut sum = Wide::zero(simd);
    for &(coefficient, monomial) in terms {
        sum = Wide::load(simd, &monomials[monomial], at)
            .mul_add(Wide::splat(simd, T::from_f64(coefficient)), sum);
    }
    sum
}

/// The product rule for `φ = R_0 S`, with `∂_i R_k = x_i R_(k+1)`.
#[inline(always)]
fn write_function<S: Simd, T: Real, const COUNT: usize>(
    simd: S,
    radial: [Wide<S, T>; 4],
    angular: &Angular,
    monomials: &[Row<T>; MONOMIALS],
    slabs: &mut [&mut [Row<T>]; COUNT],
    row: usize,
    at: usize,
) {
    let value = polynomial(simd, &angular[0], monomials, at);
    (radial[0] * value).store(&mut slabs[0][row], at);
    if COUNT == 1 {
        return;
    }
    let slope = radial[1] * value;
    // `∂_i (R_1 S) − x_i R_2 S / 2`: each second derivative takes two of these.
    let mut halves = [Wide::zero(simd); 3];
    for axis in 0..3 {
        let derivative = polynomial(simd, &angular[1 + axis], monomials, at);
        let x = Wide::load(simd, &monomials[1 + axis], at);
        x.mul_add(slope, radial[0] * derivative).store(&mut slabs[1 + axis][row], at);
        halves[axis] =
            radial[1].mul_add(derivative, x * radial[2] * value * Wide::splat(simd, T::from_f64(0.5)));
    }
    if COUNT == 4 {
        return;
    }
    for i in 0..3 {
        for j in i..3 {
            let index = SECOND_DERIVATIVE[i][j];
            let mut second = radial[0] * polynomial(simd, &angular[index], monomials, at);
            second = Wide::load(simd, &monomials[1 + i], at).mul_add(halves[j], second);
            second = Wide::load(simd, &monomials[1 + j], at).mul_add(halves[i], second);
            (if i == j { second + slope } else { second }).store(&mut slabs[index][row], at);
        }
    }
}

/// `R_0`, `R_1`, and `C_k = r² R_(k+2) + (2l + 3 + 2k) R_(k+1)` for k = 0 and 1, so that `∂_i C_0 = x_i C_1`.
#[inline(always)]
fn curvatures<S: Simd, T: Real>(
    simd: S,
    mut radial: [Wide<S, T>; 4],
    distance_squared: Wide<S, T>,
    angular_momentum: usize,
) -> [Wide<S, T>; 4] {
    for k in [1, 0] {
        let count = Wide::splat(simd, T::from_f64((2 * (angular_momentum + k) + 3) as f64));
        radial[k + 2] = distance_squared.mul_add(radial[k + 2], count * radial[k + 1]);
    }
    radial
}

/// `∇²φ = C_0 S + R_0 ∇²S` and, if there is room, its gradient.
#[inline(always)]
fn write_laplacian<S: Simd, T: Real>(
    simd: S,
    [radial, radial_slope, curvature, curvature_slope]: [Wide<S, T>; 4],
    angular: &Angular,
    monomials: &[Row<T>; MONOMIALS],
    slabs: &mut [&mut [Row<T>]],
    row: usize,
    at: usize,
) {
    let mut slope = Wide::zero(simd);
    for (index, slab) in slabs[LAPLACIAN..].iter_mut().enumerate() {
        let plain = polynomial(simd, &angular[index], monomials, at);
        let curved = polynomial(simd, &angular[LAPLACIAN + index], monomials, at);
        let sum = curvature.mul_add(plain, radial * curved);
        Wide::load(simd, &monomials[index], at).mul_add(slope, sum).store(&mut slab[row], at);
        if index == 0 {
            slope = curvature_slope.mul_add(plain, radial_slope * curved);
        }
    }
}
