//! The `[MO]` section: for each orbital some `key= value` lines, then numbered coefficients.

use super::Section;
use crate::error::{Fault, FileError};
use crate::text::Line;
use crate::wavefunction::orbitals::Orbital;

/// Natural orbitals of a relaxed density stray a little beyond 0 and 2.
const OCCUPATIONS: std::ops::RangeInclusive<f64> = -0.2..=2.2;

/// An orbital whose electrons are not yet shared between the spins.
pub struct ListedOrbital<'a> {
    pub start: Line<'a>,
    pub occupation: f64,
    pub orbital: Orbital,
}

impl ListedOrbital<'_> {
    /// The number of the last function that has a coefficient, counted from 1.
    pub fn last_function(&self) -> usize {
        self.orbital.functions.last().map_or(0, |&function| function as usize + 1)
    }
}

pub fn read<'a>(section: &mut Section<'a>, orbitals: &mut Vec<ListedOrbital<'a>>) -> Result<(), FileError> {
    while let Some(start) = section.clone().next() {
        let (is_beta, occupation) = read_keys(section)?;
        let occupation =
            occupation.ok_or_else(|| start.error(Fault::Expected("an \"Occup=\" line for this orbital")))?;
        let mut listed =
            ListedOrbital { start, occupation, orbital: Orbital { is_beta, ..Orbital::default() } };
        let is_coefficient =
            |line: &Line| line.content.starts_with(|first: char| first.is_ascii_digit() || first == '*');
        while let Some(line) = section.lines.next_if(is_coefficient) {
            add_coefficient(&mut listed, &line)?;
        }
        listed.orbital.functions.shrink_to_fit();
        listed.orbital.coefficients.shrink_to_fit();
        orbitals.push(listed);
    }
    Ok(())
}

/// Whether the orbital is a beta one, and its occupation. A repeated key starts the next orbital.
fn read_keys(section: &mut Section) -> Result<(bool, Option<f64>), FileError> {
    let (mut is_beta, mut occupation, mut seen) = (false, None, Vec::new());
    while let Some(line) = section.clone().next() {
        let Some((key, value)) = line.content.split_once('=').filter(|_| !line.is_numeric()) else {
            if seen.is_empty() {
                return Err(line.error(Fault::Expected(
                    "a line such as \"Occup= 2.0\", or a numbered coefficient after one",
                )));
            }
            break;
        };
        let (key, value) = (key.trim().to_lowercase(), value.trim());
        if seen.contains(&key) || seen.len() == 16 {
            break;
        }
        if key == "spin" {
            is_beta = value.eq_ignore_ascii_case("beta");
            if !is_beta && !value.eq_ignore_ascii_case("alpha") {
                return Err(line.error(Fault::Expected("a spin of Alpha or Beta")));
            }
        } else if key.starts_with("occ") {
            let number = Some(line.number(value)?).filter(|number| OCCUPATIONS.contains(number));
            occupation =
                Some(number.ok_or_else(|| line.error(Fault::Expected("an occupation from 0 to 2")))?);
        }
        seen.push(key);
        section.next();
    }
    Ok((is_beta, occupation))
}

fn add_coefficient(listed: &mut ListedOrbital, line: &Line) -> Result<(), FileError> {
    let expected = |what| line.error(Fault::Expected(what));
    let (number, value) = line.content.split_once(char::is_whitespace).unwrap_or((line.content, ""));
    let previous = listed.last_function() as u32;
    // Fortran prints stars for a number that is too wide for its column.
    let number = if number.starts_with('*') { previous.checked_add(1) } else { number.parse().ok() };
    let number = number
        .filter(|_| !value.is_empty())
        .ok_or_else(|| expected("a function's number and its coefficient"))?;
    if number <= previous {
        return Err(expected("a function's number above that on the line before, counted from 1"));
    }
    listed.orbital.functions.push(number - 1);
    listed.orbital.coefficients.push(line.number(value.trim_start())?);
    Ok(())
}

/// Refuses a list that visibly breaks off: inside its last orbital, or among the occupied beta orbitals.
pub fn check_whole(orbitals: &[ListedOrbital], functions: usize) -> Result<(), FileError> {
    let Some((last, earlier)) = orbitals.split_last().filter(|(_, earlier)| !earlier.is_empty()) else {
        return Ok(());
    };
    let is_full = |listed: &ListedOrbital| listed.orbital.functions.len() == functions;
    let is_prefix = last.last_function() == last.orbital.functions.len();
    let ends_in_orbital = !is_full(last) && is_prefix && earlier.iter().all(is_full);
    let (beta, alpha): (Vec<_>, Vec<_>) = orbitals.iter().partition(|listed| listed.orbital.is_beta);
    let has_empty = |set: &[&ListedOrbital]| set.iter().any(|listed| listed.occupation == 0.0);
    let ends_in_beta =
        last.orbital.is_beta && beta.len() < alpha.len() && has_empty(&alpha) && !has_empty(&beta);
    if ends_in_orbital || ends_in_beta { Err(last.start.error(Fault::OrbitalsCutShort)) } else { Ok(()) }
}
