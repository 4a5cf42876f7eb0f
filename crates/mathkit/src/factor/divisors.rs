//! What a factorisation gives at once: the divisors, their sums, Euler's φ and Möbius's μ.

use super::factorize::{factorize, Factorization};

impl Factorization {
    /// Every divisor of the number, ascending.
    ///
    /// Time: O(d log d) for d divisors.
    ///
    /// ```
    /// let sieve = mathkit::Sieve::new(100);
    /// assert_eq!(sieve.factorize(50).divisors(), [1, 2, 5, 10, 25, 50]);
    /// ```
    pub fn divisors(&self) -> Vec<u64> {
        let mut divisors = vec![1];
        for &(prime, exponent) in self.iter() {
            for index in 0..divisors.len() * exponent as usize {
                divisors.push(divisors[index] * prime);
            }
        }
        divisors.sort_unstable();
        divisors
    }
}

/// Every divisor of `n`, ascending. No `u64` has more than 184,320.
///
/// Time: that of [`factorize`], plus O(d log d) for d divisors.
///
/// # Panics
///
/// If `n` is 0.
///
/// ```
/// assert_eq!(mathkit::divisors(12), [1, 2, 3, 4, 6, 12]);
/// ```
#[track_caller]
pub fn divisors(n: u64) -> Vec<u64> {
    factorize(n).divisors()
}

/// σ(n): the sum of each divisor of `n` to the power `power`, or `None` if that exceeds
/// `u128::MAX`. The power 0 counts the divisors, and the powers 0 and 1 always fit.
///
/// Time: that of [`factorize`].
///
/// # Panics
///
/// If `n` is 0.
///
/// ```
/// assert_eq!(mathkit::divisor_sum(12, 0), Some(6));
/// assert_eq!(mathkit::divisor_sum(12, 1), Some(28));
/// assert_eq!(mathkit::divisor_sum(12, 36), None);
/// ```
#[track_caller]
pub fn divisor_sum(n: u64, power: u32) -> Option<u128> {
    // No step exceeds the result, so an overflow on the way is a true one.
    let mut sum = 1u128;
    for (prime, exponent) in factorize(n) {
        let (ratio, without_prime) = (u128::from(prime).checked_pow(power)?, sum);
        for _ in 0..exponent {
            sum = sum.checked_mul(ratio)?.checked_add(without_prime)?;
        }
    }
    Some(sum)
}

/// Euler's φ(n): how many of `1..=n` are coprime to `n`.
///
/// Time: that of [`factorize`].
///
/// # Panics
///
/// If `n` is 0.
///
/// ```
/// assert_eq!(mathkit::totient(12), 4); // 1, 5, 7 and 11
/// ```
#[track_caller]
pub fn totient(n: u64) -> u64 {
    factorize(n)
        .iter()
        .fold(n, |count, &(prime, _)| count - count / prime)
}

/// Möbius's μ(n): 0 if a square above 1 divides `n`, and otherwise −1 to the number of its primes.
///
/// Time: that of [`factorize`].
///
/// # Panics
///
/// If `n` is 0.
///
/// ```
/// assert_eq!([1, 6, 12, 30].map(mathkit::mobius), [1, 1, 0, -1]);
/// ```
#[track_caller]
pub fn mobius(n: u64) -> i8 {
    factorize(n)
        .iter()
        .map(|&(_, exponent)| -i8::from(exponent == 1))
        .product()
}
