//! Basis sets: bundled ones, and NWChem and Gaussian94 files.

mod contents;
mod core_potential;
mod gaussian94;
mod nwchem;
mod shell_table;

use std::path::Path;

use xc_integrate_core::basis::{Basis, Harmonics, Shell};
use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::Molecule;

use crate::error::{Fault, FileError};
use crate::foreign;
use crate::text::{Lines, parse_file};
use contents::Contents;
pub use core_potential::CorePotential;

/// Shells and core potentials by element, not yet placed on a molecule.
#[derive(Clone, Debug)]
pub struct BasisSet {
    name: String,
    contents: Contents,
}

impl BasisSet {
    /// Reads the file of this name if there is one, and else takes the bundled set.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = name_or_path.as_ref();
        // No bundled name has an extension or a separator, so these get the file system's error.
        let is_path = path.is_file() || path.extension().is_some() || path.components().count() > 1;
        if is_path { Self::read(path) } else { Self::bundled(&path.to_string_lossy()) }
    }

    /// A bundled set. Case and hyphens do not matter, and `6-31G(d)` is `6-31G*`.
    pub fn bundled(name: &str) -> Result<Self, FileError> {
        let Some(set) = xc_integrate_basis_sets::find(name) else {
            let similar = xc_integrate_basis_sets::similar_names(name);
            return Err(FileError::from(Fault::UnknownBasis { similar }).in_file(name));
        };
        Ok(Self { name: set.name.to_owned(), ..Self::parse(set.nwchem)? })
    }

    /// The names of the bundled sets.
    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        xc_integrate_basis_sets::ALL.iter().map(|set| set.name)
    }

    /// Reads a file; see [`BasisSet::parse`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        Ok(Self { name: path.display().to_string(), ..parse_file(path, Self::parse)? })
    }

    /// Parses text in NWChem's or Gaussian94's format, which its first line tells apart.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let lines = Lines::new(text);
        let parsed = match lines.peek() {
            Some(first) if gaussian94::opens_with(&first) => gaussian94::parse(lines),
            Some(first) if !nwchem::opens_with(&first) => {
                Err(first.error(Fault::Expected("the start of a basis set in NWChem or Gaussian94 format")))
            }
            _ => nwchem::parse(lines),
        };
        let contents = parsed
            .map_err(|error| foreign::explain(error, text, "a basis in NWChem or Gaussian94 format"))?;
        if contents.shells.is_empty() {
            return Err(Fault::NoShells.into());
        }
        Ok(Self { name: "custom basis".to_owned(), contents })
    }

    /// The bundled set's usual spelling, the file's path, or `custom basis` for parsed text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The form of d and higher shells, if the set states one.
    pub fn harmonics(&self) -> Option<Harmonics> {
        self.contents.harmonics
    }

    /// The elements that have shells, lightest first.
    pub fn elements(&self) -> impl Iterator<Item = Element> {
        self.contents.shells.keys().copied()
    }

    /// The effective core potential that the element's shells are made for, if any.
    pub fn core_potential(&self, element: Element) -> Option<&CorePotential> {
        self.contents.core_potentials.get(&element)
    }

    /// The electrons that a core potential replaces; 0 for an all-electron basis.
    pub fn core_electrons(&self, element: Element) -> usize {
        self.core_potential(element).map_or(0, CorePotential::core_electrons)
    }

    /// Puts shells on every atom, ghosts too. With no `harmonics`, the set decides, and else they are spherical.
    ///
    /// Each atom's shells are listed by rising angular momentum, as PySCF lists them.
    pub fn for_molecule(
        &self,
        molecule: &Molecule,
        harmonics: Option<Harmonics>,
    ) -> Result<Basis, FileError> {
        let harmonics = harmonics.or(self.harmonics()).unwrap_or(Harmonics::Spherical);
        let shells_of = |element: Element| -> Result<Vec<Shell>, FileError> {
            let missing = || FileError::from(Fault::MissingElement(element)).in_file(&self.name);
            let shells = self.contents.shells.get(&element).ok_or_else(missing)?;
            let mut shells: Vec<_> =
                shells.iter().map(|shell| shell.clone().with_harmonics(harmonics)).collect();
            shells.sort_by_key(Shell::angular_momentum);
            Ok(shells)
        };
        molecule.atoms().iter().map(|atom| shells_of(atom.element)).collect::<Result<_, _>>().map(Basis::new)
    }
}
