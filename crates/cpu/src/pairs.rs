//! The VV10 pair sum: a few vectors of targets in registers, while the sites stream past.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use xc_integrate_core::pass::{PairSums, Pairs, PassError, Site};

use crate::lanes::{Block, CHUNK_POINTS, Row};

/// The sites that a chunk of targets meets before the next ones are fetched: they fit the L1 cache.
const SITES_A_TILE: usize = 256;

pub fn pair_sums(level: Level, pairs: &Pairs) -> Result<Vec<PairSums>, PassError> {
    pairs.progress.begin(pairs.targets.len())?;
    let targets = &pairs.sites[pairs.targets.clone()];
    let mut sums = vec![PairSums::default(); targets.len()];
    sums.par_chunks_mut(CHUNK_POINTS).zip(targets.par_chunks(CHUNK_POINTS)).try_for_each(
        |(sums, targets)| {
            let mut chunk = Targets::new(targets);
            for sites in pairs.sites.chunks(SITES_A_TILE) {
                if pairs.with_forces {
                    dispatch!(level, simd => chunk.add::<_, true>(simd, sites));
                } else {
                    dispatch!(level, simd => chunk.add::<_, false>(simd, sites));
                }
            }
            for (index, sums) in sums.iter_mut().enumerate() {
                let [value, by_kappa, by_frequency, x, y, z] = chunk.sums.each_ref().map(|row| row[index]);
                let by_position = [x, y, z].map(|sum| -2.0 * sum);
                *sums = PairSums { value, by_frequency: -by_frequency, by_kappa: -by_kappa, by_position };
            }
            pairs.progress.advance(targets.len())
        },
    )?;
    Ok(sums)
}

#[repr(align(64))]
struct Targets {
    position_bohr: [Row<f64>; 3],
    frequency: Row<f64>,
    kappa: Row<f64>,
    /// The value, then minus its derivatives by κ, by ω and by twice the position.
    sums: [Row<f64>; 6],
}

impl Targets {
    fn new(targets: &[Site]) -> Self {
        let row = |field: &dyn Fn(&Site) -> f64| {
            std::array::from_fn(|index| field(&targets[index % targets.len()]))
        };
        Self {
            position_bohr: [0, 1, 2].map(|axis| row(&|site| site.position_bohr[axis])),
            frequency: row(&|site| site.frequency),
            kappa: row(&|site| site.kappa),
            sums: [[0.0; CHUNK_POINTS]; 6],
        }
    }

    #[simd]
    fn add<S: Simd, const WITH_FORCES: bool>(&mut self, simd: S, sites: &[Site]) {
        type Pair<S> = Block<S, f64, 2>;
        for at in Pair::<S>::starts() {
            let (frequency, kappa) =
                (Pair::load(simd, &self.frequency, at), Pair::load(simd, &self.kappa, at));
            let mut sums = [Pair::zero(simd); 6];
            for site in sites {
                let (mut offset, mut distance_squared) = ([Pair::zero(simd); 3], Pair::zero(simd));
                for (axis, offset) in offset.iter_mut().enumerate() {
                    *offset = Pair::load(simd, &self.position_bohr[axis], at)
                        + Pair::splat(simd, -site.position_bohr[axis]);
                    distance_squared = offset.mul_add(*offset, distance_squared);
                }
                let own = frequency.mul_add(distance_squared, kappa);
                let other = Pair::splat(simd, site.frequency)
                    .mul_add(distance_squared, Pair::splat(simd, site.kappa));
                let both = own + other;
                let (product, other_both) = (own * other, other * both);
                // One division serves every term: 1/g + 1/(g + g') is (g' (g + g') + g g') Φ.
                let kernel = (own * other_both).recip();
                let term = Pair::splat(simd, site.electrons) * kernel;
                let slope = term * kernel;
                let by_own = slope * (other_both + product);
                sums[0] = sums[0] + term;
                sums[1] = sums[1] + by_own;
                sums[2] = by_own.mul_add(distance_squared, sums[2]);
                if WITH_FORCES {
                    let by_other = slope * own.mul_add(both, product);
                    let by_distance = by_own.mul_add(frequency, by_other * Pair::splat(simd, site.frequency));
                    for (sum, offset) in sums[3..].iter_mut().zip(offset) {
                        *sum = by_distance.mul_add(offset, *sum);
                    }
                }
            }
            for (sum, total) in sums.into_iter().zip(&mut self.sums) {
                (sum + Pair::load(simd, total, at)).store(total, at);
            }
        }
    }
}
