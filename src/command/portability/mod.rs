//! The subcommands that show how well the library runs on the hardware at hand.

mod bench;
mod devices;
mod problems;
mod report;
mod source;
mod tune;

use clap::Subcommand;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

#[derive(Subcommand)]
pub enum Portability {
    /// List the CPU and each GPU adapter: its precision, its self-test, and whether `--backend auto` takes it
    Devices,
    /// Time the variants of the shaders on the GPU, and keep the times for later runs to choose by
    Tune,
    /// Time a fixed set of problems on each instruction set and the GPU, check the results, and write a CSV file
    Bench(bench::BenchOptions),
    /// Merge the CSV files of any machines and programs into one HTML page
    Report(report::ReportOptions),
}

impl Portability {
    /// Gives the text for standard output.
    pub fn execute(&self) -> anyhow::Result<String> {
        match self {
            Self::Devices => Ok(devices::execute()),
            Self::Tune => tune::execute(),
            Self::Bench(options) => bench::execute(options),
            Self::Report(options) => report::execute(options),
        }
    }
}

fn processor_name() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
    brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| std::env::consts::ARCH.to_owned())
}
