//! The prefix sum of a multiplicative function f, by Min_25's sieve.
//!
//! Sieving gives the sum of f over the primes up to each quotient of n. The composites are then
//! put back by their smallest prime factor, from the largest such prime down. Each of the
//! smallest primes costs a pass over all the quotients, so for one sum they are searched instead.

use std::ops::{Add, Mul, Range, Sub};

use super::prime_powers::{at_primes, Powers};
use super::quotient_sums::{check_limit, QuotientSums};
use crate::arithmetic::quick_quotient;

/// Up to here a prime is quicker to search than to put back. The balance is measured.
const SEARCHED_UP_TO: u64 = 60;

/// The sum over `1..=up_to` of a multiplicative function f that is a polynomial at large primes.
///
/// - `from_integer` brings an integer into `T`, such as `i128::from`, `Wrapping` or a modular
///   integer's constructor. `T` need not divide, so any modulus will do.
/// - `at_prime` holds the coefficients of f(p), from the constant term up. It must hold for the
///   primes above both 1000 and √`up_to`.
/// - `at_prime_power(p, k)` is f(pᵏ), for every k from 1. It is called once for each pᵏ ≤ `up_to`
///   of the other primes, so f may have any value at those.
///
/// Arithmetic overflows as `T`'s own does, and the sum of φ leaves a `u64` before 10¹⁰: take
/// `i128` or a modular integer. With a polynomial of degree d, it passes through the sum of kᵈ over
/// `1..=up_to`, and through negative values if f or the polynomial has any.
///
/// Time: O((d + 1)·n^¾ / log n) for n = `up_to`. Memory: 4√n values.
///
/// # Panics
///
/// If `up_to` exceeds 10¹⁴, or the two descriptions of f contradict each other: once they differ
/// at a small prime, they are compared at the first few large ones, even beyond `up_to`.
///
/// ```
/// use mathkit::sum_multiplicative;
///
/// // Euler's φ is −1 + p at a prime.
/// let totient = |p: u64, k: u32| i128::from(p.pow(k - 1) * (p - 1));
/// assert_eq!(sum_multiplicative(100, i128::from, &[-1, 1], totient), 3044);
/// // So is p xor k, except at 2.
/// let xor = |p: u64, k: u32| i128::from(p ^ u64::from(k));
/// assert_eq!(sum_multiplicative(100, i128::from, &[-1, 1], xor), 3106);
/// ```
#[track_caller]
pub fn sum_multiplicative<T>(
    up_to: u64,
    from_integer: impl Fn(u64) -> T,
    at_prime: &[T],
    at_prime_power: impl FnMut(u64, u32) -> T,
) -> T
where
    T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    check_limit("sum_multiplicative", up_to);
    if up_to == 0 {
        return from_integer(0);
    }
    let (mut sums, powers) = at_primes(up_to, &from_integer, at_prime, at_prime_power);
    let searched = powers.count_up_to(SEARCHED_UP_TO);
    sums.put_back(&powers, searched);
    from_integer(1) + sums.at(up_to) + sums.search(up_to, &powers, 0..searched)
}

impl<T> QuotientSums<T>
where
    T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    /// [`sum_multiplicative`] at every quotient of `up_to`, in the time of one call.
    ///
    /// # Panics
    ///
    /// As that does.
    ///
    /// ```
    /// use mathkit::QuotientSums;
    ///
    /// // The number of divisors is 2 at a prime, and k + 1 at pᵏ.
    /// let sums = QuotientSums::multiplicative(100, i128::from, &[2], |_, k| (k + 1).into());
    /// assert_eq!((sums.at(10), sums.at(100)), (27, 482));
    /// ```
    #[track_caller]
    pub fn multiplicative(
        up_to: u64,
        from_integer: impl Fn(u64) -> T,
        at_prime: &[T],
        at_prime_power: impl FnMut(u64, u32) -> T,
    ) -> Self {
        let (mut sums, powers) = at_primes(up_to, &from_integer, at_prime, at_prime_power);
        sums.put_back(&powers, 0);
        let one = from_integer(1);
        sums.iter_mut().for_each(|(_, sum)| *sum = *sum + one);
        sums
    }

    /// Adds the composites whose smallest factor is the prime numbered `first` or a later one.
    fn put_back(&mut self, powers: &Powers<T>, first: usize) {
        for index in (first..powers.count_up_to(self.n)).rev() {
            let (prime, values) = powers.of(index);
            let so_far = self.small[prime as usize];
            self.update(
                prime,
                T::add,
                #[inline(always)]
                |sums, quotient| multiples(prime, values, quotient, |v| sums.lookup(v) - so_far),
            );
        }
    }

    /// The sum over the composites up to `v` whose smallest factor is numbered in `indices`. Those
    /// of the later primes have been put back.
    fn search(&self, v: u64, powers: &Powers<T>, indices: Range<usize>) -> T {
        let mut sum = self.small[0];
        for index in indices.clone() {
            let (prime, values) = powers.of(index);
            if prime * prime > v {
                break;
            }
            let so_far = self.small[prime as usize];
            let above = |v| {
                let known = self.lookup(v) - so_far;
                if v > prime * prime {
                    known + self.search(v, powers, index + 1..indices.end)
                } else {
                    known
                }
            };
            sum = sum + multiples(prime, values, quick_quotient(v, prime), above);
        }
        sum
    }
}

/// The sum over the composites up to `prime`·`quotient` whose smallest factor is `prime`. `values`
/// are f at its powers, and `above(v)` is the sum over the numbers in 2..=v with only larger
/// factors.
#[inline(always)]
fn multiples<T>(prime: u64, values: &[T], mut quotient: u64, above: impl Fn(u64) -> T) -> T
where
    T: Copy + Add<Output = T> + Mul<Output = T>,
{
    // For each k: pᵏ times such a number, and pᵏ⁺¹ alone.
    let (mut sum, mut exponent) = (values[0] * above(quotient) + values[1], 1);
    while quotient >= prime * prime {
        (quotient, exponent) = (quick_quotient(quotient, prime), exponent + 1);
        sum = sum + values[exponent - 1] * above(quotient) + values[exponent];
    }
    sum
}
