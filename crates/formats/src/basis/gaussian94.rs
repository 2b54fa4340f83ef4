//! Gaussian94's format: a block for each element, closed by `****`, and then any core potentials.

use xc_integrate_core::basis::Shell;
use xc_integrate_core::element::Element;

use super::CorePotential;
use super::contents::{Contents, append, define, harmonics_named};
use super::core_potential::END_OF_POTENTIAL;
use super::shell_table::{ShellTable, angular_momenta};
use crate::error::{Fault, FileError};
use crate::text::{Line, Lines};

const SEPARATOR: &str = "****";

pub fn opens_with(line: &Line) -> bool {
    line.starts_with(SEPARATOR) || harmonics_named(line.content).is_some() || symbols(line).is_some()
}

pub fn parse(mut lines: Lines) -> Result<Contents, FileError> {
    let mut contents = Contents::default();
    while let Some(start) = lines.next() {
        // Psi4 opens its files with `cartesian` or `spherical`.
        if start.starts_with(SEPARATOR) || harmonics_named(start.content).is_some() {
            contents.note_harmonics(start.content, &start)?;
            continue;
        }
        let symbols = symbols(&start)
            .ok_or_else(|| start.error(Fault::Expected("an element and 0, such as \"O 0\"")))?;
        // A leading minus tells Gaussian that the molecule need not have the element.
        let mut elements = symbols
            .split_whitespace()
            .map(|symbol| start.element(symbol.trim_start_matches('-')))
            .collect::<Result<Vec<_>, _>>()?;
        elements.sort();
        elements.dedup();
        let body = lines.clone();
        for element in elements {
            lines = body.clone();
            if let Some(heading) = lines.next_if(heads_core_potential) {
                let potential = read_core_potential(&mut lines, &heading, element)?;
                define(&mut contents.core_potentials, element, potential, &start)?;
            } else {
                define(&mut contents.shells, element, read_shells(&mut lines, element)?, &start)?;
            }
        }
    }
    Ok(contents)
}

/// The part of a line such as `C H 0` before its closing zero.
fn symbols<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.content.strip_suffix('0').filter(|symbols| symbols.ends_with(char::is_whitespace))
}

/// Reads shells up to the separator, without which a file that was cut short would pass for a smaller basis.
fn read_shells(lines: &mut Lines, element: Element) -> Result<Vec<Shell>, FileError> {
    let mut shells = Vec::new();
    loop {
        let heading = lines.require("the **** that closes its last element")?;
        if heading.starts_with(SEPARATOR) && !shells.is_empty() {
            return Ok(shells);
        }
        let (label, primitives, scale) = shell_heading(&heading).ok_or_else(|| {
            heading.error(Fault::Expected("a shell type, a count and a scale, such as \"S 3 1.00\", or ****"))
        })?;
        let table = ShellTable::read(heading, element, label, lines);
        table.expect_rows(primitives)?;
        // The scale is that of a Slater exponent, so Gaussian exponents take its square.
        append(&mut shells, table.shells(scale * scale, false)?, element, &heading)?;
    }
}

/// The type, primitive count and scale of `SP 3 1.00`. Gaussian's own output has a fourth field, of no use.
fn shell_heading<'a>(heading: &Line<'a>) -> Option<(&'a str, usize, f64)> {
    let mut fields = heading.fields();
    let (label, primitives) = (fields.next()?, fields.next()?.parse().ok()?);
    Some((label, primitives, heading.number(fields.next()?).ok().filter(|&scale| scale > 0.0)?))
}

/// Whether the line is like `I-ECP 3 28`: a name, the local part's angular momentum, and the core electrons.
fn heads_core_potential(line: &Line) -> bool {
    line.exact_fields().is_some_and(|[name, _, electrons]| {
        angular_momenta(name).is_none() && electrons.parse::<usize>().is_ok()
    })
}

/// Reads the local part and then the s, p, ... channels, each a title, a count and that many terms.
fn read_core_potential(
    lines: &mut Lines,
    heading: &Line,
    element: Element,
) -> Result<CorePotential, FileError> {
    let [_, channels, electrons] = heading.exact_fields().unwrap_or_default();
    let channels = heading.count(channels, "an ECP heading, such as \"I-ECP 3 28\"")?;
    let mut potential = CorePotential::new(element, electrons, heading)?;
    for channel in std::iter::once(None).chain((0..channels).map(Some)) {
        // The title is free text, so it may have been blank or a comment.
        lines.next_if(|title| title.content.parse::<usize>().is_err());
        let count = lines.require(END_OF_POTENTIAL)?;
        potential.add_lines(
            channel,
            count.count(count.content, "the number of ECP terms")?,
            lines,
            [0, 1, 2],
        )?;
    }
    Ok(potential)
}
