//! The ways in which one source can be compiled and run.

use std::fmt;

use xc_integrate_core::pass::Guess;
use xc_integrate_core::plan::Precision;

/// How a batch is worked on. Every variant keeps the tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The rows of `P φ` that an invocation of the density stage holds in f32.
    density_rows: usize,
    /// The rows of a tile of V that an invocation of the potential stage holds.
    potential_rows: usize,
    /// No tile runs in f32, which saves a second collocation.
    is_all_double: bool,
}

impl Variant {
    /// For a device that has not been tuned. It takes the fewest registers that still keep a GPU's arithmetic busy.
    pub const DEFAULT: Self = Self { density_rows: 8, potential_rows: 4, is_all_double: false };

    /// Those that a device can run, the default first.
    pub fn all(has_f64: bool) -> Vec<Self> {
        let mut variants = Vec::new();
        for (density_rows, is_all_double) in [(8, false), (16, false), (32, false), (8, true), (32, true)] {
            variants.extend([4, 8].map(|potential_rows| Self {
                density_rows,
                potential_rows,
                is_all_double,
            }));
        }
        variants.retain(|variant| has_f64 || !variant.is_all_double);
        variants
    }

    /// An f64 value takes two registers, and an invocation has at most 255.
    pub(crate) fn density_rows(self, precision: Precision) -> usize {
        match precision {
            Precision::Double => (self.density_rows / 2).max(Self::DEFAULT.density_rows),
            Precision::Single => self.density_rows,
        }
    }

    pub(crate) fn potential_rows(self) -> usize {
        self.potential_rows
    }

    /// The guess with this variant's split between f64 and f32.
    pub(crate) fn split(self, mut guess: Guess) -> Guess {
        if self.is_all_double {
            (guess.density.single, guess.potential.single) = (0.0, 0.0);
        }
        guess
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (precision, name) =
            if self.is_all_double { (Precision::Double, "f64") } else { (Precision::Single, "mixed") };
        formatter.pad(&format!("{}/{} {name}", self.density_rows(precision), self.potential_rows))
    }
}
