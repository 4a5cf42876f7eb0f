//! The crate's only `unsafe` code: entering a function that is compiled for AVX2, and the AVX2
//! forms of the operations on rows.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::vectors::{Row, Sums};

/// Proof that this processor has the instructions that [`with_avx2`] enables. Only
/// [`Avx2::detect`] makes one.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        #[cfg(test)]
        if super::PORTABLE_ONLY.with(std::cell::Cell::get) {
            return None;
        }
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        if present {
            Some(Self(()))
        } else {
            None
        }
    }

    #[inline]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the processor has these instructions.
        unsafe { with_avx2(work) }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
unsafe fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Defines each operation by its instructions, on the registers that hold its arguments.
macro_rules! operations {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {
        impl Avx2 {$(
            #[inline(always)]
            pub fn $name(self, $($argument: $type),*) -> $result {
                // SAFETY: `self` proves that the processor has AVX2, and no instruction here
                // touches memory. Any bits are valid as registers, as a `Row` and as `Sums`.
                unsafe {
                    $(let $argument = transmute::<$type, <$type as Held>::In>($argument);)*
                    transmute::<<$result as Held>::In, $result>($body)
                }
            }
        )*}
    };
}

trait Held {
    type In;
}

impl Held for Row {
    type In = __m256i;
}

/// The even lanes, then the odd ones.
impl Held for Sums {
    type In = [__m256i; 2];
}

operations! {
    add(a: Row, b: Row) -> Row = _mm256_add_epi32(a, b);
    sub(a: Row, b: Row) -> Row = _mm256_sub_epi32(a, b);
    mul(a: Row, b: Row) -> Row = _mm256_mullo_epi32(a, b);
    min(a: Row, b: Row) -> Row = _mm256_min_epu32(a, b);
    add_product(sums: Sums, a: Row, b: Row) -> Sums = {
        let odd = _mm256_mul_epu32(_mm256_srli_epi64(a, 32), _mm256_srli_epi64(b, 32));
        [_mm256_add_epi64(sums[0], _mm256_mul_epu32(a, b)), _mm256_add_epi64(sums[1], odd)]
    };
    low(sums: Sums) -> Row = _mm256_blend_epi32(sums[0], _mm256_slli_epi64(sums[1], 32), 0xaa);
    high(sums: Sums) -> Row = _mm256_blend_epi32(_mm256_srli_epi64(sums[0], 32), sums[1], 0xaa);
}
