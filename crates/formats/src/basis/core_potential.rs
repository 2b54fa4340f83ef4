//! Effective core potentials.

use xc_integrate_core::element::Element;

use crate::error::{Fault, FileError};
use crate::text::Line;

/// The most terms in a potential. Published ones have up to about 60.
const MAX_TERMS: usize = 1000;

/// A semilocal effective core potential (ECP), without spin-orbit terms.
///
/// Kahn, Baybutt and Truhlar, J. Chem. Phys. 65, 3826 (1976).
#[derive(Clone, Debug, PartialEq)]
pub struct CorePotential {
    core_electrons: usize,
    terms: Vec<Term>,
}

/// `coefficient r^power exp(−exponent r²)`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Term {
    /// The angular momentum that feels the term; `None` for the local part, which all feel.
    channel: Option<usize>,
    power: i32,
    exponent: f64,
    coefficient: f64,
}

impl CorePotential {
    /// The electrons that the potential replaces.
    pub fn core_electrons(&self) -> usize {
        self.core_electrons
    }

    /// What an electron of this angular momentum feels beyond the attraction of the ion's point charge.
    pub fn energy_hartree(&self, angular_momentum: usize, radius_bohr: f64) -> f64 {
        let felt = self.terms.iter().filter(|term| term.channel.is_none_or(|only| only == angular_momentum));
        felt.map(|term| {
            term.coefficient * radius_bohr.powi(term.power) * (-term.exponent * radius_bohr.powi(2)).exp()
        })
        .sum()
    }

    /// A potential with no terms yet, from the field of `line` that counts its electrons.
    pub(super) fn new(element: Element, electrons: &str, line: &Line) -> Result<Self, FileError> {
        let electrons =
            electrons.parse().map_err(|_| line.error(Fault::Expected("a whole number of core electrons")))?;
        if electrons >= element.atomic_number() {
            return Err(line.error(Fault::TooManyCoreElectrons { element, electrons }));
        }
        Ok(Self { core_electrons: electrons, terms: Vec::new() })
    }

    /// Adds the term on a line `n exponent coefficient`, whose power of r is n − 2.
    pub(super) fn add_term(&mut self, channel: Option<usize>, line: &Line) -> Result<(), FileError> {
        let malformed =
            || line.error(Fault::Expected("an ECP term: a power from 0 to 9, an exponent and a coefficient"));
        // A fourth number is a spin-orbit coefficient.
        let fields = line.exact_fields().or_else(|| line.exact_fields().map(|[n, a, c, _]| [n, a, c]));
        let [power, exponent, coefficient] = fields.ok_or_else(malformed)?;
        let power =
            power.parse::<i32>().ok().filter(|power| (0..=9).contains(power)).ok_or_else(malformed)?;
        let (exponent, coefficient) = (line.number(exponent)?, line.number(coefficient)?);
        if exponent < 0.0 {
            return Err(line.error(Fault::Expected("an ECP exponent that is not negative")));
        }
        if self.terms.len() == MAX_TERMS {
            return Err(line.error(Fault::TooManyTerms { limit: MAX_TERMS }));
        }
        self.terms.push(Term { channel, power: power - 2, exponent, coefficient });
        Ok(())
    }
}
