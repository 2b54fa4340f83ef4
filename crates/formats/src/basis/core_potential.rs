//! Effective core potentials.

use xc_integrate_core::element::Element;

use super::contents::Place;
use crate::error::{Fault, FileError};
use crate::text::{Line, Lines, parse_number};

/// The most terms in a potential. Published ones have up to about 60.
const MAX_TERMS: usize = 1000;

const MALFORMED_TERM: Fault =
    Fault::Expected("an ECP term, with a power from 0 to 9, an exponent and a coefficient");

/// What a file that stops inside a potential lacks.
pub(super) const END_OF_POTENTIAL: &str = "the end of its last ECP";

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

    /// A potential with no terms yet, from the field that counts its electrons.
    pub(super) fn new(element: Element, electrons: &str, place: &impl Place) -> Result<Self, FileError> {
        let electrons = electrons
            .parse()
            .map_err(|_| place.locate(Fault::Expected("a whole number of core electrons")))?;
        if electrons >= element.atomic_number() {
            return Err(place.locate(Fault::TooManyCoreElectrons { element, electrons }));
        }
        Ok(Self { core_electrons: electrons, terms: Vec::new() })
    }

    /// Adds the term on a line, whose fields of these numbers hold the power, the exponent and the coefficient.
    pub(super) fn add_line(
        &mut self,
        channel: Option<usize>,
        line: &Line,
        columns: [usize; 3],
    ) -> Result<(), FileError> {
        // A fourth number is a spin-orbit coefficient or a running number.
        if line.fields().count() > 4 {
            return Err(line.error(MALFORMED_TERM));
        }
        let fields = columns.map(|column| line.fields().nth(column).unwrap_or_default());
        self.add_term(channel, fields).map_err(|fault| line.error(fault))
    }

    /// Adds a term from its n, exponent and coefficient. The power of r is n − 2.
    pub(super) fn add_term(&mut self, channel: Option<usize>, fields: [&str; 3]) -> Result<(), Fault> {
        let [power, exponent, coefficient] = fields;
        let power =
            power.parse::<i32>().ok().filter(|power| (0..=9).contains(power) && !fields.contains(&""));
        let power = power.ok_or(MALFORMED_TERM)?;
        let (exponent, coefficient) = (parse_number(exponent)?, parse_number(coefficient)?);
        if exponent < 0.0 {
            return Err(Fault::Expected("an ECP exponent that is not negative"));
        }
        if self.terms.len() == MAX_TERMS {
            return Err(Fault::TooManyTerms { limit: MAX_TERMS });
        }
        // Formats list the channels in different orders.
        let place = self.terms.partition_point(|term| term.channel <= channel);
        self.terms.insert(place, Term { channel, power: power - 2, exponent, coefficient });
        Ok(())
    }

    /// Adds the `count` terms that come next.
    pub(super) fn add_lines(
        &mut self,
        channel: Option<usize>,
        count: usize,
        lines: &mut Lines,
        columns: [usize; 3],
    ) -> Result<(), FileError> {
        (0..count).try_for_each(|_| self.add_line(channel, &lines.require(END_OF_POTENTIAL)?, columns))
    }
}
