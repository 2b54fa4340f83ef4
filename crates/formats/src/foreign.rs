//! Names the formats that are known but not read, so that a refusal can say what the file is.

use crate::error::{Fault, FileError};
use crate::text::Lines;

/// How a line starts, in lower case, and the format that it gives away.
const MARKERS: [(&str, &str); 12] = [
    ("[molden format]", "a Molden file"),
    ("[atoms]", "a Molden file"),
    ("number of atoms    ", "a Gaussian formatted checkpoint file"),
    ("$basis", "a Turbomole basis file"),
    ("$coord", "a Turbomole coordinate file"),
    ("$data", "a GAMESS-US or ORCA file"),
    ("%basis", "an ORCA input"),
    ("newgto", "an ORCA input"),
    ("basis={", "a Molpro input"),
    ("\"molssi_bse_schema\"", "Basis Set Exchange JSON"),
    ("{\"molssi_bse_schema\"", "Basis Set Exchange JSON"),
    ("\u{fffd}numpy", "a NumPy array"),
];

/// Markers stand near the top of a file.
const LINES_SEARCHED: usize = 20;

/// Replaces the error of a failed reading with a plainer one, if the text is in another format.
pub fn explain(error: FileError, text: &str, wanted: &'static str) -> FileError {
    let recognised = Lines::new(text).take(LINES_SEARCHED).find_map(|line| {
        let content = line.content.to_lowercase();
        let &(_, found) = MARKERS.iter().find(|(marker, _)| content.starts_with(marker))?;
        Some(line.error(Fault::OtherFormat { found, wanted }))
    });
    recognised.unwrap_or(error)
}
