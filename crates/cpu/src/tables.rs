//! The basis, arranged for collocation: exponents shared within an atom, and polynomials as term lists.

use std::ops::Range;

use xc_integrate_core::basis::angular::{DERIVATIVE_COUNT, angular_parts, monomials};
use xc_integrate_core::basis::{Basis, Harmonics, MAX_ANGULAR_MOMENTUM, Shell};

/// The number of monomials of degree below `degree`, which is where that degree starts in a list of all.
pub const fn monomials_below(degree: usize) -> usize {
    degree * (degree + 1) * (degree + 2) / 6
}

/// The place of a monomial in the list of all: 1; x, y, z; xx, xy and so on.
pub fn monomial_index([x, y, z]: [usize; 3]) -> usize {
    monomials_below(x + y + z) + (y + z) * (y + z + 1) / 2 + z
}

/// A coefficient and the index of what it multiplies: a monomial, or an atom's exponential.
pub type Term = (f64, usize);

/// A function's angular part and each of its derivatives.
pub type Angular = [Vec<Term>; DERIVATIVE_COUNT];

/// An exponent that one or more shells of an atom use.
pub struct Primitive {
    pub exponent: f64,
    /// The logarithm of a bound on all that multiplies its exponential, where that is about to vanish.
    pub log_size: f64,
}

pub struct ShellTable {
    pub angular_momentum: usize,
    /// Counted from the atom's first.
    pub functions: Range<usize>,
    /// In rising order of exponent.
    pub contraction: Vec<Term>,
    /// The first function's place in [`Tables::angular`].
    pub first_angular: usize,
}

/// The shells that the atoms of one element have in common.
pub struct AtomKind {
    /// In rising order of exponent.
    pub primitives: Vec<Primitive>,
    pub shells: Vec<ShellTable>,
}

pub struct Tables {
    pub kinds: Vec<AtomKind>,
    pub kind_of_atom: Vec<usize>,
    pub atom_of_function: Vec<u32>,
    pub angular: Vec<Angular>,
    /// For each monomial after the first, the earlier one and the axis whose product it is.
    pub monomial_factors: Vec<(usize, usize)>,
}

impl Tables {
    pub fn new(basis: &Basis) -> Self {
        let (distinct, kind_of_atom) = basis.distinct_atoms();
        let mut forms: Vec<(usize, Harmonics, usize)> = Vec::new();
        let mut angular = Vec::new();
        let mut first_angular = |shell: &Shell| {
            let (l, harmonics) = (shell.angular_momentum(), shell.harmonics());
            let known = forms.iter().find(|form| (form.0, form.1) == (l, harmonics)).map(|form| form.2);
            known.unwrap_or_else(|| {
                let first = angular.len();
                forms.push((l, harmonics, first));
                angular.extend(angular_parts(l, harmonics).iter().map(|part| {
                    part.derivatives()
                        .map(|part| part.terms.iter().map(|&(c, p)| (c, monomial_index(p))).collect())
                }));
                first
            })
        };
        let kinds = distinct.iter().map(|shells| AtomKind::new(shells, &mut first_angular)).collect();
        let atom_of_function = (0..basis.atom_count())
            .flat_map(|atom| basis.functions_on(atom).map(move |_| atom as u32))
            .collect();
        let factors = |mut powers: [usize; 3]| {
            let axis = powers.iter().position(|&power| power > 0).expect("the degree is positive");
            powers[axis] -= 1;
            (monomial_index(powers), axis)
        };
        let monomial_factors = (1..=MAX_ANGULAR_MOMENTUM).flat_map(monomials).map(factors).collect();
        Self { kinds, kind_of_atom, atom_of_function, angular, monomial_factors }
    }

    pub fn kind(&self, atom: usize) -> &AtomKind {
        &self.kinds[self.kind_of_atom[atom]]
    }
}

impl AtomKind {
    fn new(shells: &[Shell], mut first_angular: impl FnMut(&Shell) -> usize) -> Self {
        let mut exponents: Vec<f64> =
            shells.iter().flat_map(Shell::primitives).map(|&(exponent, _)| exponent).collect();
        exponents.sort_by(f64::total_cmp);
        exponents.dedup();
        let mut primitives: Vec<_> =
            exponents.iter().map(|&exponent| Primitive { exponent, log_size: f64::NEG_INFINITY }).collect();
        let mut functions = 0..0;
        let mut table = |shell: &Shell| {
            let mut contraction = Vec::new();
            for &(exponent, coefficient) in shell.primitives() {
                let index = exponents.partition_point(|&other| other < exponent);
                contraction.push((coefficient, index));
                primitives[index].log_size =
                    primitives[index].log_size.max(shell.log_primitive_size(exponent, coefficient));
            }
            contraction.sort_by_key(|&(_, index)| index);
            functions = functions.end..functions.end + shell.function_count();
            let (angular_momentum, first_angular) = (shell.angular_momentum(), first_angular(shell));
            ShellTable { angular_momentum, functions: functions.clone(), contraction, first_angular }
        };
        let shells = shells.iter().map(&mut table).collect();
        Self { primitives, shells }
    }
}
