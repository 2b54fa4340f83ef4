//! A file that holds a molecule, whichever of the formats it is in.

use std::path::Path;

use xc_integrate_core::molecule::Molecule;

use crate::error::{Fault, FileError};
use crate::text::{Lines, parse_file};
use crate::wavefunction::{Wavefunction, fchk, molden};
use crate::xyz::{Frames, LengthUnit, parse_frames};

/// The largest trajectory or wavefunction. A Molden file of 10,000 functions takes about 2.5 GiB.
pub(crate) const MAX_MEBIBYTES: u64 = 8192;

/// What [`read_structure`] found.
#[derive(Debug)]
pub enum Structure {
    /// The chosen frames of an XYZ file: one or more.
    Geometries(Vec<Molecule>),
    /// A Molden or fchk file.
    Wavefunction(Box<Wavefunction>),
}

/// Reads an XYZ, Molden or fchk file, told apart by their content. The last two state their own unit.
pub fn read_structure(
    path: impl AsRef<Path>,
    unit: LengthUnit,
    frames: Frames,
) -> Result<Structure, FileError> {
    parse_file(path.as_ref(), MAX_MEBIBYTES, |text| {
        let lines = Lines::new(text);
        let wavefunction = if molden::recognises(lines.clone()) {
            molden::parse(lines)?
        } else if fchk::recognises(lines.clone()) {
            fchk::parse(lines)?
        } else {
            return parse_frames(text, unit, frames).map(Structure::Geometries);
        };
        match frames {
            Frames::Number(wanted) if wanted.get() > 1 => {
                Err(Fault::NoSuchFrame { wanted: wanted.get(), found: 1 }.into())
            }
            _ => Ok(Structure::Wavefunction(Box::new(wavefunction))),
        }
    })
}
