//! ORCA's format: `NewGTO`, `AddGTO` and `NewECP` entries, bare or in the `%basis` block of an input.

use xc_integrate_core::element::Element;

use super::CorePotential;
use super::contents::{Contents, define};
use super::core_potential::END_OF_POTENTIAL;
use super::gamess::read_shells;
use super::shell_table::angular_momentum;
use crate::error::{Fault, FileError, excerpt};
use crate::text::{Line, Lines};
use crate::xyz::atom::labelled_element;

const BLOCK: &str = "%basis";

pub fn opens_block(line: &Line) -> bool {
    line.starts_with(BLOCK) || line.starts_with("newgto")
}

pub fn parse(mut lines: Lines) -> Result<Contents, FileError> {
    let mut contents = Contents::default();
    let mut opening = None;
    while let Some(mut line) = lines.next() {
        if line.starts_with(BLOCK) {
            opening = Some(line);
            line.content = line.content[BLOCK.len()..].trim_start();
        }
        match line.first_field().to_lowercase().as_str() {
            "newgto" | "addgto" => read_element(&line, &mut lines, &mut contents)?,
            "newecp" => read_core_potential(&line, &mut lines, &mut contents)?,
            "end" | "end;" => opening = None,
            fitting if fitting.starts_with("newaux") || fitting.starts_with("addaux") => {
                if !line.fields().last().is_some_and(is_end) {
                    lines.find(|line| is_end(line.content));
                }
            }
            word if opening.is_none() || word.is_empty() || word.starts_with("aux") => {}
            _ => {
                return Err(
                    line.error(Fault::Expected("NewGTO, AddGTO or NewECP, with its numbers written out"))
                );
            }
        }
    }
    match opening {
        Some(line) => {
            Err(line.error(Fault::Expected("an \"end\" to close this block; is the file cut short?")))
        }
        None => Ok(contents),
    }
}

fn is_end(word: &str) -> bool {
    word.trim_end_matches(';').eq_ignore_ascii_case("end")
}

/// The element of `NewGTO O` or `NewGTO 8`.
fn element_of(start: &Line) -> Result<Element, FileError> {
    let [_, label] = start.exact_fields().ok_or_else(|| {
        start.error(Fault::Expected("an element alone after the keyword; sets cannot be named here"))
    })?;
    labelled_element(label).ok_or_else(|| start.error(Fault::UnknownElement(excerpt(label))))
}

fn read_element(start: &Line, lines: &mut Lines, contents: &mut Contents) -> Result<(), FileError> {
    let element = element_of(start)?;
    let mut shells = Vec::new();
    if start.starts_with("addgto") {
        let missing = || start.error(Fault::Expected("a NewGTO of this element before its AddGTO"));
        shells = contents.shells.remove(&element).ok_or_else(missing)?;
    }
    read_shells(start, element, lines, &mut shells)?;
    match lines.require("the \"end\" that closes its last element")? {
        line if is_end(line.content) => define(&mut contents.shells, element, shells, start),
        line => Err(line.error(Fault::Expected("a shell type and a count, such as \"S 3\", or \"end\""))),
    }
}

/// Reads `N_core 28`, `lmax f`, and channels such as `s 3` with their terms. That of lmax is the local part.
pub fn read_core_potential(
    start: &Line,
    lines: &mut Lines,
    contents: &mut Contents,
) -> Result<(), FileError> {
    let element = element_of(start)?;
    let mut setting = |keyword, expected| {
        let line = lines.require(END_OF_POTENTIAL)?;
        let fields = line.exact_fields().filter(|_| line.starts_with(keyword));
        fields.map(|[_, value]| (line, value)).ok_or_else(|| line.error(Fault::Expected(expected)))
    };
    let (line, electrons) = setting("n_core", "the core electrons, such as \"N_core 28\"")?;
    let mut potential = CorePotential::new(element, electrons, &line)?;
    let (line, local) = setting("lmax", "the local channel, such as \"lmax f\"")?;
    let local = angular_momentum(local).ok_or_else(|| line.error(Fault::UnknownShellType(excerpt(local))))?;
    loop {
        let heading = lines.require(END_OF_POTENTIAL)?;
        if is_end(heading.content) {
            return define(&mut contents.core_potentials, element, potential, start);
        }
        let (momentum, count) = heading
            .exact_fields()
            .and_then(|[label, count]| Some((angular_momentum(label)?, count.parse().ok()?)))
            .ok_or_else(|| heading.error(Fault::Expected("an ECP channel, such as \"s 3\", or \"end\"")))?;
        potential.add_lines((momentum != local).then_some(momentum), count, lines, [3, 1, 2])?;
    }
}
