//! Gaussian's formatted checkpoint files, which Q-Chem, Psi4 and others write too.

mod records;
mod stored;

use xc_integrate_core::basis::{Convention, Harmonics};
use xc_integrate_core::element::Element;
use xc_integrate_core::molecule::{Atom, Molecule};

use super::orbitals::Orbital;
use super::shells::{ListedShell, ShellList};
use super::{Wavefunction, dialect};
use crate::basis::shell_table::{Contraction, numbered_shell};
use crate::error::{Fault, FileError};
use crate::text::Lines;
use records::{Record, Records};

/// A title and a line on the job come before the first record.
const LINES_SEARCHED: usize = 6;

pub fn recognises(lines: Lines) -> bool {
    let is_record = |line| {
        records::heading(&line)
            .is_some_and(|(_, size)| size.trim_start_matches(['N', '=', ' ']).parse::<i64>().is_ok())
    };
    lines.take(LINES_SEARCHED).any(is_record)
}

pub fn parse(lines: Lines) -> Result<Wavefunction, FileError> {
    // The second line names the job and then the method, such as UHF.
    let job = lines.clone().take(2).find(|line| line.number == 2);
    let says_unrestricted =
        job.and_then(|line| line.fields().nth(1)).is_some_and(|method| method.starts_with('U'));
    let records = Records::new(lines);
    if let Some(vectors) =
        records.optional("Number of translation vectors")?.filter(|own| own.values != [0.0])
    {
        return Err(vectors.heading.error(Fault::Periodic));
    }
    let (molecule, nuclear_charges) = read_atoms(&records)?;
    let shells = read_shells(&records, &molecule)?;
    let electrons = [records.count("Number of alpha electrons")?, records.count("Number of beta electrons")?];
    if electrons == [0, 0] {
        return Err(Fault::NoElectrons.into());
    }
    let mut orbitals = read_orbitals(&records, shells.function_count(), electrons)?;
    let has_beta = orbitals.iter().any(|orbital| orbital.is_beta);
    if !has_beta
        && electrons[1] > 0
        && (says_unrestricted || records.optional("Beta Orbital Energies")?.is_some())
    {
        return Err(Fault::Missing("Beta MO coefficients").into());
    }
    let is_restricted = electrons[0] == electrons[1] && !has_beta;
    let reading = dialect::identify(&molecule, &shells, Convention::Gaussian, &orbitals)?;
    orbitals.retain(|orbital| orbital.electrons() > 0.0);
    let mut wavefunction = Wavefunction {
        molecule,
        basis: reading.basis,
        nuclear_charges,
        map: reading.map,
        orbitals,
        stored: [None, None],
        is_restricted,
        convention: reading.description,
        source: "the file's orbitals",
    };
    stored::prefer_where_different(&records, &mut wavefunction)?;
    Ok(wavefunction)
}

fn read_atoms(records: &Records) -> Result<(Molecule, Vec<f64>), FileError> {
    let numbers = records.required("Atomic numbers")?;
    let positions = records.required("Current cartesian coordinates")?.of_length(3 * numbers.values.len())?;
    let charges = match records.optional("Nuclear charges")? {
        Some(charges) => charges.of_length(numbers.values.len())?.values,
        None => numbers.values.clone(),
    };
    let mut atoms = Vec::new();
    for (index, (number, &position_bohr)) in
        numbers.counts()?.into_iter().zip(positions.values.as_chunks().0).enumerate()
    {
        // A ghost of no element gets hydrogen's grid.
        let element = Element::from_atomic_number(number.max(1))
            .ok_or_else(|| numbers.heading.error(Fault::UnknownElement(number.to_string())))?;
        if charges[index].abs() > 1e3 {
            return Err(numbers.heading.error(Fault::Expected("nuclear charges that fit these atoms")));
        }
        atoms.push(Atom { element, position_bohr, is_ghost: charges[index] == 0.0 });
    }
    let molecule = Molecule::new(atoms).map_err(|cause| positions.heading.error(Fault::Molecule(cause)))?;
    Ok((molecule, charges))
}

/// A shell's type is l if it is Cartesian and −l if it is spherical, but −1 is an s and a p shell.
fn read_shells(records: &Records, molecule: &Molecule) -> Result<ShellList, FileError> {
    let types = records.required("Shell types")?;
    let owners = records.required("Shell to atom map")?.of_length(types.values.len())?;
    let lengths =
        records.required("Number of primitives per shell")?.of_length(types.values.len())?.counts()?;
    let primitives = |name| records.required(name)?.of_length(lengths.iter().sum());
    let (exponents, coefficients) =
        (primitives("Primitive exponents")?, primitives("Contraction coefficients")?);
    let of_p =
        types.values.contains(&-1.0).then(|| primitives("P(S=P) Contraction coefficients")).transpose()?;
    let mut list = ShellList::new(molecule.atoms().len());
    let mut end = 0;
    for ((&kind, owner), &length) in types.values.iter().zip(owners.counts()?).zip(&lengths) {
        let atom = owner.wrapping_sub(1);
        let missing = || owners.heading.error(Fault::NoSuchAtom(owner.to_string()));
        let element = molecule.atoms().get(atom).ok_or_else(missing)?.element;
        let harmonics = if kind > 1.0 { Harmonics::Cartesian } else { Harmonics::Spherical };
        let parts = match &of_p {
            Some(of_p) if kind == -1.0 => vec![(0, &coefficients), (1, of_p)],
            _ => vec![(kind.abs() as usize, &coefficients)],
        };
        end += length;
        for (momentum, column) in parts {
            let written: Contraction =
                (end - length..end).map(|own| (exponents.values[own], column.values[own])).collect();
            let shell = numbered_shell(element, momentum, harmonics, &written);
            let pushed = shell.and_then(|shell| list.push(element, ListedShell { atom, shell, written }));
            pushed.map_err(|fault| types.heading.error(fault))?;
        }
    }
    if list.shells.is_empty() {
        return Err(types.heading.error(Fault::NoShells));
    }
    Ok(list)
}

/// The lowest orbitals are the occupied ones. With no beta orbitals, the alpha ones serve both spins.
fn read_orbitals(
    records: &Records,
    functions: usize,
    [alpha, beta]: [usize; 2],
) -> Result<Vec<Orbital>, FileError> {
    let first = records.required("Alpha MO coefficients")?;
    Ok(match records.optional("Beta MO coefficients")? {
        Some(second) => {
            let mut orbitals = orbital_set(first, functions, [alpha, 0])?;
            orbitals.extend(
                orbital_set(second, functions, [0, beta])?
                    .into_iter()
                    .map(|own| Orbital { is_beta: true, ..own }),
            );
            orbitals
        }
        None => orbital_set(first, functions, [alpha, beta])?,
    })
}

fn orbital_set(record: Record, functions: usize, electrons: [usize; 2]) -> Result<Vec<Orbital>, FileError> {
    let count = record.values.len() / functions;
    if count > functions {
        return Err(record.heading.error(Fault::Unsupported("complex or two-component orbitals")));
    }
    let record = record.of_length(count.max(electrons[0]).max(electrons[1]) * functions)?;
    let orbital = |(place, values): (usize, &[f64])| Orbital {
        is_beta: false,
        occupations: electrons.map(|own| f64::from(place < own)),
        functions: (0..functions as u32).collect(),
        coefficients: values.to_vec(),
    };
    Ok(record.values.chunks(functions).enumerate().map(orbital).collect())
}
