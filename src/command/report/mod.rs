//! The results, for people and for programs.

mod batch;
mod json;
pub mod table;
mod text;

use xc_integrate::{Functional, Harmonics};

use crate::command::entries::{Entry, Source};
use crate::command::options::Options;
use crate::command::problem::DensityFacts;
use crate::command::run::Outcome;

/// All that is known of one geometry.
pub struct Record<'a> {
    pub entry: &'a Entry,
    pub facts: DensityFacts,
    pub outcome: Outcome,
}

pub fn render(options: &Options, functionals: &[Functional], records: &[Record]) -> String {
    let output = &options.output;
    let each = |record| text::report(options, functionals, record);
    match options.input.is_batch() {
        _ if output.json => json::document(options, functionals, records),
        true if !output.gradient && !output.by_atom => batch::report(options, functionals, records),
        _ => records.iter().map(each).collect::<Vec<_>>().join("\n\n\n"),
    }
}

impl Record<'_> {
    fn basis_name(&self) -> String {
        match &self.entry.source {
            Source::Geometry { set, .. } => set.name().to_owned(),
            Source::Wavefunction(_) => self.entry.path.display().to_string(),
        }
    }

    /// How a wavefunction file proved to be normalised.
    fn convention(&self) -> Option<&str> {
        match &self.entry.source {
            Source::Geometry { .. } => None,
            Source::Wavefunction(wavefunction) => Some(wavefunction.convention()),
        }
    }

    /// The form of the d and higher shells or, if there are none, the form that they would have.
    fn harmonics(&self) -> &'static str {
        let basis = self.entry.basis();
        let shells = || (0..basis.atom_count()).flat_map(|atom| basis.shells_on(atom));
        let least = if shells().any(|shell| shell.angular_momentum() >= 2) { 2 } else { 0 };
        let has = |form| shells().any(|shell| shell.angular_momentum() >= least && shell.harmonics() == form);
        match (has(Harmonics::Spherical), has(Harmonics::Cartesian)) {
            (true, true) => "mixed",
            (false, true) => "Cartesian",
            (_, false) => "spherical",
        }
    }

    fn input_seconds(&self) -> f64 {
        self.entry.seconds + self.facts.seconds
    }
}

/// A file's name must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
