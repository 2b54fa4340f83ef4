//! NWChem's format: `BASIS` and `ECP` blocks in which every heading names its element.

use std::collections::BTreeMap;

use xc_integrate_core::basis::Shell;
use xc_integrate_core::element::Element;

use super::CorePotential;
use super::contents::{Contents, append, define};
use super::shell_table::{ShellTable, angular_momenta, angular_momentum};
use crate::error::{Fault, FileError};
use crate::text::{Line, Lines};

/// The keywords that open a block: shells, core potentials and spin-orbit potentials.
const BLOCKS: [&str; 3] = ["basis", "ecp", "so"];

/// The names under which NWChem looks for fitting sets.
const FITTING_SETS: [&str; 3] = ["cd basis", "xc basis", "ri-mp2 basis"];

pub fn opens_with(line: &Line) -> bool {
    opens_block(line) || line.exact_fields().is_some_and(|[_, label]| angular_momenta(label).is_some())
}

pub fn parse(mut lines: Lines) -> Result<Contents, FileError> {
    let mut contents = Contents::default();
    while lines.peek().is_some() {
        let Some(opening) = lines.next_if(opens_block) else {
            // Bare shells, as PySCF takes them.
            read_shells(&mut lines, &mut contents)?;
            lines.next_if(|line| line.starts_with("end"));
            continue;
        };
        let (name, options) = name_and_options(&opening);
        if opening.starts_with("ecp") {
            read_core_potentials(&mut lines, &mut contents)?;
        } else if opening.starts_with("so") || FITTING_SETS.iter().any(|set| set.eq_ignore_ascii_case(name)) {
            while next_in_block(&mut lines).is_some() {}
        } else {
            options.split_whitespace().try_for_each(|word| contents.note_harmonics(word, &opening))?;
            read_shells(&mut lines, &mut contents)?;
        }
        // Without its END, a file that was cut short would pass for a smaller basis.
        if lines.next_if(|line| line.starts_with("end")).is_none() {
            return Err(opening.error(Fault::Expected("an END to close this block; is the file cut short?")));
        }
    }
    Ok(contents)
}

fn opens_block(line: &Line) -> bool {
    BLOCKS.iter().any(|keyword| line.starts_with(keyword))
}

fn next_in_block<'a>(lines: &mut Lines<'a>) -> Option<Line<'a>> {
    lines.next_if(|line| !opens_block(line) && !line.starts_with("end"))
}

/// Splits `BASIS "ao basis" SPHERICAL PRINT` into the quoted name and the words after it.
fn name_and_options<'a>(opening: &Line<'a>) -> (&'a str, &'a str) {
    let quoted = opening.content.split_once('"').and_then(|(_, rest)| rest.split_once('"'));
    quoted.unwrap_or(("", opening.content))
}

/// Reads a block's shells. An element may come back for polarisation or diffuse functions, but if it comes
/// back with a contracted s shell, that starts a second definition.
fn read_shells(lines: &mut Lines, contents: &mut Contents) -> Result<(), FileError> {
    let mut definitions: BTreeMap<Element, (Line, Vec<Shell>)> = BTreeMap::new();
    let mut previous = None;
    while let Some(heading) = next_in_block(lines) {
        let Some([symbol, label]) = heading.exact_fields().filter(|_| !heading.is_numeric()) else {
            return Err(heading.error(Fault::Expected("an element and a shell type, such as \"O S\"")));
        };
        let element = heading.element(symbol)?;
        let more = ShellTable::read(heading, element, label, lines).shells(1.0, true)?;
        let is_core = |shell: &Shell| shell.angular_momentum() == 0 && shell.primitives().len() > 1;
        if previous.replace(element) != Some(element)
            && more.iter().any(is_core)
            && let Some((start, shells)) = definitions.remove(&element)
        {
            define(&mut contents.shells, element, shells, &start)?;
        }
        let (_, shells) = definitions.entry(element).or_insert((heading, Vec::new()));
        append(shells, more, element, &heading)?;
    }
    definitions
        .into_iter()
        .try_for_each(|(element, (start, shells))| define(&mut contents.shells, element, shells, &start))
}

/// Reads potentials: `I nelec 28`, then the terms under `I ul`, `I S`, `I P` and so on.
fn read_core_potentials(lines: &mut Lines, contents: &mut Contents) -> Result<(), FileError> {
    while let Some(start) = next_in_block(lines) {
        let fields = start.exact_fields().filter(|[_, keyword, _]| keyword.eq_ignore_ascii_case("nelec"));
        let [symbol, _, electrons] = fields
            .ok_or_else(|| start.error(Fault::Expected("the start of an ECP, such as \"I nelec 28\"")))?;
        let element = start.element(symbol)?;
        let mut potential = CorePotential::new(element, electrons, &start)?;
        while let Some(channel) = lines.peek().and_then(|heading| channel_of(&heading, symbol)) {
            lines.next();
            while let Some(term) = lines.next_if(Line::is_numeric) {
                potential.add_line(channel, &term, [0, 1, 2])?;
            }
        }
        define(&mut contents.core_potentials, element, potential, &start)?;
    }
    Ok(())
}

/// If the line heads a channel of this element: its angular momentum, or `None` for the local part.
fn channel_of(heading: &Line, symbol: &str) -> Option<Option<usize>> {
    let [_, label] = heading.exact_fields().filter(|_| heading.starts_with(symbol))?;
    if label.eq_ignore_ascii_case("ul") { Some(None) } else { angular_momentum(label).map(Some) }
}
