//! Rows of values over a chunk of points, and the SIMD arithmetic on them, for both float types.

use std::f64::consts::LN_2;
use std::ops::{Add, Deref, DerefMut, Mul, Sub};

use fearless_simd::prelude::*;
use xc_integrate_core::plan::Precision;

/// The points that go from collocation to potentials together. Their rows should fit the L2 cache.
pub const CHUNK_POINTS: usize = 64;

/// The functions along one side of a tile.
pub const TILE: usize = 8;

/// One value for each point of a chunk.
pub type Row<T> = [T; CHUNK_POINTS];

/// The widest vector of `T` in an instruction set.
pub type Vector<S, T> = <T as SimdFloatElement>::Native<S>;

/// f32 or f64.
pub trait Real: SimdFloatElement + Into<f64> + Send + Sync {
    const PRECISION: Precision;
    const MANTISSA_BITS: u32;
    /// The degree at which the series of `2^x` on [−½, ½] reaches rounding.
    const EXP2_DEGREE: usize;
    /// `2^x` is zero below this, so that products of a few values seldom turn subnormal, which is slow.
    const LEAST_EXP2: f64;

    fn from_f64(value: f64) -> Self;
}

impl Real for f64 {
    const PRECISION: Precision = Precision::Double;
    const MANTISSA_BITS: u32 = 52;
    const EXP2_DEGREE: usize = 12;
    const LEAST_EXP2: f64 = -200.0;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }
}

impl Real for f32 {
    const PRECISION: Precision = Precision::Single;
    const MANTISSA_BITS: u32 = 23;
    const EXP2_DEGREE: usize = 7;
    const LEAST_EXP2: f64 = -80.0;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

/// Rows that start on a cache line.
#[derive(Default)]
pub struct Rows<T> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Real> Rows<T> {
    /// Makes room for at least `count` rows. What they hold afterwards is finite but arbitrary.
    pub fn reserve(&mut self, count: usize) {
        if self.len() < count {
            self.storage = vec![T::default(); (count + count / 4 + 1) * CHUNK_POINTS];
            self.start = self.storage.as_ptr().align_offset(64).min(CHUNK_POINTS);
        }
    }
}

impl<T> Deref for Rows<T> {
    type Target = [Row<T>];

    #[inline(always)]
    fn deref(&self) -> &[Row<T>] {
        self.storage[self.start..].as_chunks().0
    }
}

impl<T> DerefMut for Rows<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Row<T>] {
        self.storage[self.start..].as_chunks_mut().0
    }
}

/// `N` vectors that lie side by side in a row. Working on several at once hides latency and loop overhead.
#[derive(Clone, Copy)]
pub struct Block<S: Simd, T: Real, const N: usize>(pub [Vector<S, T>; N]);

/// The block for elementwise work: as long as it can be while it fits in a row.
pub type Wide<S, T> = Block<S, T, { CHUNK_POINTS / 16 }>;

impl<S: Simd, T: Real, const N: usize> Block<S, T, N> {
    const LANES: usize = <Vector<S, T>>::LEN;

    /// Where each block of a row starts.
    #[inline(always)]
    pub fn starts() -> impl Iterator<Item = usize> {
        (0..CHUNK_POINTS / (N * Self::LANES)).map(|block| block * N * Self::LANES)
    }

    #[inline(always)]
    pub fn splat(simd: S, value: T) -> Self {
        Self([<Vector<S, T>>::splat(simd, value); N])
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::splat(simd, T::default())
    }

    #[inline(always)]
    pub fn load(simd: S, row: &Row<T>, start: usize) -> Self {
        let mut block = Self::zero(simd);
        for (vector, values) in
            block.0.iter_mut().zip(row[start..][..N * Self::LANES].chunks_exact(Self::LANES))
        {
            *vector = <Vector<S, T>>::from_slice(simd, values);
        }
        block
    }

    #[inline(always)]
    pub fn store(self, row: &mut Row<T>, start: usize) {
        for (vector, values) in
            self.0.iter().zip(row[start..][..N * Self::LANES].chunks_exact_mut(Self::LANES))
        {
            vector.store_slice(values);
        }
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub fn mul_add(mut self, factor: Self, addend: Self) -> Self {
        for index in 0..N {
            self.0[index] = self.0[index].mul_add(factor.0[index], addend.0[index]);
        }
        self
    }

    /// `1/x`.
    #[inline(always)]
    pub fn recip(mut self) -> Self {
        for x in &mut self.0 {
            *x = <Vector<S, T>>::splat(x.token(), T::from_f64(1.0)) / *x;
        }
        self
    }

    /// The sum of all lanes.
    #[inline(always)]
    pub fn sum(self) -> T {
        let mut total = self.0[0];
        for index in 1..N {
            total += self.0[index];
        }
        total.reduce_sum()
    }

    /// `2^x` for x that is not positive.
    #[inline(always)]
    pub fn exp2(mut self, simd: S) -> Self {
        // Adding this rounds x to an integer and leaves that in the low bits.
        let shifter = T::from_f64(1.5 * (1u64 << T::MANTISSA_BITS) as f64);
        let zero = <Vector<S, T>>::splat(simd, T::default());
        for x in &mut self.0 {
            let shifted = *x + shifter;
            let fraction = *x - (shifted - shifter);
            let mut series = <Vector<S, T>>::splat(simd, T::from_f64(EXP2_SERIES[T::EXP2_DEGREE]));
            for &coefficient in EXP2_SERIES[..T::EXP2_DEGREE].iter().rev() {
                series = series.mul_add(fraction, T::from_f64(coefficient));
            }
            let power = <Vector<S, T>>::from_bits(series.to_bits() + (shifted.to_bits() << T::MANTISSA_BITS));
            *x = x.simd_lt(T::from_f64(T::LEAST_EXP2)).select(zero, power);
        }
        self
    }
}

/// `(ln 2)^k / k!`.
const EXP2_SERIES: [f64; 13] = {
    let mut series = [1.0; 13];
    let mut k = 1;
    while k < series.len() {
        series[k] = series[k - 1] * LN_2 / k as f64;
        k += 1;
    }
    series
};

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl<S: Simd, T: Real, const N: usize> $operator for Block<S, T, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for index in 0..N {
                    self.0[index] = self.0[index].$method(other.0[index]);
                }
                self
            }
        }
    )*};
}
lane_by_lane!(Add add, Sub sub, Mul mul);

/// `Σ w x`, or `Σ |w x|`.
#[inline(always)]
pub fn weighted_sum<S: Simd, T: Real, const ABSOLUTE: bool>(simd: S, weights: &Row<T>, values: &Row<T>) -> T {
    let mut sum = Wide::<S, T>::zero(simd);
    for at in Wide::<S, T>::starts() {
        let mut terms = Wide::<S, T>::load(simd, weights, at) * Wide::load(simd, values, at);
        for term in terms.0.iter_mut().filter(|_| ABSOLUTE) {
            *term = term.abs();
        }
        sum = sum + terms;
    }
    sum.sum()
}

#[inline(always)]
pub fn add_scaled<T: Real>(total: &mut Row<f64>, part: &Row<T>, factor: f64) {
    for (total, &part) in total.iter_mut().zip(part) {
        *total += factor * part.into();
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn worst_exp2_error<S: Simd, T: Real>(simd: S) -> f64 {
        let errors = (0..7900).map(|step| {
            let x = T::from_f64(f64::from(step) * -0.01);
            let got: f64 = Block::<S, T, 1>::splat(simd, x).exp2(simd).0[0][0].into();
            (got / x.into().exp2() - 1.0).abs()
        });
        errors.fold(0.0, f64::max)
    }

    #[test]
    fn exp2_is_right_to_a_few_roundings() {
        let (double, single) = dispatch!(Level::new(), simd => (worst_exp2_error::<_, f64>(simd), worst_exp2_error::<_, f32>(simd)));
        assert!(double < 3.0 * f64::EPSILON, "{double:e}");
        assert!(single < 2.0 * f64::from(f32::EPSILON), "{single:e}");
    }
}
