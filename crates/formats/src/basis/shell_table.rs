//! The table of exponents and coefficients under a shell's heading, which all formats share.

use xc_integrate_core::basis::{Harmonics, Shell, ShellError};
use xc_integrate_core::element::Element;

use super::contents::MAX_SHELLS;
use crate::error::{Fault, FileError, excerpt};
use crate::text::{Line, Lines};

/// Far more rows than a shell may have, so that the limit on primitives is the one that a message names.
const MAX_ROWS: usize = 10_000;

/// The letter of each angular momentum. K is known so that its refusal can name the limit.
const LETTERS: [&str; 8] = ["S", "P", "D", "F", "G", "H", "I", "K"];

/// Exponents and their coefficients.
pub type Contraction = Vec<(f64, f64)>;

pub fn angular_momentum(label: &str) -> Option<usize> {
    LETTERS.iter().position(|letter| letter.eq_ignore_ascii_case(label))
}

/// A shell from a file that gives its angular momentum as a number.
pub fn numbered_shell(
    element: Element,
    momentum: usize,
    harmonics: Harmonics,
    contraction: &Contraction,
) -> Result<Shell, Fault> {
    let label = || LETTERS.get(momentum).unwrap_or(&"highest").to_string();
    Shell::new(momentum, harmonics, contraction).map_err(|cause| Fault::Shell {
        element,
        label: label(),
        cause,
    })
}

/// The angular momenta of a shell type: one, or one for each column of SP (also called L) and SPD.
pub fn angular_momenta(label: &str) -> Option<Vec<usize>> {
    match label.to_ascii_lowercase().as_str() {
        "sp" | "l" => Some(vec![0, 1]),
        "spd" => Some(vec![0, 1, 2]),
        letter => Some(vec![angular_momentum(letter)?]),
    }
}

/// A shell's heading and the lines of numbers under it.
pub struct ShellTable<'a> {
    heading: Line<'a>,
    element: Element,
    label: &'a str,
    rows: Vec<Line<'a>>,
}

impl<'a> ShellTable<'a> {
    /// Takes every line of numbers that follows the heading.
    pub fn read(heading: Line<'a>, element: Element, label: &'a str, lines: &mut Lines<'a>) -> Self {
        Self::read_while(heading, element, label, || lines.next_if(Line::is_numeric))
    }

    /// Takes rows for as long as `next_row` gives them.
    pub fn read_while(
        heading: Line<'a>,
        element: Element,
        label: &'a str,
        next_row: impl FnMut() -> Option<Line<'a>>,
    ) -> Self {
        Self { heading, element, label, rows: std::iter::from_fn(next_row).take(MAX_ROWS).collect() }
    }

    /// Drops the running number that GAMESS-US and ORCA put before each exponent.
    pub fn without_running_numbers(mut self) -> Result<Self, FileError> {
        for row in &mut self.rows {
            let number = row.first_field();
            row.count(number, "a running number, an exponent and a coefficient")?;
            row.content = row.content[number.len()..].trim_start();
        }
        Ok(self)
    }

    /// Checks the number of rows against the one that the heading states.
    pub fn expect_rows(&self, promised: usize) -> Result<(), FileError> {
        if let Some(extra) = self.rows.get(promised) {
            return Err(
                extra.error(Fault::Expected("a new shell: the last has all the primitives it promised"))
            );
        }
        let (element, label, found) = (self.element, excerpt(self.label), self.rows.len());
        if found < promised {
            return Err(self.heading.error(Fault::MissingPrimitives { element, label, promised, found }));
        }
        Ok(())
    }

    /// A shell for each column of coefficients. `is_general` allows several columns of one angular momentum.
    pub fn shells(&self, exponent_factor: f64, is_general: bool) -> Result<Vec<Shell>, FileError> {
        let contractions = self.contractions(exponent_factor, is_general)?;
        contractions.iter().map(|(momentum, column)| self.shell(*momentum, column)).collect()
    }

    /// The angular momentum and the numbers of each column, as they are written.
    pub fn contractions(
        &self,
        exponent_factor: f64,
        is_general: bool,
    ) -> Result<Vec<(usize, Contraction)>, FileError> {
        let (element, label) = (self.element, || excerpt(self.label));
        let mut momenta = angular_momenta(self.label)
            .ok_or_else(|| self.heading.error(Fault::UnknownShellType(label())))?;
        let first_row = self
            .rows
            .first()
            .ok_or_else(|| self.heading.error(Fault::EmptyShell { element, label: label() }))?;
        if is_general && momenta.len() == 1 {
            momenta.resize((first_row.fields().count() - 1).clamp(1, MAX_SHELLS), momenta[0]);
        }
        let columns = self.columns(momenta.len(), exponent_factor)?;
        Ok(momenta.into_iter().zip(columns).collect())
    }

    /// The spherical shell of one of the table's contractions.
    pub fn shell(&self, momentum: usize, contraction: &Contraction) -> Result<Shell, FileError> {
        Shell::new(momentum, Harmonics::Spherical, contraction).map_err(|cause| {
            let line = match cause {
                ShellError::BadExponent { primitive, .. } => self.rows[primitive],
                _ => self.heading,
            };
            line.error(Fault::Shell { element: self.element, label: excerpt(self.label), cause })
        })
    }

    /// The (exponent, coefficient) pairs of each column.
    fn columns(&self, expected: usize, exponent_factor: f64) -> Result<Vec<Contraction>, FileError> {
        let mut columns = vec![Vec::new(); expected];
        for row in &self.rows {
            let mut fields = row.fields();
            let exponent = row.number(fields.next().unwrap_or_default())? * exponent_factor;
            let mut found = 0;
            for (column, field) in columns.iter_mut().zip(&mut fields) {
                column.push((exponent, row.number(field)?));
                found += 1;
            }
            found += fields.count();
            if found != expected {
                return Err(row.error(Fault::RaggedColumns { expected, found }));
            }
        }
        Ok(columns)
    }
}
