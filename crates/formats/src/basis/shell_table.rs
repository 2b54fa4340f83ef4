//! The table of exponents and coefficients under a shell's heading, which all formats share.

use xc_integrate_core::basis::{Harmonics, Shell, ShellError};
use xc_integrate_core::element::Element;

use super::contents::MAX_SHELLS;
use crate::error::{Fault, FileError, excerpt};
use crate::text::{Line, Lines};

/// The angular momentum of a letter. K is known so that its refusal can name the limit.
pub fn angular_momentum(label: &str) -> Option<usize> {
    ["s", "p", "d", "f", "g", "h", "i", "k"].iter().position(|letter| letter.eq_ignore_ascii_case(label))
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
        Self {
            heading,
            element,
            label,
            rows: std::iter::from_fn(|| lines.next_if(Line::is_numeric)).collect(),
        }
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
        let shell = |(momentum, column): (usize, Vec<_>)| {
            Shell::new(momentum, Harmonics::Spherical, &column).map_err(|cause| {
                let line = match cause {
                    ShellError::BadExponent { primitive, .. } => self.rows[primitive],
                    _ => self.heading,
                };
                line.error(Fault::Shell { element, label: label(), cause })
            })
        };
        momenta.into_iter().zip(columns).map(shell).collect()
    }

    /// The (exponent, coefficient) pairs of each column.
    fn columns(&self, expected: usize, exponent_factor: f64) -> Result<Vec<Vec<(f64, f64)>>, FileError> {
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
