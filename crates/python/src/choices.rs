//! Arguments that name one of a few choices.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use xc_integrate::{Backend, Convention, Family, LengthUnit};

/// A setting and the names of its values.
pub struct Choices<T: 'static>(&'static str, &'static [(&'static str, T)]);

pub const BACKENDS: Choices<Backend> = Choices(
    "backend",
    &[
        ("auto", Backend::Auto),
        ("cpu", Backend::Cpu),
        ("gpu", Backend::Gpu),
        ("reference", Backend::Reference),
    ],
);

pub const CONVENTIONS: Choices<Convention> = Choices(
    "convention",
    &[
        ("pyscf", Convention::Pyscf),
        ("psi4", Convention::Psi4),
        ("molden", Convention::Molden),
        ("gaussian", Convention::Gaussian),
        ("gauxc", Convention::GauXc),
    ],
);

pub const FAMILIES: Choices<Family> = Choices(
    "family",
    &[
        ("lda", Family::Lda),
        ("gga", Family::Gga),
        ("mgga", Family::MetaGga),
        ("laplacian", Family::Laplacian),
    ],
);

pub const UNITS: Choices<LengthUnit> =
    Choices("unit", &[("angstrom", LengthUnit::Angstrom), ("bohr", LengthUnit::Bohr)]);

impl<T: Copy + PartialEq> Choices<T> {
    /// Takes a name in any case.
    pub fn parse(&self, text: &str) -> PyResult<T> {
        let Self(setting, names) = self;
        let known = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        known.map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<_> = names.iter().map(|(name, _)| *name).collect();
            PyValueError::new_err(format!("unknown {setting} {text:?}; choose from {}", names.join(", ")))
        })
    }

    pub fn name(&self, wanted: T) -> &'static str {
        self.1.iter().find(|(_, value)| *value == wanted).expect("every value has a name").0
    }
}
