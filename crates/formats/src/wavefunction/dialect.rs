//! The ways in which programs normalise a wavefunction, and the search for the one that a file uses.
//!
//! The departures from the Molden format are those that IOData has collected: Verstraelen et al.,
//! J. Comput. Chem. 42, 458 (2021).

use xc_integrate_core::basis::convention::monomial_norm;
use xc_integrate_core::basis::{Basis, Convention, Harmonics, MAX_FUNCTIONS, MappedFunction, Overlap};
use xc_integrate_core::molecule::Molecule;

use super::orbitals::Orbital;
use super::probe::{Errors, Probe};
use super::shells::{ListedShell, ShellList};
use crate::error::Fault;

/// The error allowed in all orbitals. Six decimals leave about 1e-4, and a wrong convention over 1e-2.
const TOLERANCE: f64 = 1e-3;

/// Occupied orbitals that are this good are taken whatever the empty ones are, which need not be orthogonal.
const OCCUPIED_TOLERANCE: f64 = 1e-5;

/// How Cartesian functions above p are normalised.
#[derive(Clone, Copy, PartialEq)]
enum CartesianNorm {
    Standard,
    Psi4,
    Turbomole,
    Cfour,
    RadialOnly,
}

#[derive(Clone, Copy)]
struct Dialect {
    has_bare_primitives: bool,
    /// Whether contractions keep the norm that their coefficients give.
    is_as_written: bool,
    cartesian_norm: CartesianNorm,
    has_orca_signs: bool,
}

/// The basis of a file, and how its functions relate to that.
pub struct Reading {
    pub basis: Basis,
    pub map: Vec<MappedFunction>,
    pub description: String,
}

/// Finds the dialect in which the orbitals are orthonormal.
pub fn identify(
    molecule: &Molecule,
    shells: &ShellList,
    convention: Convention,
    orbitals: &[Orbital],
) -> Result<Reading, Fault> {
    if shells.function_count() > MAX_FUNCTIONS {
        return Err(Fault::TooManyFunctions);
    }
    let probe = Probe::new(orbitals, shells.function_count());
    let bare = shells.of_bare_primitives();
    let looks_like_orca = bare.as_ref().is_some_and(has_orca_norms);
    let mut least_error = f64::INFINITY;
    for (has_bare_primitives, shells) in [(false, Some(shells)), (true, bare.as_ref())] {
        let Some(shells) = shells else { continue };
        let basis = shells.basis();
        let dialects = candidates(shells, has_bare_primitives, looks_like_orca);
        let map_of =
            |dialect: &Dialect| shells.map(&basis, convention, |shell, own| dialect.scale(shell, own));
        let mut maps: Vec<_> = dialects.iter().map(map_of).collect();
        let errors = probe.errors(&Overlap::new(molecule, &basis), &maps);
        if let Some(best) = best_of(&errors) {
            // Listed in its own order, so that matrices in that order need no convention.
            let basis =
                Basis::new((0..basis.atom_count()).map(|atom| basis.shells_on(atom).to_vec()).collect());
            return Ok(Reading {
                basis,
                map: maps.swap_remove(best),
                description: dialects[best].description(),
            });
        }
        least_error = errors.iter().fold(least_error, |least, errors| least.min(errors.all));
    }
    Err(Fault::NotOrthonormal { least_error })
}

/// The earliest dialect that passes, unless a later one is clearly better.
fn best_of(errors: &[Errors]) -> Option<usize> {
    let passes = |errors: &Errors| {
        errors.all.max(errors.occupied) <= TOLERANCE || errors.occupied <= OCCUPIED_TOLERANCE
    };
    // Below the floor, errors are only rounding.
    let score = |place: usize| errors[place].occupied.max(1e-9) * errors[place].all.max(1e-9);
    let passing = (0..errors.len()).filter(|&place| passes(&errors[place]));
    passing.reduce(|best, place| if score(place) < 0.25 * score(best) { place } else { best })
}

/// The dialects that differ on these shells, the likeliest first.
fn candidates(shells: &ShellList, has_bare_primitives: bool, looks_like_orca: bool) -> Vec<Dialect> {
    use CartesianNorm::{Cfour, Psi4, RadialOnly, Standard, Turbomole};
    let has = |harmonics, least| {
        shells
            .shells
            .iter()
            .any(|own| own.shell.harmonics() == harmonics && own.shell.angular_momentum() >= least)
    };
    let norms: &[_] = if has(Harmonics::Cartesian, 2) {
        &[Standard, Psi4, Turbomole, Cfour, RadialOnly]
    } else {
        &[Standard]
    };
    // Orthonormality cannot tell the signs in an atom or a linear molecule, so their order here decides.
    let signs: &[_] =
        if has(Harmonics::Spherical, 3) { &[looks_like_orca, !looks_like_orca] } else { &[false] };
    let mut dialects = Vec::new();
    for is_as_written in [false, true] {
        for &cartesian_norm in norms {
            let dialect = |&has_orca_signs| Dialect {
                has_bare_primitives,
                is_as_written,
                cartesian_norm,
                has_orca_signs,
            };
            dialects.extend(signs.iter().map(dialect));
        }
    }
    dialects
}

/// ORCA writes bare f primitives such that xyz has norm 1.
fn has_orca_norms(bare: &ShellList) -> bool {
    let mut f_shells = bare.shells.iter().filter(|own| own.shell.angular_momentum() == 3);
    f_shells.all(|own| (own.written_norm() * monomial_norm([1, 1, 1]) - 1.0).abs() < 1e-4)
}

impl Dialect {
    /// The scale of a function in this dialect, from what it is in the format's own convention.
    fn scale(&self, listed: &ListedShell, function: MappedFunction) -> f64 {
        let l = listed.shell.angular_momentum();
        let radial = if self.is_as_written { listed.written_norm() } else { 1.0 };
        if l < 2 || listed.shell.harmonics() == Harmonics::Spherical {
            let is_flipped = self.has_orca_signs && matches!(function.index.abs_diff(l), 3 | 4);
            return if is_flipped { -radial } else { radial };
        }
        let axial = monomial_norm([l, 0, 0]).recip();
        let root_of_double_factorial = (0..l).map(|k| (2 * k + 1) as f64).product::<f64>().sqrt();
        radial
            * match self.cartesian_norm {
                CartesianNorm::Standard => function.scale,
                CartesianNorm::Psi4 => axial,
                CartesianNorm::Turbomole => function.scale * root_of_double_factorial,
                CartesianNorm::Cfour => axial * root_of_double_factorial,
                CartesianNorm::RadialOnly => 1.0,
            }
    }

    fn description(&self) -> String {
        let departures = [
            (self.has_bare_primitives, "coefficients of unnormalised primitives"),
            (self.is_as_written, "contractions not renormalised"),
            (self.cartesian_norm == CartesianNorm::Psi4, "Psi4's Cartesian norms"),
            (self.cartesian_norm == CartesianNorm::Turbomole, "Turbomole's Cartesian norms"),
            (self.cartesian_norm == CartesianNorm::Cfour, "CFOUR's Cartesian norms"),
            (self.cartesian_norm == CartesianNorm::RadialOnly, "only radial parts normalised"),
            (self.has_orca_signs, "ORCA's signs"),
        ];
        let held: Vec<_> =
            departures.into_iter().filter_map(|(holds, words)| holds.then_some(words)).collect();
        if held.is_empty() { "standard".to_owned() } else { held.join(", ") }
    }
}
