//! Exchange-correlation functionals by name.

mod component;
pub(crate) mod density;
mod table;

use std::fmt;
use std::str::FromStr;

use crate::Expression;
use component::Component;
pub use density::{Channel, Invariants, SpinDensity};
use table::FUNCTIONALS;

/// What a functional needs of the density. Each family needs all that the ones before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// The density alone.
    Lda,
    /// Also its gradient.
    Gga,
    /// Also the kinetic energy density.
    MetaGga,
}

/// An exchange-correlation functional, with the constants and thresholds of Libxc 7.
///
/// Parse one from its name, in any case and with or without hyphens and underscores. For a hybrid this is the
/// semilocal part; the caller adds [`exact_exchange`](Self::exact_exchange).
#[derive(Clone, Debug)]
pub struct Functional {
    name: &'static str,
    exact_exchange: f64,
    parts: &'static [(f64, Component)],
}

/// A name that no functional has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown functional {name:?}; the known ones are {}", Functional::names().collect::<Vec<_>>().join(", "))]
pub struct UnknownFunctional {
    /// The name as it was given.
    pub name: String,
}

impl Functional {
    /// The name of every functional.
    pub fn names() -> impl Iterator<Item = &'static str> {
        FUNCTIONALS.iter().map(|functional| functional.name)
    }

    /// The name as [`names`](Self::names) spells it.
    pub fn name(&self) -> &str {
        self.name
    }

    /// What the functional needs of the density.
    pub fn family(&self) -> Family {
        self.parts.iter().fold(Family::Lda, |family, (_, component)| family.max(component.family))
    }

    /// The fraction of Hartree-Fock exchange that the caller must add.
    pub fn exact_exchange(&self) -> f64 {
        self.exact_exchange
    }

    /// The semilocal parts under Libxc's names, such as `0.75 GGA_X_PBE + GGA_C_PBE`.
    pub fn recipe(&self) -> String {
        let describe = |(weight, Component { libxc_name, .. }): &(f64, Component)| {
            if *weight == 1.0 { libxc_name.to_string() } else { format!("{weight} {libxc_name}") }
        };
        self.parts.iter().map(describe).collect::<Vec<_>>().join(" + ")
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
        let energies = self.parts.iter().map(|(weight, part)| *weight * part.energy_density(invariants));
        energies.fold(first.density.constant(0.0), |sum, energy| sum + energy)
    }
}

impl FromStr for Functional {
    type Err = UnknownFunctional;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let simplify = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
        let wanted = simplify(name);
        let found = FUNCTIONALS.iter().find(|functional| simplify(functional.name) == wanted);
        found.cloned().ok_or_else(|| UnknownFunctional { name: name.to_owned() })
    }
}

impl fmt::Display for Functional {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name)
    }
}
