//! Densities, from matrices or orbitals.

use std::ffi::c_int;

use xc_integrate::ndarray::{ArrayD, Axis};
use xc_integrate::{Density, Orbitals};

use crate::arguments::{ArgumentError, Output, array, count};
use crate::status::{XciStatus, guard};

/// One, two or four density matrices, in the convention of the integrator that is given them.
pub struct XciDensity(pub(crate) ArrayD<f64>);

/// Takes matrices[matrix_count][n][n], of which only the symmetric parts count. One matrix is the total density
/// (not the alpha half); two are alpha and beta; four are the total and the magnetisation along x, y and z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_density_from_matrices(
    function_count: c_int,
    matrix_count: c_int,
    matrices: *const f64,
    density: *mut *mut XciDensity,
) -> XciStatus {
    guard(|| unsafe {
        let (density, n) = (Output::new("density", density)?, count("function_count", function_count)?);
        let shape = match matrix_count {
            1 => vec![n, n],
            2 | 4 => vec![matrix_count as usize, n, n],
            found => Err(ArgumentError::Value { name: "matrix_count", found, expected: "1, 2 or 4" })?,
        };
        density.set_handle(XciDensity(array("matrices", matrices, shape)?.to_owned()));
        Ok(())
    })
}

/// Takes coefficients[spin_count][orbital_count][n], so that each orbital is contiguous, and
/// occupations[spin_count][orbital_count]. With one spin, a full orbital holds 2. Empty orbitals cost nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xci_density_from_orbitals(
    function_count: c_int,
    orbital_count: c_int,
    spin_count: c_int,
    coefficients: *const f64,
    occupations: *const f64,
    density: *mut *mut XciDensity,
) -> XciStatus {
    guard(|| unsafe {
        let (density, n) = (Output::new("density", density)?, count("function_count", function_count)?);
        let (spins, orbitals) =
            (one_or_two("spin_count", spin_count)?, count("orbital_count", orbital_count)?);
        let coefficients = array("coefficients", coefficients, (spins, orbitals, n))?;
        let occupations = array("occupations", occupations, (spins, orbitals))?;
        let of_spin = |spin| Orbitals {
            coefficients: coefficients.index_axis(Axis(0), spin).reversed_axes(),
            occupations: occupations.row(spin),
        };
        density.set_handle(XciDensity(match spins {
            1 => of_spin(0).matrices()?.into_owned().into_dyn(),
            _ => [of_spin(0), of_spin(1)].matrices()?.into_owned().into_dyn(),
        }));
        Ok(())
    })
}

/// Frees a density.
#[unsafe(no_mangle)]
pub extern "C" fn xci_density_free(density: Option<Box<XciDensity>>) {
    drop(density);
}

pub(crate) fn one_or_two(name: &'static str, found: c_int) -> Result<usize, ArgumentError> {
    match found {
        1 | 2 => Ok(found as usize),
        _ => Err(ArgumentError::Value { name, found, expected: "1 or 2" }),
    }
}
