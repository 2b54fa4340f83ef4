//! Shares out each orbital's electrons between the spins, which a Molden file only hints at.

use super::mo::ListedOrbital;
use crate::error::{Fault, FileError};
use crate::wavefunction::orbitals::Orbital;

/// An orbital with more electrons than this holds both spins.
const MOST_OF_ONE_SPIN: f64 = 1.2;

pub struct Filled {
    pub orbitals: Vec<Orbital>,
    pub is_restricted: bool,
    pub source: &'static str,
}

/// What the occupations of a file mean.
enum Filling {
    TwoSets,
    Restricted,
    /// A closed shell of which only the alpha electrons are listed.
    Doubled,
    /// One set, with this share of each orbital's unpaired electrons in excess of alpha over beta.
    Open {
        share: f64,
    },
}

pub fn assign(listed: Vec<ListedOrbital>, nuclear_charge: f64, is_cfour: bool) -> Result<Filled, FileError> {
    let filling = filling(&listed, nuclear_charge, is_cfour)?;
    let filled = |ListedOrbital { occupation, orbital, .. }| {
        let occupations = match filling {
            Filling::TwoSets if orbital.is_beta => [0.0, occupation],
            Filling::TwoSets => [occupation, 0.0],
            Filling::Restricted => [0.5 * occupation; 2],
            Filling::Doubled => [occupation; 2],
            Filling::Open { share } => {
                [share, -share].map(|own| 0.5 * (occupation + own * unpaired(occupation)))
            }
        };
        Orbital { occupations, ..orbital }
    };
    let source = match filling {
        Filling::TwoSets | Filling::Restricted => "the file's orbitals",
        Filling::Doubled => "the file's alpha orbitals, taken as doubly occupied",
        Filling::Open { share: 1.0 } => "the file's orbitals, with unpaired electrons alpha",
        Filling::Open { .. } => "the file's natural orbitals, with one unpaired electron spread over them",
    };
    let is_restricted = matches!(filling, Filling::Restricted | Filling::Doubled);
    Ok(Filled { orbitals: listed.into_iter().map(filled).collect(), is_restricted, source })
}

fn filling(listed: &[ListedOrbital], nuclear_charge: f64, is_cfour: bool) -> Result<Filling, FileError> {
    let electrons: f64 = listed.iter().map(|own| own.occupation).sum();
    if electrons <= 0.0 {
        return Err(Fault::NoElectrons.into());
    }
    let paired = listed.iter().find(|own| own.occupation > MOST_OF_ONE_SPIN);
    let mut beta = listed.iter().filter(|own| own.orbital.is_beta).peekable();
    match paired {
        None if beta.peek().is_some() => return Ok(Filling::TwoSets),
        Some(paired) if beta.any(|own| own.occupation != 0.0) => {
            return Err(paired
                .start
                .error(Fault::Expected("at most one electron in this orbital, as there are beta orbitals")));
        }
        _ => {}
    }
    let is_whole = listed.iter().all(|own| (own.occupation - own.occupation.round()).abs() < 1e-6);
    let count = electrons.round();
    // One electron may well be all there is, as in H2+.
    let is_half =
        (2.0 * count - nuclear_charge).abs() < (count - nuclear_charge).abs() && (count > 1.0 || is_cfour);
    if paired.is_none() && is_half {
        return match is_cfour || 2.0 * count == nuclear_charge {
            true => Ok(Filling::Doubled),
            false => Err(Fault::NoBetaOrbitals { alpha: count as usize, nuclear_charge }.into()),
        };
    }
    let all_unpaired: f64 = listed.iter().map(|own| unpaired(own.occupation)).sum();
    Ok(match is_whole {
        true if all_unpaired > 0.5 => Filling::Open { share: 1.0 },
        false if count % 2.0 == 1.0 => Filling::Open { share: all_unpaired.max(1.0).recip() },
        _ => Filling::Restricted,
    })
}

/// The unpaired electrons of a natural orbital. Head-Gordon, Chem. Phys. Lett. 372, 508 (2003).
fn unpaired(occupation: f64) -> f64 {
    occupation.min(2.0 - occupation).max(0.0)
}
