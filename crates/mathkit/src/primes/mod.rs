//! The primes in a range, lazily.

use std::ops::{Bound, RangeBounds};

use crate::primality::is_prime;

/// The primes in `range`, ascending.
///
/// ```
/// assert!(mathkit::primes(10..20).eq([11, 13, 17, 19]));
/// ```
pub fn primes(range: impl RangeBounds<u64>) -> impl Iterator<Item = u64> {
    // Neither 0 nor `u64::MAX` is prime, so saturating loses nothing.
    let first = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let last = match range.end_bound() {
        Bound::Included(&end) => end,
        Bound::Excluded(&end) => end.saturating_sub(1),
        Bound::Unbounded => u64::MAX,
    };
    (first..=last).filter(|&n| is_prime(n))
}
