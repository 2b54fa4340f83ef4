//! The options that say what to read.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use xc_integrate::{Frames, Harmonics, LengthUnit};

#[derive(Args)]
pub struct InputOptions {
    /// XYZ files, which need --basis, or Molden or fchk files
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// A bundled set, such as def2-svp, or a file in NWChem, Gaussian94, Turbomole, GAMESS-US, ORCA or Basis Set
    /// Exchange JSON format. Repeat it to give some elements their own, as in Fe,Co=def2-tzvp
    #[arg(long, value_name = "[ELEMENTS=]NAME|FILE")]
    pub basis: Vec<PathBuf>,
    /// (n, n) total, (2, n, n) alpha and beta, or (4, n, n) total and magnetisation, in PySCF's order
    /// [default: the wavefunction's, else superposed atoms]
    #[arg(long, value_name = "FILE.npy")]
    pub density: Option<PathBuf>,
    /// The frames to take of a trajectory, counted from 1
    #[arg(long, value_name = "N|last|all", value_parser = frames)]
    frame: Option<Frames>,
    /// The unit of XYZ files [default: angstrom]
    #[arg(long, value_enum, ignore_case = true)]
    units: Option<Units>,
    /// Cartesian d and higher shells [default: what the basis says, else spherical]
    #[arg(long, conflicts_with = "spherical")]
    cartesian: bool,
    /// Spherical d and higher shells
    #[arg(long)]
    spherical: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Units {
    Angstrom,
    Bohr,
}

fn frames(word: &str) -> Result<Frames, &'static str> {
    match word.to_lowercase().as_str() {
        "all" => Ok(Frames::All),
        "last" => Ok(Frames::Last),
        number => number.parse().map(Frames::Number).map_err(|_| "give a number from 1 on, last or all"),
    }
}

impl InputOptions {
    pub fn frames(&self) -> Frames {
        self.frame.unwrap_or_default()
    }

    pub fn length_unit(&self) -> LengthUnit {
        match self.units {
            None | Some(Units::Angstrom) => LengthUnit::Angstrom,
            Some(Units::Bohr) => LengthUnit::Bohr,
        }
    }

    pub fn harmonics(&self) -> Option<Harmonics> {
        self.cartesian.then_some(Harmonics::Cartesian).or(self.spherical.then_some(Harmonics::Spherical))
    }

    /// Whether the result is a list, even if it turns out to have one entry.
    pub fn is_batch(&self) -> bool {
        self.files.len() > 1 || self.frames() == Frames::All
    }

    /// An option that was given and that only XYZ files need.
    pub fn option_for_xyz(&self) -> Option<&'static str> {
        let given = [
            ("--basis", !self.basis.is_empty()),
            ("--units", self.units.is_some()),
            ("--cartesian", self.cartesian),
            ("--spherical", self.spherical),
        ];
        given.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }
}
