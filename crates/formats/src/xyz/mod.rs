//! XYZ geometry files.

pub(crate) mod atom;
mod extended;

use std::num::NonZeroUsize;
use std::path::Path;

use xc_integrate_core::molecule::{ANGSTROM_PER_BOHR, Atom, MAX_ATOMS, Molecule, MoleculeError};

use crate::error::{Fault, FileError};
use crate::foreign;
use crate::structure::MAX_MEBIBYTES;
use crate::text::{Line, Lines, parse_file};
use atom::Columns;

/// The unit of a file's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LengthUnit {
    /// The usual unit of XYZ files.
    #[default]
    Angstrom,
    /// The atomic unit.
    Bohr,
}

/// Which geometries of a trajectory to take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Frames {
    /// The file's one geometry. Frames that differ are refused.
    #[default]
    Only,
    /// One frame, counted from 1. What follows it is not read, so it may be unfinished.
    Number(NonZeroUsize),
    /// The last frame.
    Last,
    /// Every frame.
    All,
}

/// Reads an XYZ file; see [`parse_xyz`].
pub fn read_xyz(path: impl AsRef<Path>, unit: LengthUnit) -> Result<Molecule, FileError> {
    parse_file(path.as_ref(), MAX_MEBIBYTES, |text| parse_xyz(text, unit))
}

/// Parses XYZ text: an optional count and comment line, then an element and x, y, z on each line.
///
/// An element is a symbol in any case, a label such as `C12`, or an atomic number; `@H`, `Gh(H)` and
/// `ghost-H` are ghosts. Periodic structures, and trajectories whose frames differ, are refused.
pub fn parse_xyz(text: &str, unit: LengthUnit) -> Result<Molecule, FileError> {
    Ok(parse_frames(text, unit, Frames::Only)?.swap_remove(0))
}

/// The chosen geometries, of which there is at least one.
pub(crate) fn parse_frames(text: &str, unit: LengthUnit, frames: Frames) -> Result<Vec<Molecule>, FileError> {
    let mut lines = Lines::new(text);
    let mut frame = first_frame(&mut lines)
        .map_err(|error| foreign::explain(error, text, "an XYZ, Molden or fchk file"))?;
    let mut molecules = Vec::new();
    let mut number = NonZeroUsize::MIN;
    while frames != Frames::Number(number) {
        let Some((count_line, count)) = next_count(&mut lines) else {
            if let Frames::Number(wanted) = frames {
                return Err(Fault::NoSuchFrame { wanted: wanted.get(), found: number.get() }.into());
            }
            break;
        };
        number = number.saturating_add(1);
        let next = counted_frame(&mut lines, count_line, count)?;
        if frames == Frames::Only && next.atoms != frame.atoms {
            return Err(count_line.error(Fault::FramesDiffer { frame: number.get() }));
        }
        if frames == Frames::All {
            molecules.push(frame.into_molecule(unit)?);
        }
        frame = next;
    }
    molecules.push(frame.into_molecule(unit)?);
    Ok(molecules)
}

/// The atoms of one geometry, still in the file's unit, each with its line.
#[derive(Default)]
struct Frame<'a> {
    atoms: Vec<Atom>,
    lines: Vec<Line<'a>>,
}

impl<'a> Frame<'a> {
    fn read(lines: impl Iterator<Item = Line<'a>>, columns: Columns) -> Result<Self, FileError> {
        let mut frame = Self::default();
        for line in lines {
            frame.atoms.push(columns.parse(&line)?);
            frame.lines.push(line);
        }
        Ok(frame)
    }

    /// GAMESS writes `O 8.0 x y z`, which would pass for coordinates followed by an extra column.
    fn has_nuclear_charge_column(&self) -> bool {
        self.atoms.iter().zip(&self.lines).all(|(atom, line)| {
            atom.position_bohr[0] == atom.element.atomic_number() as f64 && line.exact_fields::<5>().is_some()
        })
    }

    fn into_molecule(mut self, unit: LengthUnit) -> Result<Molecule, FileError> {
        if let Some(first) = self.lines.first().filter(|_| self.has_nuclear_charge_column()) {
            return Err(first.error(Fault::NuclearChargeColumn));
        }
        if unit == LengthUnit::Angstrom {
            for atom in &mut self.atoms {
                atom.position_bohr = atom.position_bohr.map(|angstrom| angstrom / ANGSTROM_PER_BOHR);
            }
        }
        molecule_on_lines(self.atoms, &self.lines)
    }
}

/// Checks the atoms, and blames a fault on the line of the atom that has it.
pub(crate) fn molecule_on_lines(atoms: Vec<Atom>, lines: &[Line]) -> Result<Molecule, FileError> {
    Molecule::new(atoms).map_err(|cause| match cause {
        MoleculeError::BadCoordinate { atom } | MoleculeError::CoincidentNuclei { second: atom, .. } => {
            lines[atom].error(Fault::Molecule(cause))
        }
        _ => Fault::Molecule(cause).into(),
    })
}

/// A file that does not open with a count is one frame of bare atoms.
fn first_frame<'a>(lines: &mut Lines<'a>) -> Result<Frame<'a>, FileError> {
    if let Some((count_line, count)) = next_count(lines) {
        return counted_frame(lines, count_line, count);
    }
    let frame = Frame::read(lines.take(MAX_ATOMS), Columns::PLAIN)?;
    check_count(frame.atoms.len() + lines.count())?;
    Ok(frame)
}

/// Reads what follows a count line, up to the next one.
fn counted_frame<'a>(
    lines: &mut Lines<'a>,
    count_line: Line,
    promised: usize,
) -> Result<Frame<'a>, FileError> {
    check_count(promised).map_err(|fault| count_line.error(fault))?;
    let columns = match next_comment(lines, count_line, promised) {
        Some(comment) => extended::columns(&comment)?,
        None => Columns::PLAIN,
    };
    let mut next_in_frame = || lines.next_if(|line| atom_count(line).is_none());
    let frame = Frame::read(std::iter::from_fn(&mut next_in_frame).take(promised), columns)?;
    if frame.atoms.len() < promised {
        return Err(count_line.error(Fault::MissingAtoms { promised, found: frame.atoms.len() }));
    }
    // Data sets such as QM9 put other properties after the atoms.
    while let Some(line) = next_in_frame() {
        if atom::is_lattice_vector(&line) {
            return Err(line.error(Fault::Periodic));
        }
        if columns.resembles_atom(&line) {
            return Err(line.error(Fault::ExtraAtom { promised, count_line: count_line.number }));
        }
    }
    Ok(frame)
}

/// Takes the line right after the count, unless it is an atom that the count needs.
fn next_comment<'a>(lines: &mut Lines<'a>, count_line: Line, promised: usize) -> Option<Line<'a>> {
    let atom_lines = lines.clone().take_while(|line| Columns::PLAIN.resembles_atom(line)).take(promised + 1);
    let is_comment = |line: &Line| {
        line.number == count_line.number + 1
            && (Columns::PLAIN.parse(line).is_err() || atom_lines.count() > promised)
    };
    lines.next_if(is_comment)
}

fn next_count<'a>(lines: &mut Lines<'a>) -> Option<(Line<'a>, usize)> {
    let count = atom_count(&lines.peek()?)?;
    Some((lines.next()?, count))
}

/// The count of a line such as `3` or `3 atoms`; `1 2` may be a charge and a multiplicity, so it has none.
fn atom_count(line: &Line) -> Option<usize> {
    let count = line.first_field().parse().ok()?;
    line.fields().skip(1).all(|field| field.starts_with(char::is_alphabetic)).then_some(count)
}

pub(crate) fn check_count(found: usize) -> Result<(), Fault> {
    match found {
        0 => Err(Fault::Molecule(MoleculeError::Empty)),
        1..=MAX_ATOMS => Ok(()),
        _ => Err(Fault::Molecule(MoleculeError::TooManyAtoms { found })),
    }
}
