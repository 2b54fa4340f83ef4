//! Measures the most that a CPU can compute and move.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Independent sums: enough to hide the latency of two FMA units, few enough for 16 registers.
const CHAINS: usize = 12;

/// A thread's array for the cache's bandwidth: past any L1 cache, within an L2.
const CACHE_BYTES: usize = 192 << 10;

/// All threads' arrays for the memory's bandwidth.
const MEMORY_BYTES: usize = 1 << 30;

/// The best rates of simple loops, on all threads at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peaks {
    /// Multiply-adds in f64, each counted as two operations.
    pub double_flops_a_second: f64,
    /// The same in f32.
    pub single_flops_a_second: f64,
    /// Reads from the L2 cache.
    pub cache_bytes_a_second: f64,
    /// Reads from main memory.
    pub memory_bytes_a_second: f64,
}

impl Peaks {
    /// Runs on the current rayon pool with these instructions, for about two seconds.
    pub fn measure(level: Level) -> Self {
        let [cached, uncached] = [CACHE_BYTES, MEMORY_BYTES / rayon::current_num_threads()]
            .map(|bytes| rayon::broadcast(|_| vec![1.0; bytes / size_of::<f64>()]));
        let loops: [&(dyn Fn(usize) -> usize + Sync); 4] = [
            &|_| dispatch!(level, simd => multiply_add(simd, 0.5f64)),
            &|_| dispatch!(level, simd => multiply_add(simd, 0.5f32)),
            &|thread| dispatch!(level, simd => read(simd, &cached[thread], 4000)),
            &|thread| dispatch!(level, simd => read(simd, &uncached[thread], 1)),
        ];
        // The loops take turns, so that a passing disturbance spoils none of them for good.
        let mut best = [0.0; 4];
        for turn in (0..loops.len()).cycle().take(30 * loops.len()) {
            best[turn] = rate(loops[turn]).max(best[turn]);
        }
        Self {
            double_flops_a_second: best[0],
            single_flops_a_second: best[1],
            cache_bytes_a_second: best[2],
            memory_bytes_a_second: best[3],
        }
    }

    /// The time that this arithmetic would take at the peak rates.
    pub fn seconds_for(&self, double_flops: f64, single_flops: f64) -> f64 {
        double_flops / self.double_flops_a_second + single_flops / self.single_flops_a_second
    }
}

/// `work` takes a thread's index and gives the amount that it did.
fn rate(work: impl Fn(usize) -> usize + Sync) -> f64 {
    let start = Instant::now();
    let amount: usize = rayon::broadcast(|thread| work(thread.index())).into_iter().sum();
    amount as f64 / start.elapsed().as_secs_f64()
}

#[inline(always)]
fn multiply_add<S: Simd, T: SimdFloatElement>(simd: S, factor: T) -> usize {
    const STEPS: usize = 4_000_000;
    let factor = <T::Native<S>>::splat(simd, black_box(factor));
    let mut sums = black_box([factor; CHAINS]);
    for _ in 0..STEPS {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, factor);
        }
    }
    black_box(sums);
    2 * STEPS * CHAINS * <T::Native<S>>::LEN
}

#[inline(always)]
fn read<S: Simd>(simd: S, values: &[f64], sweeps: usize) -> usize {
    type Vector<S> = <f64 as SimdFloatElement>::Native<S>;
    let (lanes, mut sums) = (<Vector<S>>::LEN, [<Vector<S>>::splat(simd, 0.0); 8]);
    // A load that straddles two cache lines costs two.
    let values = &values[values.as_ptr().align_offset(64)..];
    for _ in 0..sweeps {
        for chunk in black_box(values).chunks_exact(sums.len() * lanes) {
            for (sum, part) in sums.iter_mut().zip(chunk.chunks_exact(lanes)) {
                *sum += <Vector<S>>::from_slice(simd, part);
            }
        }
    }
    black_box(sums);
    sweeps * size_of_val(values)
}
