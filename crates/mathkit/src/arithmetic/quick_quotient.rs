//! Division for the inner loops of sums.

use std::ops::Range;

/// `n / divisor`, for `n` below 2⁵³. Floating point divides faster, and so do signed casts.
#[inline]
pub(crate) fn quick_quotient(n: u64, divisor: u64) -> u64 {
    (n as i64 as f64 / divisor as i64 as f64) as i64 as u64
}

/// ⌊`x`⌋, for `x` in 0..2⁵². Unlike a cast, this has a vector form.
#[inline(always)]
pub(crate) fn vector_floor(x: f64) -> u64 {
    // From 2⁵² on, a float is an integer, which its low bits hold.
    const SHIFT: f64 = (1u64 << 52) as f64;
    let rounded = x + SHIFT;
    rounded.to_bits() - SHIFT.to_bits() - u64::from(rounded - SHIFT > x)
}

/// Calls `visit(k, n / k)` for each k in `divisors`, which are in 1..2³⁰, and `n` below 2⁵². The
/// divisions have a loop of their own, so that they are done in vectors.
#[inline(always)]
pub(crate) fn for_each_quotient(n: u64, divisors: Range<usize>, mut visit: impl FnMut(usize, u64)) {
    let mut quotients = [0; 32];
    let mut first = divisors.start;
    while first < divisors.end {
        for (k, quotient) in (first as i32..).zip(&mut quotients) {
            *quotient = vector_floor(n as f64 / f64::from(k));
        }
        for (k, &quotient) in (first..divisors.end).zip(&quotients) {
            visit(k, quotient);
        }
        first += quotients.len();
    }
}
