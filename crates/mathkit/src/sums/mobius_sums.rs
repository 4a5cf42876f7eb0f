//! Sums that come down to Mertens's function M, the prefix sum of Möbius's μ.

use super::odd_recurrence::OddRecurrence;
use super::quotient_sums::{check_limit, QuotientSums};
use crate::arithmetic::isqrt;
use crate::factor::Sieve;

/// Bounds memory, at a little over 3 bytes a number. It also keeps M within an `i16`.
const MAX_SIEVED: u64 = 1 << 25;

/// Mertens's function: the sum of [`mobius`](crate::mobius) over `1..=up_to`.
///
/// Time: O(n^⅔) for n = `up_to` up to 10¹², and O(n) beyond. Memory: under 150 MB.
///
/// # Panics
///
/// If `up_to` exceeds 10¹⁴.
///
/// ```
/// assert_eq!(mathkit::mertens(5), 1 - 1 - 1 + 0 - 1);
/// assert_eq!(mathkit::mertens(1_000_000), 212);
/// ```
#[track_caller]
pub fn mertens(up_to: u64) -> i64 {
    check_limit("mertens", up_to);
    at_quotients(up_to, 2).at(up_to, 1)
}

impl QuotientSums<i64> {
    /// [`mertens`] at every quotient of `up_to`, in about twice the time of one call.
    ///
    /// # Panics
    ///
    /// If `up_to` exceeds 10¹⁴.
    ///
    /// ```
    /// let sums = mathkit::QuotientSums::mobius(1_000_000);
    /// assert_eq!((sums.at(1000), sums.at(1_000_000)), (2, 212));
    /// ```
    #[track_caller]
    pub fn mobius(up_to: u64) -> Self {
        check_limit("QuotientSums", up_to);
        let mertens = at_quotients(up_to, 1);
        Self::new(up_to, |v| mertens.at(v, up_to / v))
    }
}

/// How many of `1..=up_to` have no square factor above 1.
///
/// Never panics. Time: O(n^⅖) for n = `up_to`. Memory: under 150 MB.
///
/// ```
/// assert_eq!(mathkit::count_squarefree(10), 7); // all but 4, 8 and 9
/// ```
pub fn count_squarefree(up_to: u64) -> u64 {
    // This is Σ μ(d)·⌊n / d²⌋. The d beyond the sieve are grouped by that quotient.
    let sieved = (((up_to as f64).powf(0.4) * 0.6) as u64).max(isqrt(isqrt(up_to)));
    let mut mertens = sieve(sieved);
    let sieved = mertens.sieved();
    let groups = up_to / (sieved + 1).pow(2);
    mertens.extend(groups, 1, |i| isqrt(up_to / i), |i, k| i * k * k, |_| 0);

    let singly = (1..sieved + 1).map(|d| i128::from(mertens.term(d)) * i128::from(up_to / (d * d)));
    let grouped = mertens
        .large
        .iter()
        .map(|&large| i128::from(large - mertens.small(sieved)));
    singly.chain(grouped).sum::<i128>() as u64
}

fn sieve(bound: u64) -> OddRecurrence<i16, i64> {
    let sieve = Sieve::new(bound.clamp(1, MAX_SIEVED) as u32);
    OddRecurrence::new(sieve.multiplicative_table(1, |_, exponent| -i16::from(exponent == 1)))
}

/// M(n / i) for every i if `step` is 1, or for the odd i if it is 2.
fn at_quotients(n: u64, step: usize) -> OddRecurrence<i16, i64> {
    let balanced = (n as f64 / step as f64).powf(2.0 / 3.0) * 0.5;
    let mut mertens = sieve((balanced as u64).max(isqrt(n)));
    // Over all k, the M(x / k) add up to 1 for any x above 0. So do those over the even k.
    mertens.extend_to_quotients(n, step, |_| 0);
    mertens
}
