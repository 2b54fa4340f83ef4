//! However a pass is cut up to fit a device, it gives the same bits.

use xc_integrate_core::pass::{Adjoint, Backend, Pass, PassError, Progress, Variables};
use xc_integrate_gpu::{GpuBackend, GpuUnavailable};

use crate::{CHAIN, GPUS, bits, densities, model, run};

/// Leaves 32 KiB for a slab, a region and a wave: three slabs or more, and one batch to each region and wave.
const TIGHT_BYTES: usize = 512 << 10;

#[test]
fn many_waves_regions_and_slabs_give_the_bits_of_one() {
    let (pointwise, matrices) = (model(Variables::Gradient, 0, 2, 1.0), densities(&CHAIN, 2));
    for gpu in &*GPUS {
        for adjoint in [Adjoint::Matrices, Adjoint::Gradient] {
            let pass = Pass { adjoint, ..Pass::new(&pointwise, &matrices) };
            let whole = bits(&run(gpu, &CHAIN, &pass));
            for memory_bytes in [TIGHT_BYTES, 32 << 20] {
                let mut backend = GpuBackend::new(gpu.clone().with_memory(memory_bytes), CHAIN.clone());
                for _ in 0..2 {
                    let is_same = bits(&backend.run(&pass).unwrap()) == whole;
                    assert!(is_same, "{}, {adjoint:?}, {memory_bytes} bytes", gpu.description());
                }
            }
        }
    }
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let (pointwise, matrices) = (model(Variables::Gradient, 0, 2, 1.0), densities(&CHAIN, 2));
    for gpu in &*GPUS {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            bits(&pool.install(|| run(gpu, &CHAIN, &Pass::new(&pointwise, &matrices))))
        });
        assert!(one == five, "{}", gpu.description());
    }
}

#[test]
fn what_cannot_fit_is_refused_with_its_size() {
    let (pointwise, matrices) = (model(Variables::Gradient, 0, 2, 1.0), densities(&CHAIN, 2));
    let gpu = &GPUS[0];
    assert_eq!(gpu.check_fits(&CHAIN.basis), Ok(()));
    let small = gpu.clone().with_memory(100 << 10);
    assert!(matches!(small.check_fits(&CHAIN.basis), Err(GpuUnavailable::TooSmall { functions: 104, .. })));
    for (gpu, words) in
        [(small, "memory budget"), (gpu.clone().with_binding_bytes(64 << 10), "a buffer may have")]
    {
        let error = GpuBackend::new(gpu, CHAIN.clone()).run(&Pass::new(&pointwise, &matrices)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_pass_reports_progress_and_can_be_cancelled() {
    let (pointwise, matrices) = (model(Variables::Gradient, 0, 2, 1.0), densities(&CHAIN, 2));
    for gpu in &*GPUS {
        let (mut backend, progress) = (GpuBackend::new(gpu.clone(), CHAIN.clone()), Progress::default());
        let pass = Pass { progress: &progress, ..Pass::new(&pointwise, &matrices) };
        progress.cancel();
        assert_eq!(backend.run(&pass).err(), Some(PassError::Cancelled));
        progress.resume();
        backend.run(&pass).unwrap();
        assert_eq!(progress.fraction(), 1.0);
    }
}
