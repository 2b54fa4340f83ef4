//! What a basis file defines, gathered so that no two parts of it disagree.

use std::collections::BTreeMap;

use xc_integrate_core::basis::{Harmonics, Shell};
use xc_integrate_core::element::Element;

use super::CorePotential;
use crate::error::{Fault, FileError};
use crate::text::Line;

/// The most shells on an element. Published uncontracted sets have up to about 130.
pub const MAX_SHELLS: usize = 500;

/// A part of a file that an error can point to.
pub trait Place {
    fn locate(&self, fault: Fault) -> FileError;
}

impl Place for Line<'_> {
    fn locate(&self, fault: Fault) -> FileError {
        self.error(fault)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub harmonics: Option<Harmonics>,
    pub shells: BTreeMap<Element, Vec<Shell>>,
    pub core_potentials: BTreeMap<Element, CorePotential>,
}

impl Contents {
    /// Notes the form that a word of `line` names, if it names one.
    pub fn note_harmonics(&mut self, word: &str, line: &Line) -> Result<(), FileError> {
        match harmonics_named(word) {
            Some(named) if *self.harmonics.get_or_insert(named) != named => {
                Err(line.error(Fault::ConflictingHarmonics))
            }
            _ => Ok(()),
        }
    }
}

pub fn harmonics_named(word: &str) -> Option<Harmonics> {
    match word.to_ascii_lowercase().as_str() {
        "cartesian" => Some(Harmonics::Cartesian),
        "spherical" => Some(Harmonics::Spherical),
        _ => None,
    }
}

/// Enters an element's whole definition, which starts at `place`. It may repeat an earlier one exactly.
pub fn define<T: PartialEq>(
    definitions: &mut BTreeMap<Element, T>,
    element: Element,
    definition: T,
    place: &impl Place,
) -> Result<(), FileError> {
    if definitions.get(&element).is_some_and(|earlier| *earlier != definition) {
        return Err(place.locate(Fault::ConflictingDefinitions(element)));
    }
    definitions.insert(element, definition);
    Ok(())
}

/// Appends the shells that start at `place` to an element's.
pub fn append(
    shells: &mut Vec<Shell>,
    more: Vec<Shell>,
    element: Element,
    place: &impl Place,
) -> Result<(), FileError> {
    for shell in more {
        if shells.len() == MAX_SHELLS {
            return Err(place.locate(Fault::TooManyShells { element, limit: MAX_SHELLS }));
        }
        if shells.contains(&shell) {
            return Err(place.locate(Fault::RepeatedShell(element)));
        }
        shells.push(shell);
    }
    Ok(())
}
