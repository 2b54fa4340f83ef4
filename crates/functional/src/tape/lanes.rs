//! The primitives of the elementary functions, on SIMD vectors.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use crate::elementary::{EXPONENT_BIAS, Real, SIGNIFICAND_BITS};

/// A whole number added to this lands in the low bits of the significand. That converts to and from an integer
/// on every level; the instructions for it come only with AVX-512.
const INTEGER_SHIFT: f64 = (1u64 << SIGNIFICAND_BITS) as f64;
const EXPONENT_SHIFT: f64 = INTEGER_SHIFT + EXPONENT_BIAS as f64;

impl<S: Simd> Real for f64x8<S> {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, addend: Self) -> Self {
        self.mul_add(factor, addend)
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn square_root(self) -> Self {
        self.sqrt()
    }

    #[inline(always)]
    fn nearest_integer(self) -> Self {
        self.round_ties_even()
    }

    #[inline(always)]
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        self.simd_lt(limit).select(then, otherwise)
    }

    #[inline(always)]
    fn significand_and_exponent(self) -> (Self, Self) {
        let bits = self.to_bits();
        let significand = Self::from_bits((bits & ((1 << SIGNIFICAND_BITS) - 1)) | 1f64.to_bits());
        (significand, Self::from_bits((bits >> SIGNIFICAND_BITS) | INTEGER_SHIFT.to_bits()) - EXPONENT_SHIFT)
    }

    #[inline(always)]
    fn power_of_two(self) -> Self {
        Self::from_bits((self + EXPONENT_SHIFT).to_bits() << SIGNIFICAND_BITS)
    }
}
