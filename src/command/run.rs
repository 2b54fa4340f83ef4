//! Runs and times the jobs that the options ask for, and writes their arrays.

use std::time::Instant;

use xc_integrate::ndarray::Array2;
use xc_integrate::{BackendInfo, Error, Integrator, OutputFile};

use super::options::Options;
use super::problem::Problem;

pub struct Outcome {
    pub backend: BackendInfo,
    pub points: usize,
    pub exc: f64,
    pub vv10: Option<f64>,
    pub electrons: f64,
    pub setup_seconds: f64,
    pub build: Timing,
    pub gradient: Option<(Array2<f64>, Timing)>,
    pub kernel: Option<Timing>,
}

/// The times of a job that ran once or more.
#[derive(Clone, Copy)]
pub struct Timing {
    pub first_seconds: f64,
    pub fastest_seconds: f64,
}

pub fn run(options: &Options, problem: &Problem) -> anyhow::Result<Outcome> {
    let vxc_file = options.vxc.as_ref().map(|path| OutputFile::create(path, options.inputs())).transpose()?;
    let fxc_file =
        options.fxc.as_ref().map(|path| OutputFile::create(path, options.inputs().chain(&options.vxc)));
    let (fxc_file, functional, density) = (fxc_file.transpose()?, &options.functional(), &problem.density);
    let (mut integrator, setup_seconds) =
        timed(|| Integrator::new(&problem.molecule, &problem.basis, &options.settings()))?;
    let (result, build) = repeat(options, || integrator.exc_vxc(functional, density))?;
    let gradient = || {
        let job = if options.fixed_grid { Integrator::fixed_grid_gradient } else { Integrator::gradient };
        Ok(job(&mut integrator, functional, density)?.gradient)
    };
    let gradient = options.gradient.then(|| repeat(options, gradient)).transpose()?;
    let response = problem.trials.as_ref().map(|trials| {
        let job = if options.triplet { Integrator::triplet_kernel } else { Integrator::kernel };
        repeat(options, || {
            job(&mut integrator, functional, density).and_then(|kernel| integrator.contract(&kernel, trials))
        })
    });
    let (changes, kernel) = response.transpose()?.unzip();
    fxc_file.zip(changes).map(|(file, changes)| file.write_npy(&changes)).transpose()?;
    vxc_file.map(|file| file.write_npy(&result.vxc)).transpose()?;
    Ok(Outcome {
        backend: integrator.backend().clone(),
        points: integrator.point_count(),
        exc: result.exc,
        vv10: result.vv10,
        electrons: result.electrons,
        setup_seconds,
        build,
        gradient,
        kernel,
    })
}

fn timed<T>(job: impl FnOnce() -> Result<T, Error>) -> Result<(T, f64), Error> {
    let start = Instant::now();
    Ok((job()?, start.elapsed().as_secs_f64()))
}

fn repeat<T>(options: &Options, mut job: impl FnMut() -> Result<T, Error>) -> anyhow::Result<(T, Timing)> {
    let (result, first_seconds) = timed(&mut job).map_err(|error| name_the_file(error, options))?;
    let mut fastest_seconds = first_seconds;
    for _ in 1..options.repeat.get() {
        fastest_seconds = fastest_seconds.min(timed(&mut job)?.1);
    }
    Ok((result, Timing { first_seconds, fastest_seconds }))
}

/// The library sees only arrays, so its errors lack the file that one came from.
fn name_the_file(error: Error, options: &Options) -> anyhow::Error {
    let path = match error {
        Error::Density(_) => options.density.as_ref(),
        Error::TrialShape { .. } | Error::TrialNotFinite { .. } => options.trial.as_ref(),
        Error::Vv10Kernel => return anyhow::anyhow!("{error} (--without-vv10)"),
        _ => None,
    };
    match path {
        Some(path) => anyhow::Error::new(error).context(path.display().to_string()),
        None => error.into(),
    }
}
