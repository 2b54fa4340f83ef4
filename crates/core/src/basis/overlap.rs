//! Analytic overlap integrals, computed a pair of nearby atoms at a time and never stored.

use std::f64::consts::PI;

use nalgebra::Vector3;
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};
use rayon::prelude::*;

use super::angular::{angular_parts, monomials};
use super::{Basis, Harmonics, MAX_ANGULAR_MOMENTUM, Shell};
use crate::molecule::Molecule;
use crate::space::Tree;

/// The powers of a coordinate that a function can hold.
const POWERS: usize = MAX_ANGULAR_MOMENTUM + 1;

/// The monomials of the highest degree.
const MAX_MONOMIALS: usize = POWERS * (POWERS + 1) / 2;

/// Fewer atoms than this are not worth handing to another thread.
const LEAST_ATOMS_A_TASK: usize = 4;

/// The overlap matrix S of a basis on a molecule. Elements below about 1e-14 are left out.
pub struct Overlap<'a> {
    basis: &'a Basis,
    positions_bohr: Vec<Vector3<f64>>,
    tree: Tree,
    /// How far each atom's functions reach, such that two atoms overlap within the root of the sum.
    reaches_squared: Vec<f64>,
    longest_reach_squared: f64,
    /// By angular momentum: spherical, then Cartesian.
    forms: Vec<[AngularForm; 2]>,
}

/// The functions of a shell as sums of monomials.
struct AngularForm {
    monomials: Vec<[usize; 3]>,
    /// A function, a monomial, and the coefficient of the one in the other.
    terms: Vec<(usize, usize, f64)>,
}

impl AngularForm {
    fn new(angular_momentum: usize, harmonics: Harmonics) -> Self {
        let monomials: Vec<_> = monomials(angular_momentum).collect();
        let mut terms = Vec::new();
        for (function, part) in angular_parts(angular_momentum, harmonics).into_iter().enumerate() {
            for (monomial, powers) in monomials.iter().enumerate() {
                let term = part.terms.iter().find(|(_, own)| own == powers);
                terms.extend(term.map(|&(coefficient, _)| (function, monomial, coefficient)));
            }
        }
        Self { monomials, terms }
    }
}

impl<'a> Overlap<'a> {
    /// # Panics
    /// If the basis is for another number of atoms.
    pub fn new(molecule: &Molecule, basis: &'a Basis) -> Self {
        assert_eq!(molecule.atoms().len(), basis.atom_count(), "the basis is for another molecule");
        let positions_bohr = molecule.atoms().iter().map(|atom| atom.position_bohr);
        let shells = (0..basis.atom_count()).flat_map(|atom| basis.shells_on(atom));
        let highest = shells.map(Shell::angular_momentum).max().unwrap_or(0);
        // 1/μ = 1/α + 1/β, so the cut-off on μR² splits into a part for each atom.
        let reach_squared = |atom| {
            let primitives = basis.shells_on(atom).iter().flat_map(Shell::primitives);
            primitives.map(|(exponent, _)| cutoff(2 * highest) / exponent).fold(0.0, f64::max)
        };
        let reaches_squared: Vec<_> = (0..basis.atom_count()).map(reach_squared).collect();
        let forms = |l| [Harmonics::Spherical, Harmonics::Cartesian].map(|form| AngularForm::new(l, form));
        Self {
            basis,
            positions_bohr: positions_bohr.clone().map(Into::into).collect(),
            tree: Tree::new(positions_bohr.enumerate()),
            longest_reach_squared: reaches_squared.iter().copied().fold(0.0, f64::max),
            reaches_squared,
            forms: (0..=highest).map(forms).collect(),
        }
    }

    /// Tr(PS): the electrons that an `(n, n)` density matrix holds.
    pub fn trace_with(&self, matrix: ArrayView2<f64>) -> f64 {
        let lower_row = |atom: usize| {
            let mut sum = 0.0;
            for other in self.neighbours(atom).into_iter().filter(|&other| other <= atom) {
                let (rows, columns) = (self.basis.functions_on(atom), self.basis.functions_on(other));
                let lower = matrix.slice(s![rows.clone(), columns.clone()]);
                let both = &lower + &matrix.slice(s![columns, rows]).t();
                if both.iter().any(|&element| element != 0.0) {
                    sum += (both * self.block(atom, other)).sum() * if other == atom { 0.5 } else { 1.0 };
                }
            }
            sum
        };
        let atoms = (0..self.basis.atom_count()).into_par_iter().with_min_len(LEAST_ATOMS_A_TASK);
        // Summed in order, so that the bits do not depend on the threads.
        atoms.map(lower_row).collect::<Vec<_>>().into_iter().sum()
    }

    /// S times the columns of an `(n, k)` array.
    pub fn times(&self, columns: ArrayView2<f64>) -> Array2<f64> {
        let mut product = Array2::zeros(columns.raw_dim());
        let mut rest = product.view_mut();
        let mut bands = Vec::new();
        for atom in 0..self.basis.atom_count() {
            let (band, after) = rest.split_at(Axis(0), self.basis.functions_on(atom).len());
            bands.push((atom, band));
            rest = after;
        }
        bands.into_par_iter().with_min_len(LEAST_ATOMS_A_TASK).for_each(|(atom, mut band)| {
            for other in self.neighbours(atom) {
                let factor = columns.slice(s![self.basis.functions_on(other), ..]);
                general_mat_mul(1.0, &self.block(atom, other), &factor, 1.0, &mut band);
            }
        });
        product
    }

    /// The atoms whose functions reach those of this one, itself included.
    fn neighbours(&self, atom: usize) -> Vec<usize> {
        let own = self.reaches_squared[atom];
        let mut found = Vec::new();
        let radius_bohr = (own + self.longest_reach_squared).sqrt();
        self.tree.visit_within(self.positions_bohr[atom], radius_bohr, |other, distance| {
            if distance * distance < own + self.reaches_squared[other] {
                found.push(other);
            }
        });
        found
    }

    /// The overlaps of one atom's functions (rows) with another's.
    fn block(&self, atom: usize, other: usize) -> Array2<f64> {
        let offset_bohr = self.positions_bohr[other] - self.positions_bohr[atom];
        let mut block = Array2::zeros([atom, other].map(|atom| self.basis.functions_on(atom).len()));
        let mut sums = [0.0; MAX_MONOMIALS * MAX_MONOMIALS];
        let mut row = 0;
        for left in self.basis.shells_on(atom) {
            let mut column = 0;
            for right in self.basis.shells_on(other) {
                self.add_pair([left, right], offset_bohr, &mut sums, (row, column), block.view_mut());
                column += right.function_count();
            }
            row += left.function_count();
        }
        block
    }

    /// Adds the overlaps of two shells, the second at `offset_bohr` from the first, from a corner of `block` on.
    fn add_pair(
        &self,
        shells: [&Shell; 2],
        offset_bohr: Vector3<f64>,
        sums: &mut [f64],
        (row, column): (usize, usize),
        mut block: ArrayViewMut2<f64>,
    ) {
        let momenta = shells.map(Shell::angular_momentum);
        let [left, right] = shells.map(|shell| {
            &self.forms[shell.angular_momentum()][usize::from(shell.harmonics() == Harmonics::Cartesian)]
        });
        let width = right.monomials.len();
        let sums = &mut sums[..left.monomials.len() * width];
        sums.fill(0.0);
        let (distance_squared, limit) = (offset_bohr.norm_squared(), cutoff(momenta[0] + momenta[1]));
        let mut tables = [[[0.0; POWERS]; POWERS]; 3];
        for &(alpha, first) in shells[0].primitives() {
            for &(beta, second) in shells[1].primitives() {
                if alpha * beta * distance_squared > limit * (alpha + beta) {
                    continue;
                }
                let inverse = (alpha + beta).recip();
                let gaussian = (-alpha * beta * inverse * distance_squared).exp();
                let factor = first * second * gaussian * PI * inverse * (PI * inverse).sqrt();
                for (table, offset) in tables.iter_mut().zip(&offset_bohr) {
                    fill_axis(
                        table,
                        momenta,
                        [beta, -alpha].map(|weight| weight * inverse * offset),
                        inverse,
                    );
                }
                for (sums, [a, b, c]) in sums.chunks_exact_mut(width).zip(&left.monomials) {
                    for (sum, [d, e, f]) in sums.iter_mut().zip(&right.monomials) {
                        *sum += factor * tables[0][*a][*d] * tables[1][*b][*e] * tables[2][*c][*f];
                    }
                }
            }
        }
        for &(i, a, first) in &left.terms {
            for &(j, b, second) in &right.terms {
                block[[row + i, column + j]] += first * second * sums[a * width + b];
            }
        }
    }
}

/// The value of `αβR²/(α + β)` beyond which two primitives, with this sum of angular momenta, do not overlap.
fn cutoff(angular_momenta: usize) -> f64 {
    33.0 + 2.0 * angular_momenta as f64
}

/// The overlaps of powers along one axis, over that of two s functions, from the product's centre less each
/// shell's. Obara and Saika, J. Chem. Phys. 84, 3963 (1986).
fn fill_axis(
    table: &mut [[f64; POWERS]; POWERS],
    momenta: [usize; 2],
    shifts: [f64; 2],
    inverse_exponent: f64,
) {
    let lowered = |power: usize| (0.5 * inverse_exponent * power as f64, power.saturating_sub(1));
    table[0][0] = 1.0;
    for i in 0..momenta[0] {
        let (weight, below) = lowered(i);
        table[i + 1][0] = shifts[0] * table[i][0] + weight * table[below][0];
    }
    for j in 0..momenta[1] {
        for i in 0..=momenta[0] {
            let ((row_weight, above), (column_weight, before)) = (lowered(i), lowered(j));
            table[i][j + 1] =
                shifts[1] * table[i][j] + row_weight * table[above][j] + column_weight * table[i][before];
        }
    }
}
