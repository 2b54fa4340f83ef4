//! The VV10 pair sum: a few vectors of targets in registers, while the sites stream past.
//!
//! Each pair of chunks is tried in f32, and done again in f64 if it proves large. Values are scaled by a factor that
//! keeps changing before they are narrowed, so that rounding errors are independent, and add as a root of squares.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use xc_integrate_core::pass::{ALL_DOUBLE_TOLERANCE, PairSums, Pairs, PassError, Site};

use crate::lanes::{Block, CHUNK_POINTS, Real, Row, add_scaled, weighted_sum};

/// What the f32 errors of all pairs of chunks may add up to, as a share of the tolerance, over what f32 errs by.
const SINGLE_SHARE: f64 = 0.1 / 1e-7;

/// The chunks of sites that share a factor.
const CHUNKS_A_FACTOR: usize = 8;

/// Positions count from a chunk's first target. f32 would blur a chunk that is wider than this.
const WIDEST_BOHR: f64 = 64.0;

/// Electrons are multiplied by this, which keeps the smallest terms from turning subnormal in f32.
const ELECTRON_SCALE: f64 = (1u64 << 60) as f64;

/// The value, then minus its derivatives by κ, by ω and by twice the position.
type Sums<T> = [Row<T>; 6];

pub fn pair_sums(level: Level, pairs: &Pairs, tolerance: f64) -> Result<Vec<PairSums>, PassError> {
    // Chunks do not depend on which sites are the targets, so neither does the rounding.
    let own = pairs.targets.start / CHUNK_POINTS..pairs.targets.end.div_ceil(CHUNK_POINTS);
    pairs.progress.begin(own.len())?;
    let chunks: Vec<_> = pairs.sites.par_chunks(CHUNK_POINTS).map(Sites::smallest_first).collect();
    let mut sums = vec![PairSums::default(); own.len() * CHUNK_POINTS];
    sums.par_chunks_mut(CHUNK_POINTS).zip(own).try_for_each(|(sums, index)| {
        let targets = Sites::new(pairs.sites.chunks(CHUNK_POINTS).nth(index).expect("targets are sites"));
        let rows = if pairs.with_forces {
            dispatch!(level, simd => sums_of_chunk::<_, 6>(simd, &targets, &chunks, index, tolerance))
        } else {
            dispatch!(level, simd => sums_of_chunk::<_, 3>(simd, &targets, &chunks, index, tolerance))
        };
        for (index, sums) in sums.iter_mut().enumerate() {
            let [value, by_kappa, by_frequency, x, y, z] = rows.each_ref().map(|row| row[index]);
            let by_position = [x, y, z].map(|sum| -2.0 * sum);
            *sums = PairSums { value, by_frequency: -by_frequency, by_kappa: -by_kappa, by_position };
        }
        pairs.progress.advance(1)
    })?;
    Ok(sums.into_iter().skip(pairs.targets.start % CHUNK_POINTS).take(pairs.targets.len()).collect())
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sites<T> {
    position_bohr: [Row<T>; 3],
    frequency: Row<T>,
    kappa: Row<T>,
    electrons: Row<T>,
}

impl Sites<f64> {
    /// A short chunk is filled up with sites that have no electrons.
    fn new(sites: &[Site]) -> Self {
        let row =
            |field: &dyn Fn(&Site) -> f64| std::array::from_fn(|index| field(&sites[index % sites.len()]));
        Self {
            position_bohr: [0, 1, 2].map(|axis| row(&|site| site.position_bohr[axis])),
            frequency: row(&|site| site.frequency),
            kappa: row(&|site| site.kappa),
            electrons: std::array::from_fn(|index| sites.get(index).map_or(0.0, |site| site.electrons)),
        }
    }

    /// A term that is added to a far larger sum in f32 is lost, and such errors would all have one sign.
    fn smallest_first(sites: &[Site]) -> Self {
        let mut sites = sites.to_vec();
        sites.sort_by_key(|site| site.electrons.abs().to_bits());
        Self::new(&sites)
    }
}

impl Sites<f32> {
    fn zeros() -> Self {
        let row = [0.0; CHUNK_POINTS];
        Self { position_bohr: [row; 3], frequency: row, kappa: row, electrons: row }
    }

    /// Multiplies each g by `factor`, and the electrons by its cube, which leaves the terms as they are.
    #[simd]
    fn set_scaled<S: Simd>(&mut self, _simd: S, source: &Sites<f64>, origin_bohr: [f64; 3], factor: f64) {
        for (axis, origin) in origin_bohr.into_iter().enumerate() {
            narrow(&mut self.position_bohr[axis], &source.position_bohr[axis], origin, 1.0);
        }
        narrow(&mut self.frequency, &source.frequency, 0.0, factor);
        narrow(&mut self.kappa, &source.kappa, 0.0, factor);
        narrow(&mut self.electrons, &source.electrons, 0.0, ELECTRON_SCALE * factor.powi(3));
    }
}

#[inline(always)]
fn narrow(target: &mut Row<f32>, source: &Row<f64>, origin: f64, factor: f64) {
    for (target, value) in target.iter_mut().zip(source) {
        *target = ((value - origin) * factor) as f32;
    }
}

/// The first `COUNT` sums of one chunk's targets over all sites.
#[simd]
fn sums_of_chunk<S: Simd, const COUNT: usize>(
    simd: S,
    targets: &Sites<f64>,
    chunks: &[Sites<f64>],
    seed: usize,
    tolerance: f64,
) -> Sums<f64> {
    let count = chunks.len() as f64;
    let origin_bohr = targets.position_bohr.each_ref().map(|row| row[0]);
    let is_narrow = |row: &Row<f64>| row.iter().all(|place| (place - row[0]).abs() < WIDEST_BOHR);
    let tries_single = tolerance > ALL_DOUBLE_TOLERANCE && targets.position_bohr.iter().all(is_narrow);
    // The energy gathers errors from every pair of chunks. An element of V weighs the targets of one chunk with
    // at most one electron, and gathers errors from each chunk of sites.
    let least_electrons = 1.0 / (CHUNK_POINTS as f64 * count.sqrt());
    let shares = targets.electrons.map(|electrons| electrons.abs().max(least_electrons) as f32);
    let allowed = (ELECTRON_SCALE * SINGLE_SHARE * tolerance / count) as f32;

    let (mut totals, mut random) = ([[0.0; CHUNK_POINTS]; 6], fastrand::Rng::with_seed(seed as u64));
    let ([mut narrow_targets, mut narrow_sites], mut factor) = ([Sites::zeros(); 2], 1.0);
    for (index, sites) in chunks.iter().enumerate() {
        if tries_single {
            if index % CHUNKS_A_FACTOR == 0 {
                factor = 1.0 + random.f64();
                narrow_targets.set_scaled(simd, targets, origin_bohr, factor);
            }
            narrow_sites.set_scaled(simd, sites, origin_bohr, factor);
            let sums = sums_over::<S, f32, COUNT>(simd, &narrow_targets, &narrow_sites);
            if weighted_sum::<S, f32, true>(simd, &shares, &sums[0]) <= allowed {
                for ((total, sum), factor) in
                    totals.iter_mut().zip(&sums).zip([1.0, factor, factor, 1.0, 1.0, 1.0])
                {
                    add_scaled(total, sum, factor / ELECTRON_SCALE);
                }
                continue;
            }
        }
        for (total, sum) in totals.iter_mut().zip(&sums_over::<S, f64, COUNT>(simd, targets, sites)) {
            add_scaled(total, sum, 1.0);
        }
    }
    totals
}

#[inline(always)]
fn sums_over<S: Simd, T: Real, const COUNT: usize>(
    simd: S,
    targets: &Sites<T>,
    sites: &Sites<T>,
) -> [Row<T>; COUNT] {
    type Pair<S, T> = Block<S, T, 2>;
    let mut rows = [[T::default(); CHUNK_POINTS]; COUNT];
    for at in Pair::<S, T>::starts() {
        let (frequency, kappa) =
            (Pair::load(simd, &targets.frequency, at), Pair::load(simd, &targets.kappa, at));
        let mut sums = [Pair::<S, T>::zero(simd); 6];
        for site in 0..CHUNK_POINTS {
            let mut offset = [Pair::zero(simd); 3];
            for (axis, offset) in offset.iter_mut().enumerate() {
                *offset = Pair::load(simd, &targets.position_bohr[axis], at)
                    - Pair::splat(simd, sites.position_bohr[axis][site]);
            }
            let ([x, y, z], site_frequency) = (offset, Pair::splat(simd, sites.frequency[site]));
            let distance_squared = x.mul_add(x, y.mul_add(y, z * z));
            let own = frequency.mul_add(distance_squared, kappa);
            let other = site_frequency.mul_add(distance_squared, Pair::splat(simd, sites.kappa[site]));
            let (both, product) = (own + other, own * other);
            // One division serves every term: 1/g + 1/(g + g') is g' (2g + g') Φ.
            let kernel = (product * both).recip();
            let term = Pair::splat(simd, sites.electrons[site]) * kernel;
            let by_own = term * (kernel * other.mul_add(both, product));
            sums[0] = sums[0] + term;
            sums[1] = sums[1] + by_own;
            sums[2] = by_own.mul_add(distance_squared, sums[2]);
            if COUNT > 3 {
                let by_other = term * (kernel * own.mul_add(both, product));
                let by_distance = by_own.mul_add(frequency, by_other * site_frequency);
                for (sum, offset) in sums[3..].iter_mut().zip(offset) {
                    *sum = by_distance.mul_add(offset, *sum);
                }
            }
        }
        for (sum, row) in sums.into_iter().zip(&mut rows) {
            sum.store(row, at);
        }
    }
    rows
}
