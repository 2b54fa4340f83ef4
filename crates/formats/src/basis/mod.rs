//! Basis sets: bundled ones, and files in six formats.

pub(crate) mod contents;
mod core_potential;
mod element_names;
mod gamess;
mod gaussian94;
mod json;
mod nwchem;
mod orca;
pub(crate) mod shell_table;
mod turbomole;

use std::path::Path;

use xc_integrate_core::basis::{Basis, Harmonics, MAX_FUNCTIONS, Shell};
use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::Molecule;

use crate::error::{Fault, FileError};
use crate::foreign;
use crate::text::{Lines, parse_file};
use contents::Contents;
pub use core_potential::CorePotential;

/// The largest basis file. The largest published sets take about 3 MiB.
const MAX_MEBIBYTES: u64 = 64;

const FORMATS: &str =
    "a basis set in NWChem, Gaussian94, Turbomole, GAMESS-US, ORCA or Basis Set Exchange JSON format";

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
        Ok(Self { name: path.display().to_string(), ..parse_file(path, MAX_MEBIBYTES, Self::parse)? })
    }

    /// Parses NWChem, Gaussian94, Turbomole, GAMESS-US, ORCA or Basis Set Exchange JSON text, told apart by content.
    pub fn parse(text: &str) -> Result<Self, FileError> {
        let lines = Lines::new(text);
        let first = lines.peek().ok_or(Fault::NoShells)?;
        let mut contents = match first {
            _ if first.has_prefix("{") => json::parse(text),
            _ if gaussian94::opens_with(&first) => gaussian94::parse(lines),
            _ if nwchem::opens_with(&first) => nwchem::parse(lines),
            _ if gamess::opens_with(&first) => gamess::parse(lines),
            _ if lines.clone().any(|line| turbomole::opens_group(&line)) => turbomole::parse(lines),
            _ if lines.clone().any(|line| orca::opens_block(&line)) => orca::parse(lines),
            _ => Err(foreign::explain(first.error(Fault::Expected(FORMATS)), text, FORMATS)),
        }?;
        if contents.shells.is_empty() {
            return Err(Fault::NoShells.into());
        }
        if let Some(harmonics) = contents.harmonics {
            for shell in contents.shells.values_mut().flatten() {
                *shell = shell.clone().with_harmonics(harmonics);
            }
        }
        Ok(Self { name: "custom basis".to_owned(), contents })
    }

    /// A set with no elements, for [`BasisSet::with_element`] to add to.
    pub fn empty() -> Self {
        Self { name: String::new(), contents: Contents::default() }
    }

    /// This set, but with one element's shells, their form and its core potential taken from another.
    pub fn with_element(mut self, element: Element, source: &Self) -> Result<Self, FileError> {
        self.contents.shells.insert(element, source.shells_of(element)?.to_vec());
        self.contents.core_potentials.remove(&element);
        self.contents
            .core_potentials
            .extend(source.core_potential(element).map(|own| (element, own.clone())));
        self.contents.harmonics = self.harmonics().filter(|&own| source.harmonics() == Some(own));
        let separator = if self.name.is_empty() { "" } else { ", " };
        self.name = format!("{}{separator}{element}={}", self.name, source.name);
        Ok(self)
    }

    /// The bundled set's usual spelling, the file's path, or `custom basis` for parsed text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The form of d and higher shells, if the set states one for all of them.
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
        let placed = |element: Element| -> Result<Vec<Shell>, FileError> {
            let formed = |shell: &Shell| shell.clone().with_harmonics(harmonics.unwrap_or(shell.harmonics()));
            let mut shells: Vec<_> = self.shells_of(element)?.iter().map(formed).collect();
            shells.sort_by_key(Shell::angular_momentum);
            Ok(shells)
        };
        let mut functions = 0;
        let mut shells_by_atom = Vec::new();
        for atom in molecule.atoms() {
            let shells = placed(atom.element)?;
            functions += shells.iter().map(Shell::function_count).sum::<usize>();
            if functions > MAX_FUNCTIONS {
                return Err(FileError::from(Fault::TooManyFunctions).in_file(&self.name));
            }
            shells_by_atom.push(shells);
        }
        Ok(Basis::new(shells_by_atom))
    }

    fn shells_of(&self, element: Element) -> Result<&[Shell], FileError> {
        let missing = || FileError::from(Fault::MissingElement(element)).in_file(&self.name);
        self.contents.shells.get(&element).map(Vec::as_slice).ok_or_else(missing)
    }
}
