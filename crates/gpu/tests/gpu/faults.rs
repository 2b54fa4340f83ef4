//! A fault of the device is an error: never a panic, a hang or a wrong number.

use xc_integrate_core::pass::{Backend, Pairs, Pass, PassError, Progress, Variables};
use xc_integrate_gpu::{Fault, Gpu, GpuBackend};

use crate::pairs::sites;
use crate::{GPUS, TOLERANCE, bits, chain, densities, model, run};

/// A device of the test's own, since faults are shared between clones.
fn reopen(gpu: &Gpu) -> Gpu {
    gpu.adapter().open().unwrap().with_memory(64 << 10)
}

#[test]
fn every_failed_allocation_is_an_error_and_the_backend_recovers() {
    let plan = chain(2, 0.0, TOLERANCE);
    let (pointwise, matrices) = (model(Variables::Density, 0, 1, 1.0), densities(&plan, 1));
    let (pass, gpu) = (Pass::new(&pointwise, &matrices), reopen(&GPUS[0]));
    let wanted = bits(&run(&gpu, &plan, &pass));
    let mut backend = GpuBackend::new(gpu.clone(), plan);
    for chances in 0.. {
        gpu.inject(Fault::Allocation, chances);
        match backend.run(&pass) {
            Err(error) => assert!(matches!(error, PassError::Device(_)), "{error}"),
            Ok(output) => {
                assert!(chances > 30 && bits(&output) == wanted, "allocation {chances} failed unnoticed");
                break;
            }
        }
    }
}

#[test]
fn a_lost_device_is_an_error_from_then_on() {
    let (plan, sites, progress) = (chain(2, 0.0, TOLERANCE), sites(10), Progress::default());
    let (pointwise, matrices) = (model(Variables::Density, 0, 1, 1.0), densities(&plan, 1));
    let pairs = Pairs { sites: &sites, targets: 0..10, with_forces: false, progress: &progress };
    // A pass of two waves makes three submissions, and waits for each.
    for (gpu, fault, chances) in [
        (&GPUS[0], Fault::Loss, 0),
        (&GPUS[0], Fault::Loss, 2),
        (&GPUS[0], Fault::PanicInWait, 1),
        (&GPUS[1], Fault::Loss, 1),
    ] {
        let gpu = reopen(gpu);
        gpu.inject(fault, chances);
        let mut backend = GpuBackend::new(gpu.clone(), plan.clone());
        for _ in 0..2 {
            let error = backend.run(&Pass::new(&pointwise, &matrices)).unwrap_err();
            assert!(matches!(error, PassError::Device(_)), "{fault:?}: {error}");
        }
        assert_eq!(backend.pair_sums(&pairs).is_err(), gpu.adapter().has_f64());
    }
}
