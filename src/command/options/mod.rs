//! The options of an integration.

mod input;
mod output;
mod work;

use std::num::NonZeroUsize;

use clap::Args;
use xc_integrate::{Functional, FunctionalError, GridSettings, Settings};

pub use self::input::InputOptions;
pub use self::output::OutputOptions;
use self::work::WorkOptions;
use crate::command::grid_options::GridOptions;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub input: InputOptions,
    /// A name such as b3lyp, a Libxc number, or a mixture such as "0.75*pbe_x + pbe_c"; for a hybrid, the
    /// semilocal part. Repeat it to compare several
    #[arg(long, value_name = "NAME", default_value = "pbe", help_heading = "Functional")]
    functional: Vec<Functional>,
    /// The range separation, in place of the functional's own
    #[arg(long, value_name = "PER_BOHR", allow_negative_numbers = true, help_heading = "Functional")]
    omega: Option<f64>,
    /// List the functionals, and what must be added to each
    #[arg(long, exclusive = true, help_heading = "Functional")]
    pub list_functionals: bool,
    /// Leave out the functional's VV10 part, for which there is no kernel
    #[arg(long, help_heading = "Functional")]
    without_vv10: bool,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub grid: GridOptions,
    #[command(flatten)]
    pub work: WorkOptions,
    /// Evaluate N times and report the fastest
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Work")]
    pub repeat: NonZeroUsize,
}

impl Options {
    /// One or more.
    pub fn functionals(&self) -> Result<Vec<Functional>, FunctionalError> {
        let chosen = |own: &Functional| {
            let own = if self.without_vv10 { own.clone().without_vv10() } else { own.clone() };
            match self.omega {
                Some(omega) => own.with_omega(omega),
                None => Ok(own),
            }
        };
        self.functional.iter().map(chosen).collect()
    }

    pub fn settings(&self) -> Settings {
        let mut settings = self.work.settings().with_grid(self.grid.settings());
        settings.vv10_grid = GridSettings::preset(self.grid.vv10_grid);
        settings
    }
}
