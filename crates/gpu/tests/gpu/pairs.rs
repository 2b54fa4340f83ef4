//! The VV10 pair sum.

use xc_integrate_core::pass::{Backend, PairSums, Pairs, Progress, Site};
use xc_integrate_core::reference::ReferenceBackend;
use xc_integrate_gpu::GpuBackend;

use crate::{CHAIN, GPUS};

pub fn sites(count: usize) -> Vec<Site> {
    let mut random = fastrand::Rng::with_seed(5);
    let site = |_| Site {
        position_bohr: [(); 3].map(|()| 6.0 * random.f64()),
        frequency: 0.01 + random.f64(),
        kappa: 1.0 + 5.0 * random.f64(),
        electrons: random.f64() - 0.1,
    };
    (0..count).map(site).collect()
}

fn values(sums: &PairSums, with_forces: bool) -> Vec<f64> {
    let forces = sums.by_position.into_iter().filter(|_| with_forces);
    [sums.value, sums.by_frequency, sums.by_kappa].into_iter().chain(forces).collect()
}

#[test]
fn pair_sums_match_the_reference_however_they_are_cut() {
    let (sites, progress) = (sites(700), Progress::default());
    for (targets, with_forces) in [(0..700, true), (333..590, false), (5..5, false)] {
        let pairs = Pairs { sites: &sites, targets, with_forces, progress: &progress };
        let wanted = ReferenceBackend::new(CHAIN.clone()).pair_sums(&pairs).unwrap();
        for gpu in &*GPUS {
            let [whole, cut] = [gpu.clone(), gpu.clone().with_memory(1)]
                .map(|gpu| GpuBackend::new(gpu, CHAIN.clone()).pair_sums(&pairs).unwrap());
            assert!(whole == cut && whole.len() == wanted.len());
            for (got, wanted) in whole.iter().zip(&wanted) {
                let mut both = values(got, with_forces).into_iter().zip(values(wanted, with_forces));
                assert!(both.all(|(a, b)| (a - b).abs() < 1e-13), "{got:?}, not {wanted:?}");
            }
        }
    }
}
