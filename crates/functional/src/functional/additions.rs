//! What a functional has beside its semilocal part.

use super::FunctionalError;

/// The fractions of Hartree-Fock exchange, with 1/r split into erfc(ωr)/r and erf(ωr)/r.
///
/// They are equal in a global hybrid. Libxc's α is `long_range`, and its β is `short_range − long_range`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExactExchange {
    /// The fraction with erfc(ωr)/r.
    pub short_range: f64,
    /// The fraction with erf(ωr)/r.
    pub long_range: f64,
}

/// The parameters of the nonlocal correlation of Vydrov and Van Voorhis, J. Chem. Phys. 133, 244103 (2010).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vv10 {
    /// b, which damps it at short range.
    pub b: f64,
    /// C, which sets the local band gap.
    pub c: f64,
}

/// The fractions of second-order (MP2) correlation in a double hybrid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perturbative {
    /// The fraction between electrons of the same spin.
    pub same_spin: f64,
    /// The fraction between electrons of opposite spins.
    pub opposite_spin: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Additions {
    pub exact_exchange: ExactExchange,
    pub omega: Option<f64>,
    pub vv10: Option<Vv10>,
    pub perturbative: Option<Perturbative>,
    pub dispersion: Option<&'static str>,
}

impl Additions {
    pub const NONE: Self = Self {
        exact_exchange: ExactExchange { short_range: 0.0, long_range: 0.0 },
        omega: None,
        vv10: None,
        perturbative: None,
        dispersion: None,
    };

    /// Adds `weight` times `other`.
    pub fn add(&mut self, weight: f64, other: &Self) -> Result<(), FunctionalError> {
        self.exact_exchange.short_range += weight * other.exact_exchange.short_range;
        self.exact_exchange.long_range += weight * other.exact_exchange.long_range;
        if let Some(Perturbative { same_spin, opposite_spin }) = other.perturbative {
            let sum = self.perturbative.get_or_insert(Perturbative { same_spin: 0.0, opposite_spin: 0.0 });
            sum.same_spin += weight * same_spin;
            sum.opposite_spin += weight * opposite_spin;
        }
        match (self.omega, other.omega) {
            (Some(first), Some(second)) if first != second => {
                return Err(FunctionalError::TwoOmegas { first, second });
            }
            (first, second) => self.omega = first.or(second),
        }
        if other.has_dispersion() && (self.has_dispersion() || weight != 1.0) {
            return Err(FunctionalError::ScaledDispersion);
        }
        self.vv10 = self.vv10.or(other.vv10);
        self.dispersion = self.dispersion.or(other.dispersion);
        Ok(())
    }

    fn has_dispersion(&self) -> bool {
        self.vv10.is_some() || self.dispersion.is_some()
    }
}
