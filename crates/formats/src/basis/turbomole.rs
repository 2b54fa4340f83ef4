//! Turbomole's format: `$basis` and `$ecp` groups, in which stars set off each element's name and its data.

use xc_integrate_core::element::Element;

use super::CorePotential;
use super::contents::{Contents, append, define};
use super::shell_table::{ShellTable, angular_momentum};
use crate::error::{Fault, FileError};
use crate::text::{Line, Lines};

const STAR: &str = "*";

pub fn opens_group(line: &Line) -> bool {
    line.content.eq_ignore_ascii_case("$basis")
}

pub fn parse(mut lines: Lines) -> Result<Contents, FileError> {
    let mut contents = Contents::default();
    loop {
        // Other groups, such as fitting sets, are passed over.
        let group = lines.require("the $end that closes it")?;
        if group.starts_with("$end") && !lines.clone().any(|line| line.starts_with("$end")) {
            return Ok(contents);
        }
        let read_entry = match group.content.to_lowercase().as_str() {
            "$basis" => read_element,
            "$ecp" => read_core_potential,
            _ => continue,
        };
        while let Some((name, element)) = next_name(&mut lines)? {
            read_entry(&name, element, &mut lines, &mut contents)?;
        }
    }
}

fn is_data(line: &Line) -> bool {
    line.content != STAR && !line.has_prefix("$")
}

/// The line `o def2-SVP` that opens the group's next entry. More names of the same data may follow it.
fn next_name<'a>(lines: &mut Lines<'a>) -> Result<Option<(Line<'a>, Element)>, FileError> {
    while lines.next_if(|line| line.content == STAR).is_some() {}
    let Some(name) = lines.next_if(is_data) else { return Ok(None) };
    let element = name.element(name.first_field())?;
    while lines.next_if(|line| line.starts_with(element.symbol())).is_some() {}
    match lines.next_if(|line| line.content == STAR) {
        Some(_) => Ok(Some((name, element))),
        None => Err(name.error(Fault::Expected("a line with a * under this name"))),
    }
}

/// The count and type of a line such as `3 s`.
fn shell_heading<'a>(line: &Line<'a>) -> Option<(usize, &'a str)> {
    let [count, label] = line.exact_fields()?;
    Some((count.parse().ok().filter(|_| label.chars().all(char::is_alphabetic))?, label))
}

fn read_element(
    name: &Line,
    element: Element,
    lines: &mut Lines,
    contents: &mut Contents,
) -> Result<(), FileError> {
    const HEADING: Fault = Fault::Expected("a count and a shell type, such as \"3 s\"");
    let mut shells = Vec::new();
    while let Some(heading) = lines.next_if(is_data) {
        let (count, label) = shell_heading(&heading).ok_or_else(|| heading.error(HEADING))?;
        let next_row = || lines.next_if(|line| line.is_numeric() && shell_heading(line).is_none());
        let table = ShellTable::read_while(heading, element, label, next_row);
        table.expect_rows(count)?;
        append(&mut shells, table.shells(1.0, false)?, element, &heading)?;
    }
    if shells.is_empty() {
        return Err(name.error(Fault::MissingElement(element)));
    }
    define(&mut contents.shells, element, shells, name)
}

/// Reads `ncore = 28 lmax = 3`, then the terms under `f` for the local part, `s-f`, `p-f` and so on.
fn read_core_potential(
    name: &Line,
    element: Element,
    lines: &mut Lines,
    contents: &mut Contents,
) -> Result<(), FileError> {
    let sizes = lines.next_if(|line| line.has_prefix("ncore"));
    let sizes = sizes
        .ok_or_else(|| name.error(Fault::Expected("\"ncore = 28 lmax = 3\" or the like under this name")))?;
    let electrons = sizes.content.split_once('=').and_then(|(_, rest)| rest.split_whitespace().next());
    let mut potential = CorePotential::new(element, electrons.unwrap_or_default(), &sizes)?;
    while let Some(heading) = lines.next_if(is_data) {
        let (label, is_local) =
            heading.content.split_once('-').map_or((heading.content, true), |(own, _)| (own, false));
        let momentum = angular_momentum(label.trim())
            .ok_or_else(|| heading.error(Fault::Expected("an ECP channel, such as \"f\" or \"s-f\"")))?;
        while let Some(term) = lines.next_if(Line::is_numeric) {
            potential.add_line((!is_local).then_some(momentum), &term, [1, 2, 0])?;
        }
    }
    define(&mut contents.core_potentials, element, potential, name)
}
