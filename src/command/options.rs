//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use xc_integrate::{Backend, Functional, Harmonics, LengthUnit, Settings};

use super::grid_options::GridOptions;

/// Integrates the exchange-correlation energy and potential matrix of a molecule's density.
#[derive(Parser)]
#[command(version)]
pub struct Options {
    /// An XYZ file
    pub molecule: PathBuf,
    /// A bundled basis set, such as def2-svp, or a file in NWChem's or Gaussian94's format
    #[arg(long, value_name = "NAME|FILE")]
    pub basis: PathBuf,
    /// Such as svwn5, pbe, b3lyp or r2scan; for a hybrid, the semilocal part
    #[arg(long, value_name = "NAME", default_value = "pbe")]
    functional: Functional,
    /// Leave out the functional's VV10 part, for which there is no kernel
    #[arg(long)]
    without_vv10: bool,
    /// (n, n) total or (2, n, n) alpha and beta, in PySCF's order [default: superposed atoms]
    #[arg(long, value_name = "FILE.npy")]
    pub density: Option<PathBuf>,
    /// The unit of the XYZ file
    #[arg(long, value_enum, ignore_case = true, default_value = "angstrom")]
    units: Units,
    /// Cartesian d and higher shells [default: what the basis says, else spherical]
    #[arg(long, conflicts_with = "spherical")]
    cartesian: bool,
    /// Spherical d and higher shells
    #[arg(long)]
    spherical: bool,

    /// Write dExc/d(density), shaped like the density
    #[arg(long, value_name = "OUT.npy", help_heading = "Output")]
    pub vxc: Option<PathBuf>,
    /// Give dExc/dR at a fixed density matrix, in hartree/bohr
    #[arg(long, help_heading = "Output")]
    pub gradient: bool,
    /// Leave the weight derivatives out of the gradient
    #[arg(long, requires = "gradient", help_heading = "Output")]
    pub fixed_grid: bool,
    /// A change in the density, shaped like it, or a stack of such
    #[arg(long, value_name = "FILE.npy", requires = "fxc", help_heading = "Output")]
    pub trial: Option<PathBuf>,
    /// Write dVxc/d(density) applied to the trial
    #[arg(long, value_name = "OUT.npy", requires = "trial", help_heading = "Output")]
    pub fxc: Option<PathBuf>,
    /// Take the trial for a change in the spin density of a restricted system
    #[arg(long, requires = "trial", help_heading = "Output")]
    pub triplet: bool,
    /// Print one JSON object in place of the report
    #[arg(long, help_heading = "Output")]
    pub json: bool,

    #[command(flatten)]
    pub grid: GridOptions,

    /// The error allowed in Exc and in any element of Vxc, against exact arithmetic on the same grid
    #[arg(
        long,
        value_name = "HARTREE",
        default_value = "1e-9",
        allow_negative_numbers = true,
        help_heading = "Work"
    )]
    tolerance: f64,
    /// Where the work runs
    #[arg(long, value_enum, ignore_case = true, default_value = "auto", help_heading = "Work")]
    backend: BackendName,
    /// CPU threads [default: all cores]
    #[arg(long, value_name = "N", help_heading = "Work")]
    threads: Option<NonZeroUsize>,
    /// Evaluate N times and report the fastest
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Work")]
    pub repeat: NonZeroUsize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Units {
    Angstrom,
    Bohr,
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    /// A real GPU if one is usable, else the CPU
    Auto,
    /// SIMD and threads
    Cpu,
    /// A GPU, or a software adapter if there is no other
    Gpu,
    /// Plain f64 with no screening: very slow, for checks
    Reference,
}

impl Options {
    pub fn length_unit(&self) -> LengthUnit {
        match self.units {
            Units::Angstrom => LengthUnit::Angstrom,
            Units::Bohr => LengthUnit::Bohr,
        }
    }

    pub fn functional(&self) -> Functional {
        if self.without_vv10 { self.functional.clone().without_vv10() } else { self.functional.clone() }
    }

    pub fn harmonics(&self) -> Option<Harmonics> {
        self.cartesian.then_some(Harmonics::Cartesian).or(self.spherical.then_some(Harmonics::Spherical))
    }

    pub fn settings(&self) -> Settings {
        let backend = match self.backend {
            BackendName::Auto => Backend::Auto,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Gpu => Backend::Gpu,
            BackendName::Reference => Backend::Reference,
        };
        let threads = self.threads.map_or(0, NonZeroUsize::get);
        Settings::default()
            .with_grid(self.grid.settings())
            .with_tolerance(self.tolerance)
            .with_backend(backend)
            .with_threads(threads)
    }

    /// The files that no output may replace.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.molecule, &self.basis].into_iter().chain(&self.density).chain(&self.trial)
    }
}
