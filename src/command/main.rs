//! The `xc-integrate` command.

mod grid_options;
mod options;
mod problem;
mod report;
mod run;

use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

use crate::options::Options;
use crate::problem::Problem;

fn main() -> ExitCode {
    match execute(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn execute(options: &Options) -> anyhow::Result<()> {
    let problem = Problem::read(options)?;
    let outcome = run::run(options, &problem)?;
    let render = if options.json { report::json } else { report::text };
    writeln!(std::io::stdout(), "{}", render(options, &problem, &outcome)).context("cannot print the report")
}
