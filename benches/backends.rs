//! Times each job on each backend. `cargo bench --bench backends -- caffeine/vxc` runs some of them.
//!
//! The GPU rows need a real GPU or `scripts/with-lavapipe`; each row names its device.

use std::hint::black_box;

use criterion::{Criterion, SamplingMode};
use xc_integrate::{
    Backend, Basis, BasisSet, Functional, GridSettings, Integrator, LengthUnit, Molecule, Settings, Vv10,
    read_xyz, superposed_atoms,
};

/// The reference backend would take minutes on more functions than this.
const MOST_REFERENCE_FUNCTIONS: usize = 30;

struct Problem {
    molecule: Molecule,
    basis: Basis,
    density: xc_integrate::ndarray::ArrayD<f64>,
}

impl Problem {
    fn new(name: &str, basis: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let molecule =
            read_xyz(format!("{}/molecules/{name}.xyz", env!("CARGO_MANIFEST_DIR")), LengthUnit::Angstrom)?;
        let set = BasisSet::bundled(basis)?;
        let basis = set.for_molecule(&molecule, None)?;
        let density =
            superposed_atoms(&molecule, &basis, |element| set.core_potential(element))?.into_lowest_spin();
        Ok(Self { molecule, basis, density })
    }
}

fn time_jobs(criterion: &mut Criterion, name: &str, problem: &Problem, settings: &Settings) {
    let Problem { molecule, basis, density } = problem;
    let mut integrator = match Integrator::new(molecule, basis, settings) {
        Ok(integrator) => integrator,
        Err(cause) => return eprintln!("no {} rows: {cause}", settings.backend),
    };
    let device = format!("{} ({})", settings.backend, integrator.backend().device);
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    let mut time = |job: &str, work: &mut dyn FnMut()| {
        group.bench_function(format!("{job}/{device}"), |bencher| bencher.iter(&mut *work));
    };
    time("set-up", &mut || drop(black_box(Integrator::new(molecule, basis, settings))));
    let [lda, gga, meta] = ["svwn5", "pbe", "r2scan"].map(|name| name.parse::<Functional>().unwrap());
    for functional in [&lda, &gga, &meta] {
        time(&format!("vxc/{functional}"), &mut || drop(integrator.exc_vxc(functional, density).unwrap()));
    }
    time("gradient/pbe", &mut || drop(integrator.gradient(&gga, density).unwrap()));
    time("kernel/pbe", &mut || {
        let kernel = integrator.kernel(&gga, density).unwrap();
        black_box(integrator.contract(&kernel, density).unwrap());
    });
    let mut nonlocal =
        Integrator::new(molecule, basis, &settings.clone().with_grid(settings.vv10_grid.clone())).unwrap();
    time("vv10", &mut || drop(nonlocal.exc_vxc(Vv10 { b: 6.0, c: 0.01 }, density).unwrap()));
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().configure_from_args();
    for (name, basis) in [("water", "def2-svp"), ("caffeine", "def2-tzvp"), ("progesterone", "6-31g*")] {
        let problem = Problem::new(name, basis)?;
        let is_small = problem.basis.function_count() <= MOST_REFERENCE_FUNCTIONS;
        for backend in [Backend::Cpu, Backend::Gpu].into_iter().chain(is_small.then_some(Backend::Reference))
        {
            let settings =
                Settings::default().with_grid(GridSettings::preset("fine".parse()?)).with_backend(backend);
            time_jobs(&mut criterion, name, &problem, &settings);
        }
    }
    criterion.final_summary();
    Ok(())
}
