//! The `[GTO]` section, and the flags that make its shells spherical.

use xc_integrate_core::basis::Harmonics::{self, Cartesian, Spherical};

use super::Section;
use super::atoms::Atoms;
use crate::basis::shell_table::ShellTable;
use crate::error::{Fault, FileError};
use crate::text::Line;
use crate::wavefunction::shells::{ListedShell, ShellList};

/// What the flags say of d, of f, and of g and higher shells.
#[derive(Clone, Copy, Default)]
pub struct Forms([Option<Harmonics>; 3]);

impl Forms {
    /// Takes note of a section's name in lower case, if it is a flag.
    pub fn note(&mut self, name: &str) {
        let flags: &[_] = match name {
            "5d" => &[(0, Spherical)],
            "6d" => &[(0, Cartesian)],
            "7f" => &[(1, Spherical)],
            "10f" => &[(1, Cartesian)],
            "9g" => &[(2, Spherical)],
            "15g" => &[(2, Cartesian)],
            "5d7f" => &[(0, Spherical), (1, Spherical)],
            "5d10f" => &[(0, Spherical), (1, Cartesian)],
            _ => &[],
        };
        flags.iter().for_each(|&(place, form)| self.0[place] = Some(form));
    }

    /// Gives the shells the stated forms. Programs forget flags, so if the orbitals' length fits only a basis
    /// of one form throughout, that is taken, and left to the test of orthonormality.
    pub fn apply(self, list: &mut ShellList, orbital_length: usize) {
        let [d, f, g] = self.0;
        // [5D] alone makes f spherical too.
        let stated = [d, f.or(d), g].map(|form| form.unwrap_or(Cartesian));
        for forms in [stated, [Spherical; 3], [Cartesian; 3], stated] {
            for listed in &mut list.shells {
                let form = forms[listed.shell.angular_momentum().clamp(2, 4) - 2];
                listed.shell = listed.shell.clone().with_harmonics(form);
            }
            if list.function_count() == orbital_length {
                break;
            }
        }
    }
}

pub fn read(mut section: Section, atoms: &Atoms) -> Result<ShellList, FileError> {
    let mut list = ShellList::new(atoms.charges.len());
    let mut current = None;
    while let Some(heading) = section.next() {
        if names_atom(&heading) {
            current = Some(atoms.index(&heading, heading.first_field())?);
            continue;
        }
        let atom =
            current.ok_or_else(|| heading.error(Fault::Expected("an atom's number, such as \"1 0\"")))?;
        let element = atoms.molecule.atoms()[atom].element;
        let count = heading.fields().nth(1).filter(|_| !heading.is_numeric()).unwrap_or_default();
        let count = heading.count(count, "a shell type and a count, such as \"s 3 1.00\"")?;
        // A primitive such as "17 0" looks like an atom's number, so only the count tells where the rows end.
        let mut left = 0..count;
        let next_row = || left.next().and_then(|_| section.lines.next_if(Line::is_numeric));
        let table = ShellTable::read_while(heading, element, heading.first_field(), next_row);
        table.expect_rows(count)?;
        for (momentum, written) in table.contractions(1.0, false)? {
            let shell = ListedShell { atom, shell: table.shell(momentum, &written)?, written };
            list.push(element, shell).map_err(|fault| heading.error(fault))?;
        }
    }
    if list.shells.is_empty() {
        return Err(section.heading.error(Fault::NoShells));
    }
    Ok(list)
}

/// Whether the line is like `1 0` or `1`.
fn names_atom(line: &Line) -> bool {
    line.first_field().parse::<usize>().is_ok() && line.fields().skip(1).all(|field| field == "0")
}
