//! A line of the catalogue, and the words that it is written in.

use crate::functional::additions::Additions;
use crate::functional::component::Formula;
use crate::functional::gas::{Screen, USUAL_THRESHOLD};
use crate::{ExactExchange, Family, Perturbative, Vv10};

#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// Nothing semilocal.
    ExactExchange,
    Formula(Screen, Formula),
    /// Other entries, as a user would type them.
    Mixture(&'static str),
}

pub(crate) struct Entry {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// Libxc's number and name.
    pub libxc: Option<(u32, &'static str)>,
    pub body: Body,
    pub additions: Additions,
    pub citation: Option<&'static str>,
    pub note: Option<&'static str>,
}

pub(super) const fn entry(name: &'static str, body: Body) -> Entry {
    Entry { name, aliases: &[], libxc: None, body, additions: Additions::NONE, citation: None, note: None }
}

pub(super) const fn formula(name: &'static str, family: Family, formula: Formula) -> Entry {
    entry(name, Body::Formula(Screen { family, threshold: USUAL_THRESHOLD }, formula))
}

/// A formula under Libxc's number and name.
pub(super) const fn part(number: u32, name: &'static str, family: Family, body: Formula) -> Entry {
    formula(name, family, body).libxc(number, name)
}

pub(super) const fn mixture(name: &'static str, terms: &'static str) -> Entry {
    entry(name, Body::Mixture(terms))
}

impl Entry {
    /// Libxc's name if there is one.
    pub fn recipe_name(&self) -> &'static str {
        self.libxc.map_or(self.name, |(_, name)| name)
    }

    pub(super) const fn also(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn libxc(self, number: u32, name: &'static str) -> Self {
        Self { libxc: Some((number, name)), ..self }
    }

    pub(super) const fn threshold(self, threshold: f64) -> Self {
        let Body::Formula(screen, formula) = self.body else { panic!("only a formula has a threshold") };
        Self { body: Body::Formula(Screen { threshold, ..screen }, formula), ..self }
    }

    pub(super) const fn hybrid(mut self, fraction: f64) -> Self {
        self.additions.exact_exchange = ExactExchange { short_range: fraction, long_range: fraction };
        self
    }

    pub(super) const fn omega(mut self, omega: f64) -> Self {
        self.additions.omega = Some(omega);
        self
    }

    pub(super) const fn range_separated(mut self, short_range: f64, long_range: f64, omega: f64) -> Self {
        self.additions.exact_exchange = ExactExchange { short_range, long_range };
        self.omega(omega)
    }

    pub(super) const fn vv10(mut self, b: f64, c: f64) -> Self {
        self.additions.vv10 = Some(Vv10 { b, c });
        self
    }

    pub(super) const fn perturbative(mut self, same_spin: f64, opposite_spin: f64) -> Self {
        self.additions.perturbative = Some(Perturbative { same_spin, opposite_spin });
        self
    }

    pub(super) const fn dispersion(mut self, model: &'static str) -> Self {
        self.additions.dispersion = Some(model);
        self
    }

    pub(super) const fn cite(self, citation: &'static str) -> Self {
        Self { citation: Some(citation), ..self }
    }

    pub(super) const fn note(self, note: &'static str) -> Self {
        Self { note: Some(note), ..self }
    }
}
