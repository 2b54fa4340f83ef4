//! The ways to make a functional.

use std::str::FromStr;
use std::sync::Arc;

use super::gas::{Screen, USUAL_THRESHOLD};
use super::{Additions, Component, Family, Functional, FunctionalError, Gas, OMEGA_RANGE, weighted_sum};
use crate::Expression;
use crate::catalogue::{self, Body, Entry};

const LARGEST_WEIGHT: f64 = 1e6;

impl Functional {
    /// The usual name of every whole functional.
    pub fn names() -> impl Iterator<Item = &'static str> {
        catalogue::wholes().map(|entry| entry.name)
    }

    /// The name of every exchange or correlation part, for mixtures. It is Libxc's name where Libxc has one.
    pub fn part_names() -> impl Iterator<Item = &'static str> {
        catalogue::parts().map(|entry| entry.name)
    }

    /// The sum of Libxc's functionals with these weights and numbers. An `omega` replaces that of every
    /// range-separated term, and is ignored if there is none.
    ///
    /// # Errors
    /// [`UnknownNumber`](FunctionalError::UnknownNumber) for the first that this library lacks; otherwise as
    /// [`mixture`](Self::mixture) and [`with_omega`](Self::with_omega).
    pub fn from_libxc(terms: &[(f64, u32)], omega: Option<f64>) -> Result<Self, FunctionalError> {
        let term = |&(weight, number): &(f64, u32)| {
            let term = Self::from_entry(catalogue::by_number(number)?)?;
            match omega {
                Some(omega) if term.omega().is_some() => Ok((weight, term.with_omega(omega)?)),
                _ => Ok((weight, term)),
            }
        };
        Self::mixture(&terms.iter().map(term).collect::<Result<Vec<_>, _>>()?)
    }

    /// Your own functional, from its energy per volume in hartree·bohr⁻³. It runs on every backend, and its
    /// derivatives are made for it. It is screened like the others, with a threshold of 1e-15 bohr⁻³.
    ///
    /// What `family` does not include has no meaningful value in the [`Gas`]. The result equals only its clones.
    ///
    /// ```
    /// use xc_integrate_functional::{Family, Functional};
    ///
    /// let alpha = 0.7;
    /// let x_alpha = Functional::custom("x-alpha", Family::Lda, move |gas| {
    ///     gas.exchange(|total| total.density.constant(1.5 * alpha))
    /// });
    /// let with_correlation = Functional::mixture(&[(1.0, x_alpha), (1.0, "vwn5".parse()?)])?;
    /// assert_eq!(with_correlation.recipe(), "x-alpha + LDA_C_VWN");
    /// # Ok::<(), xc_integrate_functional::FunctionalError>(())
    /// ```
    pub fn custom(
        name: &str,
        family: Family,
        energy_density: impl for<'g> Fn(&Gas<'g>) -> Expression<'g> + Send + Sync + 'static,
    ) -> Self {
        let screen = Screen { family, threshold: USUAL_THRESHOLD };
        let part = Component::Own { name: name.into(), screen, formula: Arc::new(energy_density) };
        Self { parts: vec![(1.0, part)], ..Self::empty(name) }
    }

    /// A weighted sum, exact exchange and second-order correlation included.
    ///
    /// # Errors
    /// If a weight is beyond ±1e6, the terms differ in ω, or VV10 or a dispersion would be scaled or repeated.
    pub fn mixture(terms: &[(f64, Self)]) -> Result<Self, FunctionalError> {
        if let [(1.0, only)] = terms {
            return Ok(only.clone());
        }
        let mut sum = Self::empty(&weighted_sum(terms.iter().map(|(weight, term)| (*weight, term.name()))));
        for (weight, term) in terms {
            if weight.is_nan() || weight.abs() > LARGEST_WEIGHT {
                return Err(FunctionalError::Weight(*weight));
            }
            sum.additions.add(*weight, &term.additions)?;
            for (share, part) in &term.parts {
                match sum.parts.iter_mut().find(|(_, known)| known == part) {
                    Some((total, _)) => *total += weight * share,
                    None => sum.parts.push((weight * share, part.clone())),
                }
            }
            sum.notes.extend(&term.notes);
        }
        sum.notes.sort_unstable();
        sum.notes.dedup();
        Ok(sum)
    }

    /// The same functional without its VV10 part, for a driver that adds it separately or a kernel that omits it.
    #[must_use]
    pub fn without_vv10(mut self) -> Self {
        self.additions.vv10 = None;
        self
    }

    /// The same functional with another range separation, in bohr⁻¹.
    ///
    /// # Errors
    /// If it is not range-separated, or `omega` is not from 1e-6 to 1000.
    pub fn with_omega(mut self, omega: f64) -> Result<Self, FunctionalError> {
        match self.additions.omega.replace(omega) {
            None => Err(FunctionalError::NotRangeSeparated(self.name)),
            Some(_) if OMEGA_RANGE.contains(&omega) => Ok(self),
            Some(_) => Err(FunctionalError::Omega(omega)),
        }
    }

    fn empty(name: &str) -> Self {
        Self { name: name.into(), parts: vec![], additions: Additions::NONE, citation: None, notes: vec![] }
    }

    fn from_entry(entry: &Entry) -> Result<Self, FunctionalError> {
        let (parts, mut inherited) = match entry.body {
            Body::ExactExchange => (vec![], Additions::NONE),
            Body::Formula(screen, formula) => (
                vec![(1.0, Component::Catalogued { name: entry.recipe_name(), screen, formula })],
                Additions::NONE,
            ),
            Body::Mixture(text) => text.parse().map(|mixture: Self| (mixture.parts, mixture.additions))?,
        };
        // An entry's own ω replaces that of its parts, and its empirical dispersion replaces their VV10.
        let mut additions = entry.additions;
        inherited.omega = additions.omega.or(inherited.omega);
        if additions.dispersion.is_some() {
            (inherited.vv10, inherited.dispersion) = (None, None);
        }
        additions.add(1.0, &inherited)?;
        let notes = entry.note.into_iter().collect();
        Ok(Self { name: entry.name.into(), parts, additions, citation: entry.citation, notes })
    }
}

impl FromStr for Functional {
    type Err = FunctionalError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let terms =
            catalogue::parse(text)?.into_iter().map(|(weight, entry)| Ok((weight, Self::from_entry(entry)?)));
        Self::mixture(&terms.collect::<Result<Vec<_>, _>>()?)
    }
}
