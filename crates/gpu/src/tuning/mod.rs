//! Picks a variant of the shaders for each size of batch, from times that were measured once on the device.
//!
//! The method is that of Su and Keutzer's clSpMV (ICS 2012): time each variant offline over a grid of shapes, then
//! give each part of a problem its fastest variant, if that gains more than its extra dispatches cost.

mod cache;
mod measure;
mod variant;

use std::array;

use xc_integrate_core::pass::Variables;
use xc_integrate_core::plan::{Batch, Plan};

pub use self::measure::build_seconds;
pub use self::variant::Variant;

/// The live pairs of tiles in a typical batch of each bin: about 90, 180, 360 and 720 functions.
const BIN_PAIRS: [usize; BINS] = [64, 256, 1024, 4096];
const BINS: usize = 4;

/// The variables that are timed. The Laplacian goes with τ.
const FAMILIES: [Variables; 3] = [Variables::Density, Variables::Gradient, Variables::Tau];

/// The batches of a plan, sorted into bins by size.
pub(crate) struct Bins {
    of_batch: Vec<u8>,
    /// The live pairs of tiles in each bin.
    pairs: [usize; BINS],
}

impl Bins {
    pub fn new(plan: &Plan) -> Self {
        let mut pairs = [0; BINS];
        let place = |batch: &Batch| {
            let count = batch.pair_count(plan.tolerance);
            let bin = BIN_PAIRS[..BINS - 1].partition_point(|typical| 2 * typical <= count);
            pairs[bin] += count;
            bin as u8
        };
        Self { of_batch: plan.batches.iter().map(place).collect(), pairs }
    }

    pub fn of_batch(&self, batch: usize) -> usize {
        self.of_batch[batch].into()
    }
}

/// What each variant costs on one device and driver.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    variants: Vec<Variant>,
    /// `[family][bin][variant]`: the time for each live pair of tiles.
    pair_seconds: [[Vec<f64>; BINS]; FAMILIES.len()],
    /// What one more wave of dispatches costs.
    wave_seconds: f64,
}

impl Tuning {
    /// The table of a device on which only this variant runs.
    pub fn only(variant: Variant) -> Self {
        let pair_seconds = array::from_fn(|_| array::from_fn(|_| vec![1.0]));
        Self { variants: vec![variant], pair_seconds, wave_seconds: 0.0 }
    }

    /// For LDA, GGA and meta-GGA, each bin's fastest variant, and its speed over the default's.
    pub fn winners(&self) -> [[(Variant, f64); BINS]; FAMILIES.len()] {
        let winner = |seconds: &Vec<f64>| {
            let index = self.cheapest(|variant| seconds[variant]);
            (self.variants[index], seconds[0] / seconds[index])
        };
        self.pair_seconds.each_ref().map(|bins| bins.each_ref().map(winner))
    }

    /// The variant that would be fastest if the whole plan had to run on one.
    pub fn best_single(&self, plan: &Plan, variables: Variables) -> Variant {
        self.variants[self.single(&Bins::new(plan), variables)]
    }

    /// A variant for each bin. The batches of each variant run in waves of their own.
    pub(crate) fn choose(&self, bins: &Bins, variables: Variables) -> [Variant; BINS] {
        let mut chosen = [self.single(bins, variables); BINS];
        for bin in 0..BINS {
            let charge = |variant| if chosen.contains(&variant) { 0.0 } else { self.wave_seconds };
            chosen[bin] =
                self.cheapest(|variant| self.seconds(bins, variables, bin, variant) + charge(variant));
        }
        chosen.map(|index| self.variants[index])
    }

    fn single(&self, bins: &Bins, variables: Variables) -> usize {
        self.cheapest(|variant| (0..BINS).map(|bin| self.seconds(bins, variables, bin, variant)).sum())
    }

    fn seconds(&self, bins: &Bins, variables: Variables, bin: usize, variant: usize) -> f64 {
        let family = FAMILIES.partition_point(|&family| family <= variables) - 1;
        bins.pairs[bin] as f64 * self.pair_seconds[family][bin][variant]
    }

    fn cheapest(&self, cost: impl Fn(usize) -> f64) -> usize {
        (0..self.variants.len()).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).expect("there is a variant")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bin_gets_its_own_variant_only_if_that_pays_for_a_wave() {
        let variants = Variant::all(true)[..2].to_vec();
        let bins = [[2.0, 1.0], [1.0, 2.0], [1.0, 2.0], [1.0, 2.0]].map(Vec::from);
        let pair_seconds = array::from_fn(|_| bins.clone());
        let tuning = Tuning { variants: variants.clone(), pair_seconds, wave_seconds: 10.0 };
        for (pairs, expected) in
            [([9, 50, 50, 50], [0; 4]), ([11, 50, 50, 50], [1, 0, 0, 0]), ([99, 1, 2, 3], [1; 4])]
        {
            let chosen = tuning.choose(&Bins { of_batch: Vec::new(), pairs }, Variables::Laplacian);
            assert_eq!(chosen, expected.map(|index| variants[index]), "{pairs:?}");
        }
    }
}
