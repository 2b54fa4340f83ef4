//! One atom line of an XYZ file.

use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::Atom;

use crate::error::{Fault, FileError, excerpt};
use crate::text::Line;

/// Which fields of a line, counted from 0, hold the element and the first of the coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    pub element: usize,
    pub position: usize,
}

impl Columns {
    pub const PLAIN: Self = Self { element: 0, position: 1 };

    /// The atom on a line, with its position in the file's unit. Other fields are ignored.
    pub fn parse(self, line: &Line) -> Result<Atom, FileError> {
        if is_lattice_vector(line) {
            return Err(line.error(Fault::Periodic));
        }
        let label = line.fields().nth(self.element).unwrap_or_default();
        let ghost_label = without_ghost_mark(label);
        let element = labelled_element(ghost_label.unwrap_or(label)).ok_or_else(|| {
            line.error(match line.exact_fields::<1>() {
                Some(_) => Fault::Expected("an element and its x, y and z, with spaces between them"),
                None => Fault::UnknownElement(excerpt(label)),
            })
        })?;
        Ok(Atom { element, position_bohr: self.position(line)?, is_ghost: ghost_label.is_some() })
    }

    /// Whether the line is shaped like an atom, even one of an unknown element.
    pub fn resembles_atom(self, line: &Line) -> bool {
        let has_label = line.fields().nth(self.element).is_some_and(|label| !label.contains('.'));
        has_label && self.position(line).is_ok()
    }

    pub fn position(self, line: &Line) -> Result<[f64; 3], FileError> {
        let mut fields = line.fields().skip(self.position);
        let mut position = [0.0; 3];
        for (found, coordinate) in position.iter_mut().enumerate() {
            let field = fields.next().ok_or_else(|| line.error(Fault::MissingCoordinates { found }))?;
            *coordinate = line.number(field)?;
        }
        Ok(position)
    }
}

/// Gaussian and AMS list a cell's vectors as if they were atoms.
pub fn is_lattice_vector(line: &Line) -> bool {
    line.starts_with("Tv") || line.starts_with("VEC1")
}

/// The label inside `@H`, `ghost-H`, `X-H` or `Gh(H)`.
pub fn without_ghost_mark(label: &str) -> Option<&str> {
    [("@", ""), ("ghost-", ""), ("ghost_", ""), ("x-", ""), ("gh(", ")")].into_iter().find_map(
        |(prefix, suffix)| {
            let (head, tail) = label.split_at_checked(prefix.len())?;
            tail.strip_suffix(suffix).filter(|_| head.eq_ignore_ascii_case(prefix))
        },
    )
}

/// The element of `8`, `O`, `o`, `O1`, `O_1` or `O1a`. Other tails may mark a ghost (`H-Bq`, `H:`), so they fail.
pub fn labelled_element(label: &str) -> Option<Element> {
    if let Ok(number) = label.parse() {
        return Element::from_atomic_number(number);
    }
    let (symbol, tail) = label.split_at(label.find(|c: char| c.is_ascii_digit()).unwrap_or(label.len()));
    if !tail.chars().all(|character| character.is_ascii_alphanumeric() || character == '\'') {
        return None;
    }
    match symbol.trim_end_matches('_') {
        "D" | "T" => Element::from_symbol("H"),
        symbol => Element::from_symbol(symbol),
    }
}
