//! The options that say what to compute beyond the energy, and where to put it.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// Write dExc/d(density), shaped like the density
    #[arg(long, value_name = "OUT.npy")]
    pub vxc: Option<PathBuf>,
    /// Give dExc/dR at a fixed density matrix, in hartree/bohr
    #[arg(long)]
    pub gradient: bool,
    /// Leave the weight derivatives out of the gradient
    #[arg(long, requires = "gradient")]
    pub fixed_grid: bool,
    /// A change in the density, shaped like it, or a stack of such
    #[arg(long, value_name = "FILE.npy", requires = "fxc")]
    pub trial: Option<PathBuf>,
    /// Write dVxc/d(density) applied to the trial
    #[arg(long, value_name = "OUT.npy", requires = "trial")]
    pub fxc: Option<PathBuf>,
    /// Take the trial for a change in the spin density of a restricted system
    #[arg(long, requires = "trial")]
    pub triplet: bool,
    /// Split the electrons and Exc between the atoms, by the grid's partition
    #[arg(long)]
    pub by_atom: bool,
    /// Print one JSON object in place of the report
    #[arg(long)]
    pub json: bool,

    /// Write the density
    #[arg(long, value_name = "OUT.cube", help_heading = "Cube files")]
    pub cube_density: Option<PathBuf>,
    /// Write the spin density, alpha less beta
    #[arg(long, value_name = "OUT.cube", help_heading = "Cube files")]
    pub cube_spin: Option<PathBuf>,
    /// Write the semilocal XC energy per volume
    #[arg(long, value_name = "OUT.cube", help_heading = "Cube files")]
    pub cube_exc: Option<PathBuf>,
    /// The distance between points
    #[arg(long, value_name = "BOHR", default_value = "0.2", help_heading = "Cube files")]
    pub cube_spacing: f64,
    /// The room around the atoms
    #[arg(long, value_name = "BOHR", default_value = "5", help_heading = "Cube files")]
    pub cube_margin: f64,
}

impl OutputOptions {
    /// Each file that was asked for, with its option's name.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let all = [
            ("vxc", &self.vxc),
            ("fxc", &self.fxc),
            ("cube-density", &self.cube_density),
            ("cube-spin", &self.cube_spin),
            ("cube-exc", &self.cube_exc),
        ];
        all.into_iter().filter_map(|(name, path)| Some((name, path.as_ref()?)))
    }

    pub fn has_cubes(&self) -> bool {
        self.cube_density.is_some() || self.cube_spin.is_some() || self.cube_exc.is_some()
    }

    /// An option that was given and that is of one functional.
    pub fn option_for_one_functional(&self) -> Option<&'static str> {
        let given = [
            ("--vxc", self.vxc.is_some()),
            ("--gradient", self.gradient),
            ("--fxc", self.fxc.is_some()),
            ("--cube-exc", self.cube_exc.is_some()),
        ];
        given.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }
}
