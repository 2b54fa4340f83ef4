//! The options of an integration.

mod input;
mod output;
mod work;

use std::num::NonZeroUsize;

use clap::Args;
use xc_integrate::{Functional, Settings};

pub use self::input::InputOptions;
pub use self::output::OutputOptions;
use self::work::WorkOptions;
use crate::command::grid_options::GridOptions;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub input: InputOptions,
    /// Such as svwn5, pbe, b3lyp or r2scan; for a hybrid, the semilocal part. Repeat it to compare several
    #[arg(long, value_name = "NAME", default_value = "pbe", help_heading = "Functional")]
    functional: Vec<Functional>,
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
    pub fn functionals(&self) -> Vec<Functional> {
        let chosen =
            |own: &Functional| if self.without_vv10 { own.clone().without_vv10() } else { own.clone() };
        self.functional.iter().map(chosen).collect()
    }

    pub fn settings(&self) -> Settings {
        self.work.settings().with_grid(self.grid.settings())
    }
}
