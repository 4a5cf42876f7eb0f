//! Φ, the prefix sum of Euler's φ.

use super::odd_recurrence::OddRecurrence;
use super::quotient_sums::{check_limit, QuotientSums};
use crate::arithmetic::isqrt;
use crate::factor::Sieve;

/// Bounds memory, at a little over 9 bytes a number.
const MAX_SIEVED: u64 = 15_000_000;

/// The sum of [`totient`](crate::totient) over `1..=up_to`. For several sums up to quotients of
/// one number, use [`QuotientSums::totient`].
///
/// Time: O(n^⅔) for n = `up_to` up to 10¹², and O(n) beyond. Memory: under 250 MB.
///
/// # Panics
///
/// If `up_to` exceeds 10¹⁴.
///
/// ```
/// assert_eq!(mathkit::sum_totient(5), 1 + 1 + 2 + 2 + 4);
/// ```
#[track_caller]
pub fn sum_totient(up_to: u64) -> u128 {
    check_limit("sum_totient", up_to);
    at_quotients(up_to, 2).at(up_to, 1) as u128
}

impl QuotientSums<i128> {
    /// [`sum_totient`] at every quotient of `up_to`, in about twice the time of one call.
    ///
    /// # Panics
    ///
    /// If `up_to` exceeds 10¹⁴.
    ///
    /// ```
    /// let sums = mathkit::QuotientSums::totient(100);
    /// assert_eq!((sums.at(100 / 7), sums.at(100)), (64, 3044));
    /// ```
    #[track_caller]
    pub fn totient(up_to: u64) -> Self {
        check_limit("QuotientSums", up_to);
        let sums = at_quotients(up_to, 1);
        Self::new(up_to, |v| sums.at(v, up_to / v))
    }
}

/// Φ(n / i) for every i if `step` is 1, or for the odd i if it is 2.
fn at_quotients(n: u64, step: usize) -> OddRecurrence<i64, i128> {
    let balanced = (n as f64 / step as f64).powf(2.0 / 3.0) * 0.3;
    let sieve = Sieve::new((balanced as u64).max(isqrt(n)).clamp(1, MAX_SIEVED) as u32);
    let totients = sieve.multiplicative_table(1, |p, k| (p.pow(k - 1) * (p - 1)) as i64);
    let mut sums = OddRecurrence::new(totients);
    // Over all k, the Φ(x / k) add up to 1 + ⋯ + x. Those over the even k stop at x / 2.
    let triangle = |x: u64| i128::from(x) * i128::from(x + 1) / 2;
    sums.extend_to_quotients(n, step, |x| triangle(x) - triangle(x / 2));
    sums
}
