//! `xc-integrate bench`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::ensure;
use clap::Args;
use xc_integrate::{Backend, InstructionSet, OutputFile, Profile, Settings, Stage};
use xc_integrate_gpu::Gpu;
use xc_integrate_portability::{Measurement, Peaks, StageWork, Table};

use super::problems::{Problem, RECIPES, Recipe};
use super::source;

/// After a first build, which compiles and uploads, builds repeat until they have taken this long.
const TIMING_SECONDS: f64 = 1.5;

#[derive(Args)]
pub struct BenchOptions {
    /// The file to write
    #[arg(long, value_name = "OUT")]
    csv: PathBuf,
    /// Run only this problem; repeat it for several
    #[arg(long, value_name = "NAME", value_parser = RECIPES.map(|recipe| recipe.molecule), ignore_case = true)]
    problem: Vec<String>,
    /// Run only on this backend
    #[arg(long, value_parser = ["cpu", "gpu"], ignore_case = true)]
    backend: Option<String>,
    /// What to call this machine's processor in the platforms' names [default: its model]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// A checkout of this version, whose lines are listed for code divergence
    #[arg(long, value_name = "FOLDER")]
    source: Option<PathBuf>,
    /// Write each problem's density and Vxc to this folder, to time other programs on them
    #[arg(long, value_name = "FOLDER")]
    arrays: Option<PathBuf>,
}

struct Platform {
    name: String,
    settings: Settings,
    /// Only a CPU's are measured, since only its stages are counted.
    peaks: Option<Peaks>,
}

pub fn execute(options: &BenchOptions) -> anyhow::Result<String> {
    let output = OutputFile::create(&options.csv, None::<&Path>)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.map_or(0, usize::from)).build()?;
    let table = pool.install(|| measure_all(options))?;
    output.write_with(|writer| table.write_csv(writer))?;
    let (failures, path) = (table.rows.iter().filter(|row| row.fom.is_none()).count(), options.csv.display());
    ensure!(failures == 0, "{failures} of {} runs failed; {path} has them without a time", table.rows.len());
    Ok(format!("wrote {path}"))
}

fn measure_all(options: &BenchOptions) -> anyhow::Result<Table> {
    let mut table = Table::default();
    if let Some(checkout) = &options.source {
        for backend in [Backend::Cpu, Backend::Gpu] {
            table.coverages.insert(source::key(backend), source::coverage(checkout, backend)?);
        }
    }
    let platforms = platforms(options)?;
    let is_named =
        |recipe: &Recipe| options.problem.iter().any(|name| name.eq_ignore_ascii_case(recipe.molecule));
    for recipe in RECIPES.iter().filter(|recipe| options.problem.is_empty() || is_named(recipe)) {
        let problem = Problem::new(recipe)?;
        eprintln!("{recipe}: Exc {:.10} hartree", problem.exact.exc);
        if let Some(folder) = &options.arrays {
            for (name, array) in [("density", &problem.density), ("vxc", &problem.exact.vxc)] {
                let path = folder.join(format!("{}-{name}.npy", recipe.molecule));
                OutputFile::create(path, [&options.csv])?.write_npy(array)?;
            }
        }
        table.rows.extend(platforms.iter().map(|platform| measure(recipe, &problem, platform)));
    }
    Ok(table)
}

fn platforms(options: &BenchOptions) -> anyhow::Result<Vec<Platform>> {
    let wants = |backend| options.backend.as_ref().is_none_or(|only| only.eq_ignore_ascii_case(backend));
    let (machine, threads) =
        (options.machine.clone().unwrap_or_else(super::processor_name), rayon::current_num_threads());
    let threads = format!("{threads} thread{}", if threads == 1 { "" } else { "s" });
    let mut platforms = Vec::new();
    for set in InstructionSet::available().filter(|_| wants("cpu")) {
        let mut settings = Settings::default().with_backend(Backend::Cpu);
        settings.instruction_set = set;
        let peaks = Some(Peaks::measure(set.level()));
        platforms.push(Platform { name: format!("{machine}, {set}, {threads}"), settings, peaks });
    }
    match wants("gpu").then(Gpu::open_any) {
        Some(Ok(gpu)) => {
            let name = format!("{}; host {machine}, {threads}", gpu.description());
            platforms.push(Platform {
                name,
                settings: Settings::default().with_backend(Backend::Gpu),
                peaks: None,
            });
        }
        Some(Err(cause)) if platforms.is_empty() => return Err(cause.into()),
        Some(Err(cause)) => eprintln!("no GPU is timed: {cause}"),
        None => {}
    }
    Ok(platforms)
}

/// A run that fails gets a row without a time.
fn measure(recipe: &Recipe, problem: &Problem, platform: &Platform) -> Measurement {
    let mut row = Measurement {
        problem: recipe.to_string(),
        platform: platform.name.clone(),
        application: "xc-integrate".to_owned(),
        coverage_key: Some(source::key(platform.settings.backend)),
        peaks: platform.peaks,
        ..Measurement::default()
    };
    match fastest_build(problem, &platform.settings) {
        Ok(Build { seconds, error_hartree, profile }) => {
            eprintln!("  {seconds:9.4} s  error {error_hartree:7.1e}  {}", platform.name);
            (row.fom, row.stages) = (Some(seconds), stages(&profile));
            row.architectural_efficiency = platform.peaks.map(|peaks| {
                let at_peak =
                    row.stages.iter().map(|stage| peaks.seconds_for(stage.double_flops, stage.single_flops));
                // Other work on the machine can make a measured peak too low.
                (at_peak.sum::<f64>() / seconds).min(1.0)
            });
        }
        Err(cause) => eprintln!("  failed on {}: {cause:#}", platform.name),
    }
    row
}

struct Build {
    seconds: f64,
    error_hartree: f64,
    profile: Profile,
}

fn fastest_build(problem: &Problem, settings: &Settings) -> anyhow::Result<Build> {
    let mut integrator = problem.integrator(settings)?;
    let mut build = || -> anyhow::Result<Build> {
        let start = Instant::now();
        let result = integrator.exc_vxc(&problem.functional, &problem.density)?;
        let seconds = start.elapsed().as_secs_f64();
        Ok(Build { seconds, error_hartree: problem.check(&result)?, profile: integrator.profile() })
    };
    let (mut fastest, start) = (build()?, Instant::now());
    while start.elapsed().as_secs_f64() < TIMING_SECONDS {
        fastest = std::cmp::min_by(fastest, build()?, |a, b| a.seconds.total_cmp(&b.seconds));
    }
    Ok(fastest)
}

/// Those that the backend timed.
fn stages(profile: &Profile) -> Vec<StageWork> {
    let work = |stage: Stage| StageWork {
        name: stage.to_string(),
        seconds: profile[stage].thread_seconds / rayon::current_num_threads() as f64,
        double_flops: profile[stage].double_flops,
        single_flops: profile[stage].single_flops,
        bytes: profile[stage].bytes,
    };
    Stage::ALL.into_iter().map(work).filter(|work| work.seconds > 0.0).collect()
}
