//! GAMESS-US's format: a `$DATA` group of named elements and their shells, and an `$ECP` group.

use xc_integrate_core::basis::Shell;
use xc_integrate_core::element::Element;

use super::contents::{Contents, append, define};
use super::core_potential::END_OF_POTENTIAL;
use super::element_names::named_element;
use super::shell_table::ShellTable;
use super::{CorePotential, orca};
use crate::error::{Fault, FileError, excerpt};
use crate::text::{Line, Lines};

pub fn opens_with(line: &Line) -> bool {
    line.starts_with("$data") || named_element(line.content).is_some()
}

pub fn parse(mut lines: Lines) -> Result<Contents, FileError> {
    let mut contents = Contents::default();
    while let Some(line) = lines.next() {
        if line.starts_with("$data") {
            skip_title(&mut lines);
            read_group(&mut lines, &mut contents, read_element)?;
        } else if line.starts_with("$ecp") {
            read_group(&mut lines, &mut contents, read_core_potential)?;
        } else if line.starts_with("newecp") {
            // The Basis Set Exchange's files for ORCA mix the two formats.
            orca::read_core_potential(&line, &mut lines, &mut contents)?;
        } else if !line.starts_with("stop") && !line.starts_with("$end") {
            read_element(&line, &mut lines, &mut contents)?;
        }
    }
    Ok(contents)
}

/// Reads entries up to `$END`, without which a file that was cut short would pass for a smaller basis.
fn read_group(
    lines: &mut Lines,
    contents: &mut Contents,
    read_entry: fn(&Line, &mut Lines, &mut Contents) -> Result<(), FileError>,
) -> Result<(), FileError> {
    loop {
        match lines.require("the $END that closes its last group")? {
            line if line.starts_with("$end") => return Ok(()),
            line => read_entry(&line, lines, contents)?,
        }
    }
}

/// In a whole input, the group opens with a title and a point group.
fn skip_title(lines: &mut Lines) {
    for _ in 0..2 {
        let precedes_shells = lines.clone().nth(1).is_some_and(|line| line.is_numeric() || is_heading(&line))
            && lines.clone().skip(1).take(2).any(|line| line.is_numeric());
        lines.next_if(|line| !precedes_shells && !line.starts_with("$end"));
    }
}

/// Reads the shells under `OXYGEN`, `O` or an atom's line, `O1 8.0 x y z`.
fn read_element(start: &Line, lines: &mut Lines, contents: &mut Contents) -> Result<(), FileError> {
    let element = match (start.exact_fields(), start.exact_fields()) {
        (Some([name]), _) => {
            named_element(name).ok_or_else(|| start.error(Fault::UnknownElement(excerpt(name))))?
        }
        (_, Some([_, charge, _, _, _])) => Element::from_atomic_number(start.number(charge)?.abs() as usize)
            .ok_or_else(|| start.error(Fault::UnknownElement(excerpt(charge))))?,
        _ => {
            return Err(start
                .error(Fault::Expected("an element's name, or a shell type and a count such as \"S 3\"")));
        }
    };
    let mut shells = Vec::new();
    read_shells(start, element, lines, &mut shells)?;
    define(&mut contents.shells, element, shells, start)
}

/// Whether the line is like `S 3`.
fn is_heading(line: &Line) -> bool {
    line.exact_fields().is_some_and(|[_, count]| !line.is_numeric() && count.parse::<usize>().is_ok())
}

/// Appends the one or more shells under `start`: each a type, a count, and numbered rows.
pub fn read_shells(
    start: &Line,
    element: Element,
    lines: &mut Lines,
    shells: &mut Vec<Shell>,
) -> Result<(), FileError> {
    if !lines.peek().is_some_and(|line| is_heading(&line)) {
        let fault = Fault::Expected("a shell type and a count, such as \"S 3\", under each element");
        return Err(lines.peek().unwrap_or(*start).error(fault));
    }
    while let Some(heading) = lines.next_if(is_heading) {
        let [label, count] = heading.exact_fields().unwrap_or_default();
        let table = ShellTable::read(heading, element, label, lines);
        table.expect_rows(heading.count(count, "a count")?)?;
        append(shells, table.without_running_numbers()?.shells(1.0, false)?, element, &heading)?;
    }
    Ok(())
}

/// Reads `I-ECP GEN 28 3`, then the local part and the s, p, ... channels, each a count and that many terms.
fn read_core_potential(start: &Line, lines: &mut Lines, contents: &mut Contents) -> Result<(), FileError> {
    const HEADING: &str = "an ECP heading, such as \"I-ECP GEN 28 3\"";
    // A name alone repeats an earlier potential.
    if start.fields().nth(1).is_none_or(|kind| kind.eq_ignore_ascii_case("none")) {
        return Ok(());
    }
    let fields = start.exact_fields().filter(|[_, kind, _, _]| kind.eq_ignore_ascii_case("gen"));
    let [name, _, electrons, channels] = fields.ok_or_else(|| start.error(Fault::Expected(HEADING)))?;
    let element = start.element(name.split('-').next().unwrap_or_default())?;
    let mut potential = CorePotential::new(element, electrons, start)?;
    for channel in std::iter::once(None).chain((0..start.count(channels, HEADING)?).map(Some)) {
        let title = lines.require(END_OF_POTENTIAL)?;
        potential.add_lines(
            channel,
            title.count(title.first_field(), "the number of ECP terms")?,
            lines,
            [1, 2, 0],
        )?;
    }
    define(&mut contents.core_potentials, element, potential, start)
}
