//! The Molden format: sections in square brackets, of which `[Atoms]`, `[GTO]` and `[MO]` are needed.
//!
//! Schaftenaar and Noordik, J. Comput.-Aided Mol. Des. 14, 123 (2000).

mod atoms;
mod gto;
mod mo;
mod occupations;

use xc_integrate_core::basis::Convention;

use super::{Wavefunction, dialect};
use crate::error::{Fault, FileError};
use crate::text::{Line, Lines};

/// Some programs write a few lines before the header.
const LINES_SEARCHED: usize = 20;

pub fn recognises(lines: Lines) -> bool {
    let is_marker = |line: Line| line.has_prefix("[molden format]") || line.has_prefix("[atoms]");
    lines.take(LINES_SEARCHED).any(is_marker)
}

/// A section's heading, and a cursor on what follows it.
#[derive(Clone)]
struct Section<'a> {
    heading: Line<'a>,
    lines: Lines<'a>,
}

impl<'a> Iterator for Section<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        self.lines.next_if(|line| !is_heading(line))
    }
}

fn is_heading(line: &Line) -> bool {
    line.content.starts_with('[')
}

/// What one pass over the file finds. Sections may come in any order, so the small ones are read after it.
#[derive(Default)]
struct Sections<'a> {
    atoms: Option<Section<'a>>,
    shells: Option<Section<'a>>,
    cores: Vec<Section<'a>>,
    forms: gto::Forms,
    orbitals: Vec<mo::ListedOrbital<'a>>,
    headers: usize,
}

impl<'a> Sections<'a> {
    fn read(mut lines: Lines<'a>) -> Result<Self, FileError> {
        let mut found = Self::default();
        while let Some(heading) = lines.find(is_heading) {
            let mut section = Section { heading, lines: lines.clone() };
            let once = |slot: &mut Option<_>, name, section| match slot.replace(section) {
                Some(_) => Err(heading.error(Fault::Repeated(name))),
                None => Ok(()),
            };
            let name = heading.content[1..].split(']').next().unwrap_or_default().trim().to_lowercase();
            match name.as_str() {
                "molden format" => found.headers += 1,
                "atoms" => once(&mut found.atoms, "[Atoms]", section)?,
                "gto" => once(&mut found.shells, "[GTO]", section)?,
                "core" | "pseudo" | "nval" => found.cores.push(section),
                "sto" => return Err(heading.error(Fault::Unsupported("Slater functions"))),
                "cell" => return Err(heading.error(Fault::Periodic)),
                "mo" => {
                    mo::read(&mut section, &mut found.orbitals)?;
                    lines = section.lines;
                }
                _ => found.forms.note(&name),
            }
        }
        Ok(found)
    }
}

pub fn parse(lines: Lines) -> Result<Wavefunction, FileError> {
    let sections = Sections::read(lines)?;
    let mut atoms = atoms::read(sections.atoms.ok_or(Fault::Missing("[Atoms]"))?)?;
    sections.cores.into_iter().try_for_each(|section| atoms.read_cores(section))?;
    let mut shells = gto::read(sections.shells.ok_or(Fault::Missing("[GTO]"))?, &atoms)?;
    let listed = sections.orbitals;
    let longest = listed.iter().max_by_key(|own| own.last_function()).ok_or(Fault::Missing("[MO]"))?;
    sections.forms.apply(&mut shells, longest.last_function());
    let (found, functions) = (longest.last_function(), shells.function_count());
    if found > functions {
        return Err(longest.start.error(Fault::NoSuchFunction { found, functions }));
    }
    mo::check_whole(&listed, functions)?;
    // CFOUR writes the header twice.
    let mut filled = occupations::assign(listed, atoms.charges.iter().sum(), sections.headers > 1)?;
    let reading = dialect::identify(&atoms.molecule, &shells, Convention::Molden, &filled.orbitals)?;
    filled.orbitals.retain(|orbital| orbital.occupations != [0.0; 2]);
    Ok(Wavefunction {
        molecule: atoms.molecule,
        basis: reading.basis,
        nuclear_charges: atoms.charges,
        map: reading.map,
        orbitals: filled.orbitals,
        stored: [None, None],
        is_restricted: filled.is_restricted,
        convention: reading.description,
        source: filled.source,
    })
}
