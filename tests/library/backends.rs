//! The fast backends against the plain one, and against themselves.

use xc_integrate::ndarray::{ArrayD, Axis, stack};
use xc_integrate::{Backend, Functional, Integrator, Settings, Vv10};

use crate::case::{Case, FAMILIES, FAST_BACKENDS, assert_close, coarse, functional};

/// The energy, potential, gradient and, where there is a kernel, response.
fn every_job(integrator: &mut Integrator, functional: &Functional, case: &Case) -> Vec<ArrayD<f64>> {
    let build = integrator.exc_vxc(functional, &case.density).unwrap();
    let numbers = xc_integrate::ndarray::arr1(&[build.exc, build.electrons]).into_dyn();
    let gradient = integrator.gradient(functional, &case.density).unwrap().gradient.into_dyn();
    let kernel = integrator.kernel(functional, &case.density).ok();
    let response = kernel.map(|kernel| integrator.contract(&kernel, &case.trial(4)).unwrap());
    [numbers, build.vxc, gradient].into_iter().chain(response).collect()
}

fn assert_backends_agree(case: &Case, functionals: &[&str]) {
    let mut reference = case.integrator(&coarse(Backend::Reference));
    let mut fast = FAST_BACKENDS.map(|backend| case.integrator(&coarse(backend)));
    for functional in functionals.iter().map(|name| functional(name)) {
        let wanted = every_job(&mut reference, &functional, case);
        for integrator in &mut fast {
            let got = every_job(integrator, &functional, case);
            assert_eq!(got.len(), wanted.len());
            let jobs = [("energy", 1e-9), ("Vxc", 1e-9), ("gradient", 1e-8), ("response", 1e-8)];
            for ((got, wanted), (job, allowed)) in got.iter().zip(&wanted).zip(jobs) {
                let what = format!("{job} of {}, {functional}, {}", case.name, integrator.backend().backend);
                assert_close(&what, got, wanted, allowed);
            }
        }
    }
}

#[test]
fn backends_agree_on_a_closed_shell() {
    assert_backends_agree(&Case::water(), &FAMILIES);
}

#[test]
fn backends_agree_on_an_open_shell() {
    assert_backends_agree(&Case::amino(), &["pbe", "r2scan-l", "wb97m-v"]);
}

#[test]
fn backends_agree_on_a_non_collinear_spin() {
    assert_backends_agree(&Case::non_collinear(), &["blyp"]);
}

#[test]
fn bits_repeat_from_run_to_run_and_for_any_thread_count() {
    let case = Case::counterpoise();
    for (backend, name) in [(Backend::Cpu, "pbe"), (Backend::Cpu, "wb97m-v"), (Backend::Gpu, "pbe")] {
        let run = |integrator: &mut Integrator| every_job(integrator, &functional(name), &case);
        let mut first = case.integrator(&coarse(backend).with_threads(1));
        let wanted = run(&mut first);
        first.exc_vxc(&functional("svwn5"), 3.0 * &case.density).unwrap();
        assert!(run(&mut first) == wanted, "{name} on the {backend}, after other work");
        for threads in [2, 5] {
            let got = run(&mut case.integrator(&coarse(backend).with_threads(threads)));
            assert!(got == wanted, "{name} on the {backend} with {threads} threads");
        }
    }
}

#[test]
fn each_of_many_trials_is_exact_relative_to_its_own_size() {
    let (case, pbe) = (Case::amino(), functional("pbe"));
    let sizes = [1.0, 1e-200, 1e200, 0.0, -3e-9, 1e5, 7.0];
    let trials: Vec<_> = (0..sizes.len()).map(|seed| case.trial(seed as u64)).collect();
    let scaled: Vec<_> = trials.iter().zip(sizes).map(|(trial, size)| trial * size).collect();
    let views: Vec<_> = scaled.iter().map(|trial| trial.view()).collect();
    let mut exact = case.integrator(&coarse(Backend::Cpu).with_tolerance(1e-13));
    let exact_kernel = exact.kernel(&pbe, &case.density).unwrap();
    for backend in FAST_BACKENDS {
        let mut integrator = case.integrator(&coarse(backend));
        let kernel = integrator.kernel(&pbe, &case.density).unwrap();
        let responses = integrator.contract(&kernel, &stack(Axis(0), &views).unwrap()).unwrap();
        for ((got, trial), size) in responses.outer_iter().zip(&trials).zip(sizes) {
            let wanted = exact.contract(&exact_kernel, trial).unwrap() * size;
            assert_close(&format!("size {size:e} on the {backend}"), got, &wanted, 1e-8 * size.abs());
        }
    }
}

#[test]
fn several_gpus_give_what_one_does() {
    let (case, mut settings) = (Case::amino(), coarse(Backend::Gpu));
    let mut one = case.integrator(&settings);
    // With one adapter at hand, this opens it three times.
    settings.gpu_count = 3.try_into().unwrap();
    let mut three = case.integrator(&settings);
    let vv10 = Vv10 { b: 6.0, c: 0.01 };
    let [got, wanted] = [&mut three, &mut one].map(|integrator| {
        let nonlocal = integrator.exc_vxc(vv10, &case.density).unwrap().vxc;
        [every_job(integrator, &functional("svwn5"), &case), vec![nonlocal]].concat()
    });
    got.iter().zip(&wanted).for_each(|(got, wanted)| assert_close("three against one", got, wanted, 1e-12));
}

#[test]
fn a_small_job_waits_for_no_gpu() {
    let integrator = Case::water().integrator(&Settings::default());
    assert_eq!(integrator.backend().backend, Backend::Cpu);
    assert!(integrator.backend().reason.contains("too small"));
}

#[test]
fn gradients_from_orbitals_match_the_reference_and_take_fewer_flops() {
    // Five orbitals in 82 functions; the second density has full rank.
    let case = Case::counterpoise();
    let full = &case.density + 1e-3 * xc_integrate::ndarray::Array2::<f64>::eye(case.basis.function_count());
    let [mut cpu, mut reference] =
        [Backend::Cpu, Backend::Reference].map(|backend| case.integrator(&coarse(backend)));
    for functional in ["svwn5", "pbe", "tpss", "r2scan-l"].map(functional) {
        let flops = [&case.density, &full].map(|density| {
            let [got, wanted] =
                [&mut cpu, &mut reference].map(|own| own.gradient(&functional, density).unwrap().gradient);
            assert_close(functional.name(), &got, &wanted, 1e-8);
            cpu.profile()[xc_integrate::Stage::Density].double_flops
        });
        assert!(flops[0] < flops[1], "{functional}: {flops:?}");
    }
}
