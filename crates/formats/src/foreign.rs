//! Names the formats that are known but not read, so that a refusal can say what the file is.

use crate::error::{Fault, FileError};
use crate::text::Lines;

/// How a line starts, in lower case, and the format that it gives away.
const MARKERS: [(&str, &str); 15] = [
    ("[molden format]", "a Molden file"),
    ("number of atoms    ", "a Gaussian formatted checkpoint file"),
    ("wfntype=", "a Multiwfn file"),
    ("gaussian      ", "an AIM wfn file"),
    ("<title>", "an AIM wfx file"),
    ("$coord", "a Turbomole coordinate file"),
    ("basis={", "a Molpro input"),
    ("%chk", "a Gaussian input"),
    ("* xyz", "an ORCA input"),
    ("*xyz", "an ORCA input"),
    ("$molecule", "a Q-Chem input"),
    ("hetatm", "a PDB file"),
    ("atom  ", "a PDB file"),
    ("@<tripos>", "a Mol2 file"),
    ("_cell_length", "a CIF file"),
];

/// Markers stand near the top of a file.
const LINES_SEARCHED: usize = 20;

/// Replaces the error of a failed reading with a plainer one, if the text is in another format.
pub fn explain(error: FileError, text: &str, wanted: &'static str) -> FileError {
    let recognised = Lines::new(text).take(LINES_SEARCHED).find_map(|line| {
        let &(_, found) = MARKERS.iter().find(|(marker, _)| line.has_prefix(marker))?;
        Some(line.error(Fault::OtherFormat { found, wanted }))
    });
    recognised.unwrap_or(error)
}
