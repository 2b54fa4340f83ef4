//! The `xc-integrate` command. It is in the library so that the Python package can bring it too.

mod grid_options;
mod options;
mod problem;
mod report;
mod run;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

use self::options::Options;
use self::problem::Problem;

/// Runs the command. The first argument is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    match execute(&Options::parse_from(arguments)) {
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
