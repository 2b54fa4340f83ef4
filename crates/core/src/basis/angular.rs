//! The angular parts of basis functions, as polynomials in the displacement from their atom.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use super::Harmonics;

/// The axes of each derivative of a function, in the order that every backend stores them:
/// the value; x, y, z; xx, xy, xz, yy, yz, zz.
pub const DERIVATIVES: [&[usize]; 10] =
    [&[], &[0], &[1], &[2], &[0, 0], &[0, 1], &[0, 2], &[1, 1], &[1, 2], &[2, 2]];

/// The place in [`DERIVATIVES`] of the second derivative along two axes.
pub const SECOND_DERIVATIVE: [[usize; 3]; 3] = [[4, 5, 6], [5, 7, 8], [6, 8, 9]];

/// The place of ∇² in [`Polynomial::derivatives`]. Its derivatives along x, y and z follow.
pub const LAPLACIAN: usize = 10;

/// The most derivatives of a function that a pass needs, the value included.
pub const DERIVATIVE_COUNT: usize = 14;

/// A polynomial in x, y and z.
#[derive(Clone, Debug, PartialEq)]
pub struct Polynomial {
    /// Each term's coefficient and powers. No coefficient is zero.
    pub terms: Vec<(f64, [usize; 3])>,
}

impl Polynomial {
    /// The derivative along each of `axes` in turn.
    #[must_use]
    pub fn derivative(&self, axes: &[usize]) -> Self {
        let differentiate = |(coefficient, mut powers): (f64, [usize; 3]), &axis: &usize| {
            let power = powers[axis];
            powers[axis] = power.checked_sub(1)?;
            Some((coefficient * power as f64, powers))
        };
        Self {
            terms: self.terms.iter().filter_map(|&term| axes.iter().try_fold(term, differentiate)).collect(),
        }
    }

    /// Each of [`DERIVATIVES`], then the Laplacian and its gradient.
    pub fn derivatives(&self) -> [Self; DERIVATIVE_COUNT] {
        let laplacian = Self::sum((0..3).flat_map(|axis| self.derivative(&[axis, axis]).terms));
        std::array::from_fn(|index| match DERIVATIVES.get(index) {
            Some(axes) => self.derivative(axes),
            None => laplacian.derivative(DERIVATIVES[index - LAPLACIAN]),
        })
    }

    /// Joins like terms, and drops those that cancel.
    fn sum(terms: impl IntoIterator<Item = (f64, [usize; 3])>) -> Self {
        let mut sums = BTreeMap::new();
        for (coefficient, powers) in terms {
            let (sum, size) = sums.entry(powers).or_insert((0.0, 0.0));
            (*sum, *size) = (*sum + coefficient, *size + f64::abs(coefficient));
        }
        let remaining = sums.into_iter().filter(|&(_, (sum, size))| f64::abs(sum) > 1e-13 * size);
        Self { terms: remaining.map(|(powers, (sum, _))| (sum, powers)).collect() }
    }

    /// The value at a point.
    pub fn value(&self, at: [f64; 3]) -> f64 {
        let monomial =
            |powers: [usize; 3]| (0..3).map(|axis| at[axis].powi(powers[axis] as i32)).product::<f64>();
        self.terms.iter().map(|&(coefficient, powers)| coefficient * monomial(powers)).sum()
    }
}

/// The powers of the monomials of one degree, in the order xx, xy, xz, yy, yz, zz.
pub fn monomials(degree: usize) -> impl Iterator<Item = [usize; 3]> {
    (0..=degree).flat_map(move |rest| (0..=rest).map(move |z| [degree - rest, rest - z, z]))
}

/// The angular part of each function of a shell, in order.
pub fn angular_parts(angular_momentum: usize, harmonics: Harmonics) -> Vec<Polynomial> {
    let l = angular_momentum;
    let unit_norm = ((2 * l + 1) as f64 / (4.0 * PI)).sqrt();
    if l >= 2 && harmonics == Harmonics::Spherical {
        return (0..=2 * l).map(|index| solid_harmonic(l, index.abs_diff(l), index < l, unit_norm)).collect();
    }
    let factor = if l < 2 { unit_norm } else { 1.0 };
    monomials(l).map(|powers| Polynomial { terms: vec![(factor, powers)] }).collect()
}

/// `factor` times the real solid harmonic of order ±m, in Racah's normalisation.
/// Helgaker, Jørgensen and Olsen, Molecular Electronic-Structure Theory (2000), eqs. 6.4.47 to 6.4.50.
fn solid_harmonic(l: usize, m: usize, is_sine: bool, factor: f64) -> Polynomial {
    let factorial = |n: usize| (1..=n).product::<usize>() as f64;
    let binomial = |n: usize, k: usize| factorial(n) / (factorial(k) * factorial(n - k));
    let doubling = if m == 0 { 1.0 } else { 2.0 };
    let norm = (doubling * factorial(l + m) * factorial(l - m)).sqrt() / (2f64.powi(m as i32) * factorial(l));
    let mut terms = Vec::new();
    for t in 0..=(l - m) / 2 {
        for u in 0..=t {
            for twice_v in (usize::from(is_sine)..=m).step_by(2) {
                let sign = if (t + twice_v / 2) % 2 == 0 { 1.0 } else { -1.0 };
                let count = binomial(l, t) * binomial(l - t, m + t) * binomial(t, u) * binomial(m, twice_v);
                let y = 2 * u + twice_v;
                let coefficient = factor * norm * sign * count / 4f64.powi(t as i32);
                terms.push((coefficient, [2 * t + m - y, y, l - 2 * t - m]));
            }
        }
    }
    Polynomial::sum(terms)
}
