//! Molecules and bases.

use std::ffi::{c_char, c_int};

use xc_integrate::{Atom, Basis, BasisSet, Element, Harmonics, Molecule, Shell, ShellError};

use crate::arguments::{ArgumentError, Output, choice, count, given, slice, text};
use crate::status::{Failure, XciStatus, guard};

/// For xci_basis_load: what the set says, else spherical.
pub const XCI_HARMONICS_OF_SET: c_int = 0;
/// 2l + 1 functions a shell.
pub const XCI_HARMONICS_SPHERICAL: c_int = 1;
/// (l + 1)(l + 2)/2 functions a shell.
pub const XCI_HARMONICS_CARTESIAN: c_int = 2;

/// The coefficients multiply primitives of norm 1, as in a basis file.
pub const XCI_PRIMITIVES_NORMALISED: c_int = 0;
/// The coefficients multiply bare Gaussians, as integral libraries keep them.
pub const XCI_PRIMITIVES_BARE: c_int = 1;

const HARMONICS: [(c_int, Harmonics); 2] =
    [(XCI_HARMONICS_SPHERICAL, Harmonics::Spherical), (XCI_HARMONICS_CARTESIAN, Harmonics::Cartesian)];

/// Atoms and their positions.
pub struct XciMolecule(pub(crate) Molecule);

/// The shells on each atom. It holds no positions, so it serves every geometry of its molecule.
pub struct XciBasis(pub(crate) Basis);

#[derive(Debug, thiserror::Error)]
#[error("shell {0} (counting from 0)")]
struct BadShell(usize, #[source] ShellError);

/// Takes atomic_numbers[atom] and positions_bohr[atom][3]. Where is_ghost[atom] is not 0, the atom has its
/// element's functions and points, but no nucleus. An atom with a core potential keeps its true atomic number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_molecule_new(
    atom_count: c_int,
    atomic_numbers: *const c_int,
    positions_bohr: *const f64,
    is_ghost_or_null: *const c_int,
    molecule: *mut *mut XciMolecule,
) -> XciStatus {
    guard(|| unsafe {
        let (molecule, atoms) = (Output::new("molecule", molecule)?, count("atom_count", atom_count)?);
        let numbers = slice("atomic_numbers", atomic_numbers, atoms)?;
        let positions = slice("positions_bohr", positions_bohr.cast::<[f64; 3]>(), atoms)?;
        let ghosts = slice("is_ghost", is_ghost_or_null, atoms).ok();
        let atom = |(index, &found): (usize, &c_int)| {
            let unknown = ArgumentError::Value { name: "an atomic number", found, expected: "from 1 to 118" };
            let element = found.try_into().ok().and_then(Element::from_atomic_number).ok_or(unknown)?;
            let is_ghost = ghosts.is_some_and(|ghosts| ghosts[index] != 0);
            Ok(Atom { is_ghost, ..Atom::new(element, positions[index]) })
        };
        let atoms = numbers.iter().enumerate().map(atom).collect::<Result<_, ArgumentError>>()?;
        molecule.set_handle(XciMolecule(Molecule::new(atoms)?));
        Ok(())
    })
}

/// Frees a molecule.
#[unsafe(no_mangle)]
pub extern "C" fn xci_molecule_free(molecule: Option<Box<XciMolecule>>) {
    drop(molecule);
}

/// A bundled basis set, or a file in NWChem's or Gaussian94's format. harmonics is an XCI_HARMONICS_ constant.
/// Each atom's shells stand by rising angular momentum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_basis_load(
    molecule: Option<&XciMolecule>,
    name_or_path: *const c_char,
    harmonics: c_int,
    basis: *mut *mut XciBasis,
) -> XciStatus {
    guard(|| unsafe {
        let (basis, molecule) = (Output::new("basis", basis)?, given("molecule", molecule)?);
        let harmonics =
            (harmonics != XCI_HARMONICS_OF_SET).then(|| choice("harmonics", harmonics, &HARMONICS));
        let set = BasisSet::load(text("name_or_path", name_or_path)?)?;
        basis.set_handle(XciBasis(set.for_molecule(&molecule.0, harmonics.transpose()?)?));
        Ok(())
    })
}

/// A basis of the caller's own shells, listed atom by atom in the order of its matrices.
///
/// Takes shell_counts[atom]; angular_momenta, harmonics (XCI_HARMONICS_ constants) and primitive_counts for each
/// shell; and exponents and coefficients for each primitive of each shell. primitives is an XCI_PRIMITIVES_
/// constant. Every contraction is renormalised. Give a general contraction or an sp shell as several shells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_basis_new(
    atom_count: c_int,
    shell_counts: *const c_int,
    angular_momenta: *const c_int,
    harmonics: *const c_int,
    primitive_counts: *const c_int,
    exponents: *const f64,
    coefficients: *const f64,
    primitives: c_int,
    basis: *mut *mut XciBasis,
) -> XciStatus {
    guard(|| unsafe {
        let basis = Output::new("basis", basis)?;
        let kinds = [(XCI_PRIMITIVES_NORMALISED, false), (XCI_PRIMITIVES_BARE, true)];
        let is_bare = choice("primitives", primitives, &kinds)?;
        let shell_counts = slice("shell_counts", shell_counts, count("atom_count", atom_count)?)?;
        let shells = total("a shell count", shell_counts)?;
        let momenta = slice("angular_momenta", angular_momenta, shells)?;
        let harmonics = slice("harmonics", harmonics, shells)?;
        let primitive_counts = slice("primitive_counts", primitive_counts, shells)?;
        let primitives = total("a primitive count", primitive_counts)?;
        let exponents = slice("exponents", exponents, primitives)?.iter().copied();
        let mut pairs = exponents.zip(slice("coefficients", coefficients, primitives)?.iter().copied());
        let mut shells = (0..shells).map(|index| -> Result<Shell, Failure> {
            let momentum = count("an angular momentum", momenta[index])?;
            let harmonics = choice("harmonics", harmonics[index], &HARMONICS)?;
            let pairs = pairs.by_ref().take(primitive_counts[index] as usize).collect();
            Ok(shell(momentum, harmonics, pairs, is_bare).map_err(|cause| BadShell(index, cause))?)
        });
        let by_atom = shell_counts.iter().map(|&count| shells.by_ref().take(count as usize).collect());
        basis.set_handle(XciBasis(Basis::new(by_atom.collect::<Result<_, _>>()?)));
        Ok(())
    })
}

/// The number of functions: n, the size of a matrix. It is 0 for a null handle.
#[unsafe(no_mangle)]
pub extern "C" fn xci_basis_function_count(basis: Option<&XciBasis>) -> c_int {
    basis.map_or(0, |basis| basis.0.function_count().try_into().unwrap_or(c_int::MAX))
}

/// Frees a basis.
#[unsafe(no_mangle)]
pub extern "C" fn xci_basis_free(basis: Option<Box<XciBasis>>) {
    drop(basis);
}

fn total(name: &'static str, counts: &[c_int]) -> Result<usize, ArgumentError> {
    counts.iter().map(|&each| count(name, each)).sum()
}

fn shell(
    momentum: usize,
    harmonics: Harmonics,
    mut pairs: Vec<(f64, f64)>,
    is_bare: bool,
) -> Result<Shell, ShellError> {
    // Made first either way, since it checks the numbers that the norms are computed from.
    let as_given = Shell::new(momentum, harmonics, &pairs)?;
    if !is_bare {
        return Ok(as_given);
    }
    for (exponent, coefficient) in &mut pairs {
        *coefficient *= Shell::primitive_norm(momentum, *exponent);
    }
    Shell::new(momentum, harmonics, &pairs)
}
