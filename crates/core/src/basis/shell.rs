//! One contracted shell and its normalisation.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

/// The highest angular momentum: i functions.
pub const MAX_ANGULAR_MOMENTUM: usize = 6;

/// The exponents that are taken, in bohr⁻². Published basis sets span about 1e-6 to 1e12.
const EXPONENTS: RangeInclusive<f64> = 1e-10..=1e14;

/// The most primitives in a shell. Published basis sets have up to about 40.
const MAX_PRIMITIVES: usize = 256;

/// The angular form of d and higher shells. Both give the same s and p (x, y, z) functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Harmonics {
    /// 2l + 1 real solid harmonics, m = −l to l, each function of norm 1.
    Spherical,
    /// Monomials xx, xy, xz, yy, yz, zz and so on. Only the radial part has norm 1: ⟨xx|xx⟩ = 4π/5.
    Cartesian,
}

/// Why some numbers are not a shell. `primitive` counts from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ShellError {
    #[error("angular momentum {found} is above the limit of {MAX_ANGULAR_MOMENTUM} (i functions)")]
    AngularMomentumTooHigh { found: usize },
    #[error("{found} primitives are more than the limit of {MAX_PRIMITIVES} a shell")]
    TooManyPrimitives { found: usize },
    #[error("exponent {exponent} is not a positive number from {:e} to {:e}", EXPONENTS.start(), EXPONENTS.end())]
    BadExponent { primitive: usize, exponent: f64 },
    #[error("a contraction coefficient is not finite")]
    BadCoefficient { primitive: usize },
    #[error("the contraction is zero: every coefficient is 0, or they cancel")]
    ZeroContraction,
}

/// Functions that share one radial part, `R(r) = r^l Σ c exp(−α r²)` with `∫ R² r² dr = 1`.
#[derive(Clone, Debug, PartialEq)]
pub struct Shell {
    angular_momentum: usize,
    harmonics: Harmonics,
    primitives: Vec<(f64, f64)>,
}

impl Shell {
    /// Takes (exponent in bohr⁻², coefficient) pairs as a basis file lists them: the coefficients are those
    /// of normalised primitives. The contraction is renormalised, and zero coefficients are dropped.
    pub fn new(
        angular_momentum: usize,
        harmonics: Harmonics,
        contraction: &[(f64, f64)],
    ) -> Result<Self, ShellError> {
        if angular_momentum > MAX_ANGULAR_MOMENTUM {
            return Err(ShellError::AngularMomentumTooHigh { found: angular_momentum });
        }
        if contraction.len() > MAX_PRIMITIVES {
            return Err(ShellError::TooManyPrimitives { found: contraction.len() });
        }
        for (primitive, &(exponent, coefficient)) in contraction.iter().enumerate() {
            if !EXPONENTS.contains(&exponent) {
                return Err(ShellError::BadExponent { primitive, exponent });
            }
            if !coefficient.is_finite() {
                return Err(ShellError::BadCoefficient { primitive });
            }
        }
        let largest = contraction.iter().map(|(_, coefficient)| coefficient.abs()).fold(0.0, f64::max);
        let mut primitives: Vec<_> = contraction
            .iter()
            .filter(|(_, coefficient)| *coefficient != 0.0)
            .map(|&(a, c)| (a, c / largest / Self::primitive_norm(angular_momentum, a)))
            .collect();
        let norm_squared: f64 = primitives
            .iter()
            .flat_map(|(a, c)| {
                primitives.iter().map(move |(b, d)| c * d * radial_overlap(angular_momentum, a + b))
            })
            .sum();
        // The largest primitive has norm 1 here, so less than this is rounding left by cancellation.
        if norm_squared < 1e-12 {
            return Err(ShellError::ZeroContraction);
        }
        for (_, coefficient) in &mut primitives {
            *coefficient /= norm_squared.sqrt();
        }
        Ok(Self { angular_momentum, harmonics, primitives })
    }

    /// The norm of the radial part `r^l exp(−α r²)`. Times this, the coefficient of a bare primitive becomes
    /// that of a normalised one, as [`Shell::new`] takes it.
    pub fn primitive_norm(angular_momentum: usize, exponent: f64) -> f64 {
        radial_overlap(angular_momentum, 2.0 * exponent).sqrt()
    }

    /// The same radial part with another angular form.
    #[must_use]
    pub fn with_harmonics(self, harmonics: Harmonics) -> Self {
        Self { harmonics, ..self }
    }

    /// The angular momentum, l.
    pub fn angular_momentum(&self) -> usize {
        self.angular_momentum
    }

    /// The angular form.
    pub fn harmonics(&self) -> Harmonics {
        self.harmonics
    }

    /// The (α, c) pairs of `R(r)`, with all normalisation in c.
    pub fn primitives(&self) -> &[(f64, f64)] {
        &self.primitives
    }

    /// A bound on `sqrt(φ² + |∇φ|²/4)` for the shell's functions, at this distance and beyond.
    pub fn bound_beyond(&self, distance_bohr: f64) -> f64 {
        let bound = |&(exponent, coefficient): &(f64, f64)| {
            // Each term of the prefactor, times the exponential, falls beyond its own peak.
            let term = |power: usize| {
                let at = distance_bohr.max((power as f64 / (2.0 * exponent)).sqrt());
                at.powi(power as i32) * (-exponent * at * at).exp()
            };
            self.prefactor(exponent, coefficient, term)
        };
        self.primitives.iter().map(bound).sum()
    }

    /// The logarithm of a bound on all that multiplies one primitive's exponential in
    /// `sqrt(φ² + |∇φ|²/4)`, out to where the exponential has fallen to 1e-17.
    pub fn log_primitive_size(&self, exponent: f64, coefficient: f64) -> f64 {
        self.prefactor(exponent, coefficient, |power| (40.0 / exponent).sqrt().powi(power as i32)).ln()
    }

    /// Bounds `|φ| + |∇φ|/2` of a primitive by `|c| A (r^l + α r^(l+1) + l r^(l−1))`, with `term(k)` for `r^k`.
    /// A is 1 for monomials, and at most `sqrt((2l + 1)/4π)` for harmonics.
    fn prefactor(&self, exponent: f64, coefficient: f64, term: impl Fn(usize) -> f64) -> f64 {
        let l = self.angular_momentum;
        let is_monomial = l >= 2 && self.harmonics == Harmonics::Cartesian;
        let angular = if is_monomial { 1.0 } else { ((2 * l + 1) as f64 / (4.0 * PI)).sqrt() };
        coefficient.abs()
            * angular
            * (term(l) + exponent * term(l + 1) + l as f64 * term(l.saturating_sub(1)))
    }

    /// The number of functions in the shell.
    pub fn function_count(&self) -> usize {
        let l = self.angular_momentum;
        match self.harmonics {
            Harmonics::Spherical => 2 * l + 1,
            Harmonics::Cartesian => (l + 1) * (l + 2) / 2,
        }
    }
}

/// `∫ r^(2l+2) exp(−p r²) dr = Γ(l + 3/2) / (2 p^(l+3/2))`.
fn radial_overlap(angular_momentum: usize, exponent_sum: f64) -> f64 {
    let gamma = (0..=angular_momentum).map(|k| k as f64 + 0.5).product::<f64>() * PI.sqrt();
    gamma / (2.0 * exponent_sum.powf(angular_momentum as f64 + 1.5))
}
