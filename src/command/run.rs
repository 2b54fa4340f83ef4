//! Runs and times one geometry's jobs, and writes their arrays.

use std::time::Instant;

use xc_integrate::ndarray::{Array1, Array2, ArrayD};
use xc_integrate::{BackendInfo, Error, Family, Functional, Integrator, Settings};

use super::balance::Balance;
use super::cubes;
use super::entries::Entry;
use super::integrate::Outputs;
use super::options::Options;
use super::problem::Problem;
use super::progress::ProgressBar;
use super::ranks::{Additive, Ranks};

pub struct Outcome {
    pub backend: BackendInfo,
    pub ranks: usize,
    pub points: usize,
    pub energies: Energies,
    pub balance: Balance,
    pub by_atom: Option<ByAtom>,
    pub setup_seconds: f64,
    /// Of Exc and Vxc or, for several functionals, of their energies.
    pub build: Timing,
    pub gradient: Option<(Array2<f64>, Timing)>,
    pub kernel: Option<Timing>,
}

pub struct Energies {
    /// One for each functional.
    pub exc: Vec<f64>,
    electrons: f64,
    /// These two are known only with one functional.
    pub vv10: Option<f64>,
    pub spin_electrons: Option<[f64; 2]>,
}

pub struct ByAtom {
    pub electrons: Array1<f64>,
    /// One for each functional.
    pub exc: Vec<Array1<f64>>,
}

impl Additive for ByAtom {
    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        self.electrons.iter_mut().chain(self.exc.iter_mut().flatten())
    }
}

/// The times of a job that ran once or more.
#[derive(Clone, Copy)]
pub struct Timing {
    pub first_seconds: f64,
    pub fastest_seconds: f64,
}

pub struct Runner<'a> {
    pub options: &'a Options,
    pub functionals: &'a [Functional],
    pub entry: &'a Entry,
    pub problem: &'a Problem,
    pub bar: &'a ProgressBar,
    pub ranks: Ranks,
}

impl Runner<'_> {
    /// Leaves its device in `settings`, for the next geometry. No file is written before the jobs are done.
    pub fn run(&self, settings: &mut Settings, outputs: &mut Outputs) -> anyhow::Result<Outcome> {
        self.bar.show("set-up");
        let (mut integrator, setup_seconds) =
            self.timed(|| Integrator::new(self.entry.molecule(), self.entry.basis(), settings))?;
        settings.device = Some(integrator.device().clone());
        let (outcome, arrays) = self.jobs(&mut integrator, setup_seconds)?;
        drop(integrator);
        if self.ranks.is_first() {
            cubes::write(self, &settings.clone().with_part(0, 1), outputs)?;
        }
        self.bar.show("writing");
        for (name, array) in ["vxc", "fxc"].into_iter().zip(arrays) {
            outputs.remove(name).zip(array).map(|(file, array)| file.write_npy(&array)).transpose()?;
        }
        Ok(outcome)
    }

    /// Also gives the potential and the response, if they were made.
    fn jobs(
        &self,
        integrator: &mut Integrator,
        setup_seconds: f64,
    ) -> anyhow::Result<(Outcome, [Option<ArrayD<f64>>; 2])> {
        let wants_atoms = self.options.output.by_atom;
        let (energies, by_atom, vxc, build) = if let [functional] = self.functionals {
            let (result, build) =
                self.repeat("Exc + Vxc", || integrator.exc_vxc(functional, &self.problem.density))?;
            let (vv10, spin_electrons) = (result.vv10, Some(result.spin_electrons));
            let energies =
                Energies { exc: vec![result.exc], electrons: result.electrons, vv10, spin_electrons };
            self.bar.show("Exc by atom");
            let by_atom = wants_atoms.then(|| self.timed(|| self.by_atom(integrator))).transpose()?;
            (energies, by_atom.map(|(split, _)| split), Some(result.vxc), build)
        } else {
            let (split, build) = self.repeat("energies", || self.by_atom(integrator))?;
            let exc = split.exc.iter().map(|parts| parts.sum()).collect();
            let energies =
                Energies { exc, electrons: split.electrons.sum(), vv10: None, spin_electrons: None };
            (energies, wants_atoms.then_some(split), None, build)
        };
        let gradient = self.options.output.gradient.then(|| self.gradient(integrator)).transpose()?;
        let response = self.problem.trials.as_ref().map(|trials| self.response(integrator, trials));
        let (changes, kernel) = response.transpose()?.unzip();
        let balance = Balance::new(self.entry, self.problem, energies.electrons);
        let (backend, ranks) = (integrator.backend().clone(), self.ranks.count);
        let points = self.ranks.add_up(integrator.point_count() as f64)? as usize;
        let outcome = Outcome {
            backend,
            ranks,
            points,
            energies,
            balance,
            by_atom,
            setup_seconds,
            build,
            gradient,
            kernel,
        };
        Ok((outcome, [vxc, changes]))
    }

    /// The electrons come from the same pass, as the energy of a functional that is the density.
    fn by_atom(&self, integrator: &mut Integrator) -> Result<ByAtom, Error> {
        let mut all = vec![Functional::custom("density", Family::Lda, |gas| gas.total.density)];
        all.extend_from_slice(self.functionals);
        let mut parts = integrator.energies(&all, &self.problem.density)?.into_iter().map(|own| own.by_atom);
        Ok(ByAtom { electrons: parts.next().unwrap_or_default(), exc: parts.collect() })
    }

    fn gradient(&self, integrator: &mut Integrator) -> anyhow::Result<(Array2<f64>, Timing)> {
        let job = if self.options.output.fixed_grid {
            Integrator::fixed_grid_gradient
        } else {
            Integrator::gradient
        };
        self.repeat("gradient", || Ok(job(integrator, &self.functionals[0], &self.problem.density)?.gradient))
    }

    fn response(
        &self,
        integrator: &mut Integrator,
        trials: &ArrayD<f64>,
    ) -> anyhow::Result<(ArrayD<f64>, Timing)> {
        let job = if self.options.output.triplet { Integrator::triplet_kernel } else { Integrator::kernel };
        self.repeat("kernel", || {
            let kernel = job(integrator, &self.functionals[0], &self.problem.density)?;
            integrator.contract(&kernel, trials)
        })
    }

    /// The time includes adding up the processes' results.
    fn timed<T: Additive>(&self, job: impl FnOnce() -> Result<T, Error>) -> anyhow::Result<(T, f64)> {
        let start = Instant::now();
        let own = job().map_err(|error| self.name_the_file(error))?;
        Ok((self.ranks.add_up(own)?, start.elapsed().as_secs_f64()))
    }

    fn repeat<T: Additive>(
        &self,
        stage: &'static str,
        mut job: impl FnMut() -> Result<T, Error>,
    ) -> anyhow::Result<(T, Timing)> {
        self.bar.show(stage);
        let (mut result, first_seconds) = self.timed(&mut job)?;
        let mut fastest_seconds = first_seconds;
        for _ in 1..self.options.repeat.get() {
            drop(result);
            let seconds;
            (result, seconds) = self.timed(&mut job)?;
            fastest_seconds = fastest_seconds.min(seconds);
        }
        Ok((result, Timing { first_seconds, fastest_seconds }))
    }

    /// The library sees only arrays, so its errors lack the file that one came from.
    fn name_the_file(&self, error: Error) -> anyhow::Error {
        let path = match error {
            Error::Density(_) | Error::Pass(_) => self.options.input.density.as_ref(),
            Error::TrialShape { .. } | Error::TrialNotFinite { .. } => self.options.output.trial.as_ref(),
            Error::Vv10Kernel => return anyhow::anyhow!("{error} (--without-vv10)"),
            Error::Tolerance { .. } | Error::NoGpu(_) => return error.into(),
            _ => None,
        };
        anyhow::Error::new(error)
            .context(path.map_or_else(|| self.entry.name(), |path| path.display().to_string()))
    }
}
