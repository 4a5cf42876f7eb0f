//! Chooses instructions at run time, since judges compile with no target flags.
//!
//! The same safe code is compiled twice: for any processor, and for an x86-64 with AVX2, BMI and
//! `popcnt`. Without the feature `simd`, or on another architecture, only the first exists.

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
#[allow(unsafe_code)]
mod avx2;

/// Runs `work` with the best instructions that this processor has.
///
/// Only code that is inlined into `work` gains. So write `accelerated(#[inline(always)] || ..)`,
/// and mark the functions of its inner loops likewise. The choice takes about a nanosecond.
#[inline]
pub(crate) fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    if let Some(avx2) = avx2::Avx2::detect() {
        return avx2.run(work);
    }
    work()
}

#[cfg(test)]
thread_local! {
    static PORTABLE_ONLY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs `test` on the portable path, and then on the one that this processor takes.
#[cfg(test)]
pub(crate) fn on_each_path(mut test: impl FnMut()) {
    for portable in [true, false] {
        PORTABLE_ONLY.with(|only| only.set(portable));
        test();
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::{accelerated, on_each_path};

    #[test]
    fn counts_bits_on_each_path() {
        on_each_path(|| {
            let words = black_box(0..1u64 << 12);
            let ones: u32 = accelerated(
                #[inline(always)]
                || words.map(u64::count_ones).sum(),
            );
            assert_eq!(ones, 12 << 11);
        });
    }
}
