//! The `[Atoms]` section, and those that say which atoms have core potentials.

use std::collections::HashMap;

use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::{ANGSTROM_PER_BOHR, Atom, MAX_ATOMS, Molecule};

use super::Section;
use crate::error::{Fault, FileError, excerpt};
use crate::text::Line;
use crate::xyz::atom::{Columns, labelled_element, without_ghost_mark};
use crate::xyz::{check_count, molecule_on_lines};

pub struct Atoms {
    pub molecule: Molecule,
    pub charges: Vec<f64>,
    /// Each atom's index, by the number that the file gives it.
    indices: HashMap<usize, usize>,
}

pub fn read(mut section: Section) -> Result<Atoms, FileError> {
    let heading = section.heading;
    let unit = heading.content.split_once(']').unwrap_or_default().1.replace(['(', ')', '.', ' ', '\t'], "");
    let bohr_in_unit = match unit.to_lowercase().as_str() {
        "au" | "bohr" => 1.0,
        unit if unit.starts_with("ang") => ANGSTROM_PER_BOHR,
        _ => return Err(heading.error(Fault::Expected("the unit, AU or Angs, after [Atoms]"))),
    };
    let lines: Vec<_> = section.by_ref().take(MAX_ATOMS).collect();
    check_count(lines.len() + section.count()).map_err(|fault| heading.error(fault))?;
    let (mut atoms, mut charges, mut indices) = (Vec::new(), Vec::new(), HashMap::new());
    for (index, line) in lines.iter().enumerate() {
        const FIELDS: &str = "an atom: its element, its number, its atomic number, and x, y and z";
        let [label, number, charge, _, _, _] =
            line.exact_fields().ok_or_else(|| line.error(Fault::Expected(FIELDS)))?;
        let (element, charge) = nucleus(line, label, line.number(charge)?)?;
        let position_bohr = Columns { element: 0, position: 3 }.position(line)?.map(|own| own / bohr_in_unit);
        atoms.push(Atom { element, position_bohr, is_ghost: charge == 0.0 });
        charges.push(charge);
        if indices.insert(line.count(number, FIELDS)?, index).is_some() {
            return Err(line.error(Fault::Expected("a number that no earlier atom has")));
        }
    }
    Ok(Atoms { molecule: molecule_on_lines(atoms, &lines)?, charges, indices })
}

/// The element and the charge. The third column is the atomic number, or the charge that a core potential
/// leaves, or 0 for a ghost; so the label names the element if it can.
fn nucleus(line: &Line, label: &str, column: f64) -> Result<(Element, f64), FileError> {
    if column < 0.0 {
        return Err(line.error(Fault::Expected("an atomic number that is not negative")));
    }
    let ghost_label = without_ghost_mark(label);
    let labelled = labelled_element(ghost_label.unwrap_or(label));
    // A ghost of no element gets hydrogen's grid.
    let element = labelled
        .filter(|element| element.atomic_number() as f64 >= column)
        .or(Element::from_atomic_number((column.ceil() as usize).max(1)))
        .ok_or_else(|| line.error(Fault::UnknownElement(column.to_string())))?;
    Ok((element, if ghost_label.is_some() { 0.0 } else { column }))
}

impl Atoms {
    /// The index of the atom with this number.
    pub fn index(&self, line: &Line, number: &str) -> Result<usize, FileError> {
        let index = number.parse().ok().and_then(|number| self.indices.get(&number));
        index.copied().ok_or_else(|| line.error(Fault::NoSuchAtom(excerpt(number))))
    }

    /// Takes the charges from `[Core]` (`3 : 28`, core electrons), `[Pseudo]` (`I 3 25`) or `[Nval]` (`I 25`).
    pub fn read_cores(&mut self, section: Section) -> Result<(), FileError> {
        let counts_core = section.heading.has_prefix("[core");
        let (mut by_atom, mut by_element) = (HashMap::new(), HashMap::new());
        for line in section {
            let mut fields = line.content.rsplit([':', ' ', '\t']).filter(|field| !field.is_empty());
            let (count, owner) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
            let entry = (line, line.number(count)?);
            match Element::from_symbol(owner) {
                Some(element) => by_element.insert(element, entry),
                None => by_atom.insert(self.index(&line, owner)?, entry),
            };
        }
        for (index, atom) in self.molecule.atoms().iter().enumerate().filter(|(_, atom)| !atom.is_ghost) {
            let Some(&(line, count)) = by_atom.get(&index).or(by_element.get(&atom.element)) else {
                continue;
            };
            let protons = atom.element.atomic_number() as f64;
            if !(0.0..=protons).contains(&count) {
                return Err(line.error(Fault::Expected("no more electrons than the atom has")));
            }
            self.charges[index] = if counts_core { protons - count } else { count };
        }
        Ok(())
    }
}
