//! Arithmetic on eight `u32` at once. It all wraps.

use std::array::from_fn;

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
use super::avx2::Avx2;

/// Eight lanes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Row(pub [u32; 8]);

/// Eight sums of products, in an order that only [`Vectors`] knows.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Sums(pub(super) [u64; 8]);

/// The operations on rows, by the instructions that [`with_vectors`] chose.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vectors {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    avx2: Option<Avx2>,
}

/// Runs `work` with the best instructions that this processor has. As with
/// [`accelerated`](super::accelerated), it and all that it calls must be `#[inline(always)]`: then
/// each copy of it has only its own instructions.
#[inline(always)]
pub(crate) fn with_vectors<R>(work: impl FnOnce(Vectors) -> R) -> R {
    #[cfg(all(feature = "simd", target_arch = "x86_64"))]
    if let Some(avx2) = Avx2::detect() {
        return avx2.run(
            #[inline(always)]
            move || work(Vectors { avx2: Some(avx2) }),
        );
    }
    work(Vectors::default())
}

impl Row {
    #[inline(always)]
    pub fn splat(value: u32) -> Self {
        Self([value; 8])
    }
}

/// Defines each operation by its value in lane `i`.
macro_rules! operations {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ident = |$i:ident| $lane:expr;)*) => {
        impl Vectors {$(
            #[inline(always)]
            pub fn $name(self, $($argument: $type),*) -> $result {
                #[cfg(all(feature = "simd", target_arch = "x86_64"))]
                if let Some(avx2) = self.avx2 {
                    return avx2.$name($($argument),*);
                }
                $result(from_fn(|$i| $lane))
            }
        )*}
    };
}

operations! {
    add(a: Row, b: Row) -> Row = |i| a.0[i].wrapping_add(b.0[i]);
    sub(a: Row, b: Row) -> Row = |i| a.0[i].wrapping_sub(b.0[i]);
    mul(a: Row, b: Row) -> Row = |i| a.0[i].wrapping_mul(b.0[i]);
    min(a: Row, b: Row) -> Row = |i| a.0[i].min(b.0[i]);
    add_product(sums: Sums, a: Row, b: Row) -> Sums =
        |i| sums.0[i].wrapping_add(u64::from(a.0[i]) * u64::from(b.0[i]));
    low(sums: Sums) -> Row = |i| sums.0[i] as u32;
    high(sums: Sums) -> Row = |i| (sums.0[i] >> 32) as u32;
}
