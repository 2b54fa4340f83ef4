//! Exchange-correlation functionals: weighted sums of formulas, and what the caller adds to them.

pub(crate) mod additions;
pub(crate) mod component;
pub(crate) mod density;
mod error;
pub(crate) mod gas;
mod make;

use std::fmt;
use std::ops::RangeInclusive;

use crate::Expression;
use additions::Additions;
pub use additions::{ExactExchange, Perturbative, Vv10};
use component::Component;
pub use density::{Channel, Invariants, SpinDensity};
pub use error::FunctionalError;
pub use gas::Gas;

/// The values of ω that can be set, in bohr⁻¹.
const OMEGA_RANGE: RangeInclusive<f64> = 1e-6..=1e3;

/// What a functional needs of the density. Each family is given all that the ones before it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// The density alone.
    Lda,
    /// Also its gradient.
    Gga,
    /// Also the kinetic energy density.
    MetaGga,
    /// Also the Laplacian of the density.
    Laplacian,
}

/// An exchange-correlation functional, with the constants and thresholds of Libxc 7.
///
/// Parse one from a name in any case, with or without hyphens (`"M06-2X"`), from Libxc's name or number
/// (`"HYB_GGA_XC_B3LYP"`, `"402"`), or from a mixture (`"0.25*hf + 0.75*pbe_x + pbe_c"`, `"b88,lyp"`).
///
/// The [energy](Self::energy_density) is the semilocal part. The other methods say what must be added to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Functional {
    name: String,
    parts: Vec<(f64, Component)>,
    additions: Additions,
    citation: Option<&'static str>,
    notes: Vec<&'static str>,
}

impl Functional {
    /// The usual name, or the terms of a mixture.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the functional needs of the density.
    pub fn family(&self) -> Family {
        self.parts.iter().fold(Family::Lda, |family, (_, part)| family.max(part.screen().family))
    }

    /// The Hartree-Fock exchange that the caller must add.
    pub fn exact_exchange(&self) -> ExactExchange {
        self.additions.exact_exchange
    }

    /// The range separation ω in bohr⁻¹, if there is one.
    pub fn omega(&self) -> Option<f64> {
        self.additions.omega
    }

    /// The nonlocal correlation that belongs to the functional.
    pub fn vv10(&self) -> Option<Vv10> {
        self.additions.vv10
    }

    /// The second-order correlation that the caller must add.
    pub fn perturbative(&self) -> Option<Perturbative> {
        self.additions.perturbative
    }

    /// The empirical dispersion that the functional was fitted with, which the caller must add.
    pub fn dispersion(&self) -> Option<&'static str> {
        self.additions.dispersion
    }

    /// The paper that defines a named functional.
    pub fn citation(&self) -> Option<&'static str> {
        self.citation
    }

    /// Which recipe this is, if programs disagree on what the name means.
    pub fn note(&self) -> Option<String> {
        (!self.notes.is_empty()).then(|| self.notes.join("; "))
    }

    /// The semilocal parts under Libxc's names, such as `0.75*GGA_X_PBE + GGA_C_PBE`.
    pub fn recipe(&self) -> String {
        weighted_sum(self.parts.iter().map(|(weight, part)| (*weight, part.name())))
    }

    /// The energy per volume, in hartree·bohr⁻³, of a total density (one entry) or of alpha and beta (two).
    ///
    /// Densities and τ may be zero or slightly negative. The energy and its first two derivatives are finite
    /// there, and all zero where the density is below every part's threshold.
    ///
    /// # Panics
    /// If there are not one or two entries.
    pub fn energy_density<'g>(&self, spins: &[SpinDensity<'g>]) -> Expression<'g> {
        self.energy_density_from_invariants(match spins {
            [total] => Invariants::Restricted(total.channel()),
            [alpha, beta] => Invariants::Unrestricted {
                spins: [alpha.channel(), beta.channel()],
                cross_sigma: alpha.gradient_dot(beta),
            },
            _ => panic!("a functional takes one or two densities, not {}", spins.len()),
        })
    }

    /// [`energy_density`](Self::energy_density) in Libxc's variables.
    pub fn energy_density_from_invariants<'g>(&self, invariants: Invariants<'g>) -> Expression<'g> {
        let (Invariants::Restricted(first) | Invariants::Unrestricted { spins: [first, _], .. }) = invariants;
        let omega = self.omega().unwrap_or(0.0);
        let energies =
            self.parts.iter().map(|(weight, part)| *weight * part.energy_density(invariants, omega));
        energies.fold(first.density.constant(0.0), |sum, energy| sum + energy)
    }
}

impl fmt::Display for Functional {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

/// Such as `a - 0.25*b`.
fn weighted_sum<'a>(terms: impl Iterator<Item = (f64, &'a str)>) -> String {
    let mut text = String::new();
    for (weight, name) in terms {
        text += match (text.is_empty(), weight < 0.0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        if weight.abs() != 1.0 {
            text += &format!("{}*", weight.abs());
        }
        text += name;
    }
    if text.is_empty() { "0".to_owned() } else { text }
}
