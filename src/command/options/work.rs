//! The options that say where and how exactly the work is done.

use std::num::NonZeroUsize;

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum, value_parser};
use xc_integrate::{Backend, Settings};

use crate::command::ranks::Ranks;

#[derive(Args)]
#[command(next_help_heading = "Work")]
pub struct WorkOptions {
    /// The error allowed in Exc and in any element of Vxc, against exact arithmetic on the same grid
    #[arg(long, value_name = "HARTREE", default_value = "1e-9", allow_negative_numbers = true)]
    tolerance: f64,
    /// Where the work runs
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    backend: BackendName,
    /// CPU threads of each process [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// GPUs that share the work
    #[arg(long, value_name = "N", default_value = "1")]
    gpus: NonZeroUsize,
    /// The most memory to take, on the host and on each GPU, such as 8GiB [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    pub memory: Option<usize>,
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

impl WorkOptions {
    /// The pool for all the work, so that the readers keep to the number of threads too.
    pub fn threads(&self, ranks: Ranks) -> anyhow::Result<rayon::ThreadPool> {
        let threads = self.threads.map_or_else(|| ranks.share_of_cores(), |threads| Ok(threads.into()))?;
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
        builder.build().context("the threads could not be started")
    }

    pub fn settings(&self) -> Settings {
        let backend = match self.backend {
            BackendName::Auto => Backend::Auto,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Gpu => Backend::Gpu,
            BackendName::Reference => Backend::Reference,
        };
        let mut settings = Settings::default().with_tolerance(self.tolerance).with_backend(backend);
        (settings.gpu_count, settings.gpu_memory_bytes) = (self.gpus, self.memory);
        settings
    }
}

fn parse_bytes(text: &str) -> anyhow::Result<usize> {
    let bytes = parse_size::parse_size(text)?;
    ensure!(bytes >= 1 << 20, "that is under 1 MiB; give a unit, as in 8GiB");
    Ok(bytes.try_into()?)
}
