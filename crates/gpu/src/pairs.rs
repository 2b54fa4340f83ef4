//! The VV10 pair sum, in submissions that each take a stretch of targets past a stretch of sites.

use wgpu::Buffer;
use xc_integrate_core::pass::{PairSums, Pairs, PassError, Site};
use xc_integrate_core::plan::Precision;

use crate::budget::F64_COST;
use crate::device::Gpu;
use crate::records::{POINTS, PairSite};
use crate::source;

/// Enough invocations to fill the largest GPU.
const MOST_TARGETS: usize = 1 << 18;

/// The operations of one pair, with the division as ten.
const PAIR_FLOPS: usize = 48;

/// One target's sums, as `pairs.wgsl` lays them out.
type Sums = [f64; 6];

pub fn pair_sums(gpu: &Gpu, pairs: &Pairs) -> Result<Vec<PairSums>, PassError> {
    let whole_tiles = |count: usize| (count / POINTS).max(1) * POINTS;
    let most_sites = whole_tiles(gpu.budget.wave_bytes() / size_of::<PairSite>());
    let target_step =
        pairs.targets.len().next_multiple_of(POINTS).clamp(POINTS, MOST_TARGETS.min(most_sites));
    let site_step =
        whole_tiles(gpu.budget.submission_flops / (F64_COST * PAIR_FLOPS * target_step)).min(most_sites);
    pairs
        .progress
        .begin(pairs.targets.len().div_ceil(target_step) * pairs.sites.len().div_ceil(site_step))?;
    let source =
        source::prelude(Precision::Double, true) + &source::constant("WITH_FORCES", pairs.with_forces);
    let pipeline = gpu.pipeline(source + xc_integrate_shaders::PAIRS, None)?;
    let layout = pipeline.get_bind_group_layout(0);

    let mut all_sums = Vec::with_capacity(pairs.targets.len());
    for targets in pairs.sites[pairs.targets.clone()].chunks(target_step) {
        let workgroups = targets.len().div_ceil(POINTS);
        let (own, sums) =
            (upload(gpu, targets)?, gpu.buffer("pair sums", workgroups * POINTS * size_of::<Sums>())?);
        let mut in_flight = None;
        for sites in pairs.sites.chunks(site_step) {
            let group = gpu.bind(&layout, &[&own, &upload(gpu, sites)?, &sums]);
            if let Some(earlier) =
                in_flight.replace(gpu.submit(&[(&pipeline, &group, [workgroups, 1, 1])], &[])?)
            {
                gpu.finish(earlier)?;
            }
            pairs.progress.advance(1)?;
        }
        let returned = gpu.finish(gpu.submit(&[], &[(&sums, targets.len() * size_of::<Sums>())])?)?;
        all_sums.extend(returned.part::<Sums>(0).iter().map(|&[value, by_kappa, by_frequency, x, y, z]| {
            PairSums {
                value,
                by_frequency: -by_frequency,
                by_kappa: -by_kappa,
                by_position: [x, y, z].map(|sum| -2.0 * sum),
            }
        }));
    }
    Ok(all_sums)
}

/// Fills up the last tile with sites that have no electrons.
fn upload(gpu: &Gpu, sites: &[Site]) -> Result<Buffer, PassError> {
    let record = |&Site { position_bohr: [x, y, z], frequency, kappa, electrons }: &Site| PairSite {
        x,
        y,
        z,
        frequency,
        kappa,
        electrons,
    };
    let mut records: Vec<_> = sites.iter().map(record).collect();
    records.resize(sites.len().next_multiple_of(POINTS), PairSite { electrons: 0.0, ..records[0] });
    gpu.upload("sites", &records)
}
