//! The `xc-integrate` command. It is in the library so that the Python package can bring it too.
//!
//! `entries` reads the files, `problem` gives each geometry its basis and density, `run` does its jobs, and
//! `report` shows what came out.

mod balance;
mod cubes;
mod entries;
mod functionals;
mod grid_options;
mod integrate;
mod memory;
#[cfg(feature = "mpi")]
mod mpi;
mod options;
mod portability;
mod problem;
mod progress;
mod ranks;
mod report;
mod run;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

use self::options::Options;
use self::ranks::{OtherFailed, Ranks};

/// Integrates the exchange-correlation energy and potential matrix of a molecule's density.
#[derive(Parser)]
#[command(
    name = "xc-integrate",
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true
)]
struct Command {
    #[command(subcommand)]
    subcommand: Option<portability::Portability>,
    #[command(flatten)]
    options: Options,
}

/// Runs the command. The first argument is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    match execute(&Command::parse_from(arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<OtherFailed>() => ExitCode::FAILURE,
        Err(error) => {
            let lines: Vec<_> = format!("{error:#}").lines().map(report::printable).collect();
            eprintln!("error: {}", lines.join("\n"));
            ExitCode::FAILURE
        }
    }
}

/// Nothing reaches standard output unless all the work succeeded.
fn execute(command: &Command) -> anyhow::Result<()> {
    let options = &command.options;
    let work = |ranks: Ranks| {
        let text = if let Some(subcommand) = &command.subcommand {
            subcommand.execute()?
        } else if options.list_functionals {
            functionals::list()?
        } else {
            options.work.threads(ranks)?.install(|| integrate::execute(options, ranks))?
        };
        Ok(ranks.is_first().then_some(text))
    };
    let Some(text) = Ranks::run(work)? else { return Ok(()) };
    writeln!(std::io::stdout(), "{text}").context("cannot print the report")
}
