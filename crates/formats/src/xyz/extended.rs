//! The `key=value` pairs that extended XYZ puts in the comment line.

use super::atom::Columns;
use crate::error::{Fault, FileError};
use crate::text::Line;

/// The columns that a comment line announces. A periodic structure is refused.
pub fn columns(comment: &Line) -> Result<Columns, FileError> {
    let text = comment.text.to_lowercase();
    // A lattice means periodic unless `pbc` says otherwise.
    let is_periodic = match value_of("pbc", &text) {
        Some(flags) => flags.contains(['t', '1']),
        None => value_of("lattice", &text).is_some(),
    };
    if is_periodic {
        return Err(comment.error(Fault::Periodic));
    }
    match value_of("properties", &text).filter(|properties| properties.contains(':')) {
        Some(properties) => listed_columns(properties)
            .ok_or_else(|| comment.error(Fault::Expected("species and pos among the Properties"))),
        None => Ok(Columns::PLAIN),
    }
}

/// Reads `name:type:width` triples, such as `species:s:1:pos:r:3`.
fn listed_columns(properties: &str) -> Option<Columns> {
    let column_of = |wanted: &str| {
        let mut parts = properties.split(':');
        let mut column = 0;
        while parts.next()? != wanted {
            column += usize::from(parts.nth(1)?.parse::<u16>().ok()?);
        }
        Some(column)
    };
    Some(Columns { element: column_of("species").or_else(|| column_of("z"))?, position: column_of("pos")? })
}

/// The value of a key, without its quotes or brackets.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let value = text.match_indices(key).find_map(|(start, _)| {
        let starts_a_word = text[..start].chars().next_back().is_none_or(char::is_whitespace);
        text[start + key.len()..].trim_start().strip_prefix('=').filter(|_| starts_a_word)
    })?;
    match value.trim_start().strip_prefix(['"', '\'', '[', '{']) {
        Some(quoted) => quoted.split(['"', '\'', ']', '}']).next(),
        None => value.split_whitespace().next(),
    }
}
