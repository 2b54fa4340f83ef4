//! What can be wrong with a file, and where.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use xc_integrate_core::basis::{MAX_FUNCTIONS, ShellError};
use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::MoleculeError;

/// The most characters of the input that a message quotes at a time.
const MAX_QUOTED_CHARACTERS: usize = 120;

/// A fault and its place, shown as `water.xyz:4: unknown element "Oo"` with the line below it.
#[derive(Debug)]
pub struct FileError {
    path: Option<PathBuf>,
    /// The line's number and its text.
    line: Option<(usize, String)>,
    fault: Box<Fault>,
}

impl FileError {
    /// The file, or the name of the bundled basis set; `None` for text that came from no file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.line.as_ref().map(|(number, _)| *number)
    }

    /// The cause.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }

    pub(crate) fn in_file(self, path: impl AsRef<Path>) -> Self {
        Self { path: Some(path.as_ref().to_owned()), ..self }
    }

    pub(crate) fn at_line(self, number: usize, text: &str) -> Self {
        Self { line: Some((number, excerpt(text))), ..self }
    }
}

impl From<Fault> for FileError {
    fn from(fault: Fault) -> Self {
        Self { path: None, line: None, fault: Box::new(fault) }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line()) {
            (Some(path), Some(number)) => write!(formatter, "{}:{number}: ", path.display())?,
            (Some(path), None) => write!(formatter, "{}: ", path.display())?,
            (None, Some(number)) => write!(formatter, "line {number}: ")?,
            (None, None) => {}
        }
        write!(formatter, "{}", self.fault)?;
        match &self.line {
            Some((number, text)) => write!(formatter, "\n{number:>5} | {text}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for FileError {}

/// Some input, made short and safe to print on a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let mut shown: String = characters.by_ref().take(MAX_QUOTED_CHARACTERS).collect();
    shown.extend(characters.next().map(|_| '…'));
    shown
}

/// The cause of a [`FileError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Fault {
    // Any file.
    #[error("cannot read the file: {0}")]
    Unreadable(io::Error),
    #[error("this is not a regular file")]
    NotRegularFile,
    #[error("the file is larger than the limit of {limit_mebibytes} MiB")]
    TooLarge { limit_mebibytes: u64 },
    #[error(
        "this is a binary file, not text; unpack it if it is compressed, and convert a checkpoint with its \
         program's tool (formchk, orca_2mkl)"
    )]
    Binary,
    #[error("this looks like {found}, which cannot be read here; give {wanted}")]
    OtherFormat { found: &'static str, wanted: &'static str },
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("the file ends before {0}; is it cut short?")]
    EndsBefore(&'static str),
    #[error("{0:?} is not a number{hint}", hint = comma_hint(.0))]
    NotANumber(String),
    #[error("{0:?} is not a finite number")]
    NotFinite(String),
    #[error("unknown element {0:?}")]
    UnknownElement(String),

    // XYZ files.
    #[error(transparent)]
    Molecule(MoleculeError),
    #[error("this line promises {promised} atoms, but {found} follow")]
    MissingAtoms { promised: usize, found: usize },
    #[error("line {count_line} promises {promised} atoms, but another follows")]
    ExtraAtom { promised: usize, count_line: usize },
    #[error("an atom needs three coordinates, but this line has {found}")]
    MissingCoordinates { found: usize },
    #[error("the second column holds nuclear charges; remove it, so that x, y and z follow the element")]
    NuclearChargeColumn,
    #[error("the structure is periodic, and only molecules are supported")]
    Periodic,
    #[error("frame {frame} differs from the first, and no frame was chosen")]
    FramesDiffer { frame: usize },
    #[error("there is no frame {wanted}: the file has {found}, counted from 1")]
    NoSuchFrame { wanted: usize, found: usize },

    // Basis sets.
    #[error("no bundled basis set or file has this name; {}", suggestion(similar))]
    UnknownBasis { similar: Vec<&'static str> },
    #[error("the file holds no basis functions")]
    NoShells,
    #[error("no basis functions for {0}")]
    MissingElement(Element),
    #[error("unknown shell type {0:?}; the types are S, P, D, F, G, H, I, SP and SPD")]
    UnknownShellType(String),
    #[error("in the {element} {label} shell, {cause}")]
    Shell { element: Element, label: String, cause: ShellError },
    #[error("the {element} {label} shell has no primitives")]
    EmptyShell { element: Element, label: String },
    #[error("the {element} {label} shell ends after {found} of its {promised} primitives")]
    MissingPrimitives { element: Element, label: String, promised: usize, found: usize },
    #[error("this line has {found} coefficient(s) after the exponent, where its shell has {expected}")]
    RaggedColumns { expected: usize, found: usize },
    #[error("{0} has this function twice")]
    RepeatedShell(Element),
    #[error("{element} has more than the limit of {limit} shells")]
    TooManyShells { element: Element, limit: usize },
    #[error("{0} is defined a second time, in another way")]
    ConflictingDefinitions(Element),
    #[error("the file asks for both Cartesian and spherical functions")]
    ConflictingHarmonics,
    #[error("a core potential of {element} cannot replace {electrons} electrons")]
    TooManyCoreElectrons { element: Element, electrons: usize },
    #[error("the core potential has more than the limit of {limit} terms")]
    TooManyTerms { limit: usize },
    #[error("this is not valid JSON: {0}")]
    NotJson(String),
    #[error("expected the key {0:?} in this object, as in the Basis Set Exchange's JSON")]
    MissingKey(&'static str),

    // Wavefunctions.
    #[error("the file has no {0:?}; is it cut short, or written without its basis or orbitals?")]
    Missing(&'static str),
    #[error("{0:?} is given a second time; give a file with one wavefunction")]
    Repeated(&'static str),
    #[error("there are {found} values here, where {expected} are needed")]
    WrongLength { expected: usize, found: usize },
    #[error("there is no atom {0:?} in this file")]
    NoSuchAtom(String),
    #[error("the basis has more than the limit of {MAX_FUNCTIONS} functions")]
    TooManyFunctions,
    #[error("this orbital has a coefficient for function {found}, but the basis has {functions}")]
    NoSuchFunction { found: usize, functions: usize },
    #[error("{0} are not supported")]
    Unsupported(&'static str),
    #[error("the orbitals end early; is the file cut short?")]
    OrbitalsCutShort,
    #[error("no orbital is occupied")]
    NoElectrons,
    #[error(
        "the orbitals hold {alpha} alpha electrons and no beta ones, against a nuclear charge of \
         {nuclear_charge}; are the beta orbitals missing?"
    )]
    NoBetaOrbitals { alpha: usize, nuclear_charge: f64 },
    #[error(
        "the orbitals are not orthonormal in any known convention (at best they are off by {least_error:.1e}); \
         the file may be damaged, or its program may have left out functions above g"
    )]
    NotOrthonormal { least_error: f64 },
    #[error("a density matrix of {functions} functions does not fit in memory")]
    OutOfMemory { functions: usize },

    // Arrays and output.
    #[error("this is not a NumPy .npy file, as numpy.save writes: {0}")]
    NotNpy(String),
    #[error("the array's type is {0}, but must be float64 or float32")]
    NotFloats(String),
    #[error("the header promises an array of shape {shape:?}, but {bytes} bytes of data follow")]
    WrongDataLength { shape: Vec<usize>, bytes: u64 },
    #[error(
        "the cube would have {} by {} by {} points, past the limit of {limit} in all and 9999 along an axis; \
         choose a wider spacing", counts[0], counts[1], counts[2]
    )]
    CubeTooLarge { counts: [usize; 3], limit: usize },
    #[error("cannot write the file: {0}")]
    Unwritable(io::Error),
    #[error("the output would overwrite another file of this job")]
    OutputIsInput,
}

fn comma_hint(field: &str) -> &'static str {
    if field.contains(',') { "; write decimal points, and spaces between numbers" } else { "" }
}

fn suggestion(similar: &[&str]) -> String {
    if similar.is_empty() {
        let names: Vec<_> = crate::BasisSet::bundled_names().collect();
        format!("the bundled sets are {}", names.join(", "))
    } else {
        format!("did you mean {}?", similar.join(" or "))
    }
}
