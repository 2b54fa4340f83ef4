//! Turns the tolerance into the cut-offs of each batch.
//!
//! A tile adds at most `n_μ n_ν` times the potential to an element of V, and that times P to a sum. The
//! sums gather errors from every batch and pair, an element of V only from the batches near its pair, so
//! the step from P to the density needs tighter cut-offs than the step from the potential to V.
//!
//! Both also depend on the outcome. Where functions are large and the density is tiny (ghost atoms, an
//! empty spin), a functional amplifies the density's error by about `n_max² / N`, N being the batch's
//! electrons in the emptier spin. So a backend starts from a [`Guess`], reports what it [`Observed`], and
//! does a batch again if the guess was too bold. No guess depends on an earlier call, and all are rounded
//! to powers of two, so that the tiles stand still while an SCF converges.

use std::f64::consts::PI;

use super::{Pass, Variables};
use crate::basis::{Basis, Shell};
use crate::plan::{Batch, Plan};

// These four are in units of the tolerance. They were fitted to leave at most a quarter of it as error, on
// compact and diffuse bases from 3 to 1231 atoms. An f32 tile errs by 1e-7 of its bound, and always the same
// way for one pair of functions, since their exponents and coefficients are rounded.

/// For the sums, to be divided by the number of batches (`skip`) and by its root (`single`).
const FOR_SUMS: Cutoffs = Cutoffs { skip: 2.0, single: 2e5 };

/// For an element of V, to be divided by the number of batches that one function reaches.
const FOR_ELEMENTS: Cutoffs = Cutoffs { skip: 20.0, single: 3e7 };

/// For the density's error as the functional amplifies it.
const FOR_AMPLIFIED: Cutoffs = Cutoffs { skip: 0.1, single: 1e5 };

/// The least `n_μ n_max` that any density needs.
const LEAST_PRODUCT: f64 = 1e-13;

/// How much more a meta-GGA amplifies. Where one orbital makes the density, as in most tails, it takes the
/// difference of τ and von Weizsäcker's τ, and divides that by as little as a thousandth of either.
const META_AMPLIFICATION: f64 = 256.0;

/// At this tolerance and below, nothing runs in f32.
pub const ALL_DOUBLE_TOLERANCE: f64 = 1e-12;

/// The least `N / n_max²` that tightens the cut-offs.
const LEAST_FILLING: f64 = 1.0 / (1u64 << 36) as f64;

/// The mean potential, in hartree, that the cut-offs for V allow for at first.
const USUAL_POTENTIAL: f64 = 4.0;

/// How far a guess may be off before its batch is done again.
const SLACK: f64 = 8.0;

/// Bounds on `n_μ n_ν` that decide what becomes of a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cutoffs {
    /// At or below this, it is skipped.
    pub skip: f64,
    /// At or below this, it runs in f32.
    pub single: f64,
}

impl Cutoffs {
    /// Cut-offs that leave no tile.
    pub const NOTHING: Self = Self { skip: f64::INFINITY, single: f64::INFINITY };

    fn scaled(self, factor: f64) -> Self {
        Self { skip: self.skip * factor, single: self.single * factor }
    }

    /// Cut-offs that satisfy both.
    #[must_use]
    pub fn min(self, other: Self) -> Self {
        Self { skip: self.skip.min(other.skip), single: self.single.min(other.single) }
    }
}

/// What a backend found on a batch.
#[derive(Clone, Copy, Debug)]
pub struct Observed {
    /// The least `Σ |w ρ|` over the matrices that are not zero; infinite if there are none.
    pub electrons: f64,
    /// The largest `Σ |w| Σ_k share_k |v_k|` over the potentials that become matrices.
    pub potential: f64,
}

impl Observed {
    /// What each part of a potential counts for in its size, since `n` holds half of the gradient
    /// and nothing of the Laplacian.
    pub const POTENTIAL_SHARES: [f64; 6] = [1.0, 2.0, 2.0, 2.0, 2.0, 256.0];

    /// Takes `Σ |w ρ|` of each matrix that went in, and the size of the potential of each that comes out.
    pub fn new(
        pass: &Pass,
        electrons: impl Iterator<Item = f64>,
        potentials: impl Iterator<Item = f64>,
    ) -> Self {
        let filled = electrons.zip(pass.matrices).filter(|(_, matrix)| matrix.largest() > 0.0);
        Self {
            electrons: filled.map(|(count, _)| count).fold(f64::INFINITY, f64::min),
            potential: potentials.fold(0.0, f64::max),
        }
    }
}

/// The cut-offs of a batch, and the outcomes for which they hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    /// For the step from matrices to variables, and for gradients.
    pub density: Cutoffs,
    /// For the step from potentials to matrices.
    pub potential: Cutoffs,
    /// The guess fails below this many observed electrons.
    pub least_electrons: f64,
    /// The guess fails above this observed potential.
    pub most_potential: f64,
    filling: f64,
    mean_potential: f64,
}

impl Guess {
    /// Whether the batch's results may be kept.
    pub fn holds(&self, observed: Observed) -> bool {
        !(observed.electrons < self.least_electrons || observed.potential > self.most_potential)
    }

    /// The size below which a Gaussian primitive may be left out on this batch.
    pub fn negligible_value(&self, batch: &Batch) -> f64 {
        self.density.skip.min(self.potential.skip) / (batch.largest_norm() * batch.volume_bohr3().sqrt())
    }
}

/// The rules for one pass.
pub struct Screening<'a> {
    plan: &'a Plan,
    pass: &'a Pass<'a>,
    /// Keeps the sums within the tolerance, for matrix elements up to 1.
    for_sums: Cutoffs,
    /// Keeps an element of V within the tolerance, for a potential of 1.
    for_elements: Cutoffs,
    /// Keeps the amplified error of the density within the tolerance, for a filling of 1.
    for_amplified: Cutoffs,
    /// The largest element of any matrix, rounded up.
    matrix_scale: f64,
    /// The diagonal of each matrix that is not zero.
    diagonals: Vec<Vec<f64>>,
}

impl<'a> Screening<'a> {
    /// The least `n_μ n_max` that a plan need list, whatever the density.
    pub fn least_product(tolerance: f64) -> f64 {
        LEAST_PRODUCT * tolerance
    }

    /// Derives the rules from the plan's tolerance and the sizes of the system and the matrices.
    pub fn new(plan: &'a Plan, pass: &'a Pass<'a>) -> Self {
        let uses_single = if plan.tolerance > ALL_DOUBLE_TOLERANCE { 1.0 } else { 0.0 };
        let divided = |Cutoffs { skip, single }, for_skip: f64, for_single: f64| {
            Cutoffs { skip: skip / for_skip, single: uses_single * single / for_single }
                .scaled(plan.tolerance)
        };
        let batches = plan.whole_batch_count.max(64) as f64;
        let reached = (batches * share_within_reach(&plan.basis)).max(300.0);
        let is_meta = pass.pointwise.signature().variables >= Variables::Tau;
        let amplification = if is_meta { META_AMPLIFICATION } else { 1.0 };
        let filled = || pass.matrices.iter().filter(|matrix| matrix.largest() > 0.0);
        // Diagonal elements of core shells sit just either side of 1 and 2: keep the steps away from those.
        let largest = filled().map(|matrix| matrix.largest()).fold(0.0, f64::max);
        Self {
            plan,
            pass,
            for_sums: divided(FOR_SUMS, batches, batches.sqrt()),
            for_elements: divided(FOR_ELEMENTS, reached, reached),
            for_amplified: divided(FOR_AMPLIFIED, amplification, amplification),
            matrix_scale: 1.5 * round_up(largest / 1.5),
            diagonals: filled().map(|matrix| matrix.view().diag().to_vec()).collect(),
        }
    }

    /// The guess to start a batch with.
    pub fn first_guess(&self, index: usize) -> Guess {
        let batch = &self.plan.batches[index];
        let estimate = |diagonal: &Vec<f64>| -> f64 {
            batch.leading_functions().map(|(function, norm)| diagonal[function].abs() * norm * norm).sum()
        };
        let electrons = match self.pass.batch_electrons {
            Some(known) => known[index],
            None => self.diagonals.iter().map(estimate).fold(f64::INFINITY, f64::min) / 4.0,
        };
        self.guess(batch, filling(batch, electrons), USUAL_POTENTIAL)
    }

    /// A tighter guess, after `failed` did not hold.
    pub fn next_guess(&self, index: usize, failed: &Guess, observed: Observed) -> Guess {
        let batch = &self.plan.batches[index];
        let filling = if observed.electrons < failed.least_electrons {
            filling(batch, observed.electrons)
        } else {
            failed.filling
        };
        self.guess(
            batch,
            filling,
            failed.mean_potential.max(round_up(observed.potential / batch.volume_bohr3())),
        )
    }

    fn guess(&self, batch: &Batch, filling: f64, mean_potential: f64) -> Guess {
        let takes_matrices = !self.diagonals.is_empty();
        let gives_matrices = self.pass.output_matrix_count() > 0;
        let checks_electrons = self.pass.batch_electrons.is_none() && filling > LEAST_FILLING;
        // The halves of a split pass must cut the same tiles, so neither may change its guess.
        let is_whole = self.pass.only.is_none();
        let density = self.for_sums.min(self.for_amplified.scaled(filling)).scaled(1.0 / self.matrix_scale);
        Guess {
            density: if takes_matrices { density } else { Cutoffs::NOTHING },
            potential: if gives_matrices {
                self.for_elements.scaled(1.0 / mean_potential)
            } else {
                Cutoffs::NOTHING
            },
            least_electrons: if checks_electrons && is_whole {
                filling * batch.largest_norm().powi(2) / SLACK
            } else {
                0.0
            },
            most_potential: if is_whole {
                SLACK * mean_potential * batch.volume_bohr3()
            } else {
                f64::INFINITY
            },
            filling,
            mean_potential,
        }
    }
}

/// The share of the atoms that the most diffuse function reaches, if they are packed as in a solid.
fn share_within_reach(basis: &Basis) -> f64 {
    const ATOMS_A_BOHR3: f64 = 0.015;
    let primitives =
        (0..basis.atom_count()).flat_map(|atom| basis.shells_on(atom)).flat_map(Shell::primitives);
    let least_exponent = primitives.map(|&(exponent, _)| exponent).fold(f64::INFINITY, f64::min);
    let reach_bohr = (5.0 / least_exponent).sqrt();
    let atoms = (4.0 * PI / 3.0 * reach_bohr.powi(3) * ATOMS_A_BOHR3).max(16.0);
    (atoms / basis.atom_count() as f64).min(1.0)
}

/// `N / n_max²`, rounded down to a power of two.
fn filling(batch: &Batch, electrons: f64) -> f64 {
    let ratio = electrons / batch.largest_norm().powi(2);
    if ratio < 1.0 { ratio.max(LEAST_FILLING).log2().floor().exp2() } else { 1.0 }
}

/// The power of two at or above a value.
fn round_up(value: f64) -> f64 {
    value.log2().ceil().exp2()
}
