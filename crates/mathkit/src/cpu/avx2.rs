//! The crate's only `unsafe` code: entering a function that is compiled for AVX2.

use std::sync::OnceLock;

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
        static PRESENT: OnceLock<bool> = OnceLock::new();
        let detect = || {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        };
        if *PRESENT.get_or_init(detect) {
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
