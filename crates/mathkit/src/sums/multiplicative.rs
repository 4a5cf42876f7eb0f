//! The prefix sum of a multiplicative function f, by Min_25's sieve.
//!
//! Sieving gives the sum of f over the primes up to each quotient of n. The composites are then
//! put back by their smallest prime factor, from the largest such prime down.

use std::ops::{Add, Mul, Sub};

use super::quotient_sums::{check_limit, QuotientSums};
use crate::arithmetic::{isqrt, quick_quotient};
use crate::factor::Sieve;
use crate::primes::primes;

/// However short the sum, f has its own value at the primes up to this.
const SMALL: u64 = 1000;
/// How many of the next primes must follow the polynomial, if a small one does not.
const PROBES: usize = 16;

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
/// at a small prime, they are compared at the first 16 large ones, even beyond `up_to`.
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
    QuotientSums::multiplicative(up_to, from_integer, at_prime, at_prime_power).at(up_to)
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
    /// // The number of divisors is 2 at a prime, and k + 1 at pᵏ.
    /// let sums = mathkit::QuotientSums::multiplicative(100, i128::from, &[2], |_, k| (k + 1).into());
    /// assert_eq!((sums.at(10), sums.at(100)), (27, 482));
    /// ```
    #[track_caller]
    pub fn multiplicative(
        up_to: u64,
        from_integer: impl Fn(u64) -> T,
        at_prime: &[T],
        mut at_prime_power: impl FnMut(u64, u32) -> T,
    ) -> Self {
        let mut sums = Self::over_primes(up_to, &from_integer, at_prime);
        let (zero, root) = (from_integer(0), isqrt(up_to));
        let polynomial = |prime| {
            let x = from_integer(prime);
            at_prime
                .iter()
                .rfold(zero, |value, &coefficient| value * x + coefficient)
        };
        let small = Sieve::new(root.max(SMALL).min(up_to) as u32);
        let small = small.primes().iter().map(|&prime| u64::from(prime));
        let values = small
            .clone()
            .map(|p| (p, polynomial(p), at_prime_power(p, 1)));
        let exceptions: Vec<_> = values.filter(|(_, listed, own)| listed != own).collect();
        if !exceptions.is_empty() {
            for prime in primes(root.max(SMALL) + 1..).take(PROBES) {
                assert!(
                    polynomial(prime) == at_prime_power(prime, 1),
                    "at_prime_power({prime}, 1) differs from the polynomial at_prime"
                );
            }
            sums.replace_terms(&exceptions);
        }

        // f(p), f(p²) and so on.
        let mut values = Vec::new();
        for prime in small.rev().skip_while(|&prime| prime > root) {
            values.clear();
            values.push(sums.small[prime as usize] - sums.small[prime as usize - 1]);
            values.extend((2..=up_to.ilog(prime)).map(|exponent| at_prime_power(prime, exponent)));
            sums.put_back(prime, &values);
        }
        let one = from_integer(1);
        sums.iter_mut().for_each(|(_, sum)| *sum = *sum + one);
        sums
    }

    /// Takes each (number, old term, new term), ascending.
    fn replace_terms(&mut self, changes: &[(u64, T, T)]) {
        let (mut removed, mut added) = (self.small[0], self.small[0]);
        let mut changes = changes.iter().peekable();
        for (v, sum) in self.iter_mut() {
            while let Some(&(_, old, new)) = changes.next_if(|change| change.0 <= v) {
                (removed, added) = (removed + old, added + new);
            }
            *sum = *sum - removed + added;
        }
    }

    /// Adds the composites whose smallest factor is `prime`, given f at its powers from the first.
    fn put_back(&mut self, prime: u64, values: &[T]) {
        let primes_so_far = self.small[prime as usize];
        self.update(
            prime,
            T::add,
            #[inline(always)]
            |sums, mut quotient| {
                // For each k: pᵏ times a number whose factors are all above p, and pᵏ⁺¹ alone.
                let with_power =
                    |k: usize, v| values[k - 1] * (sums.lookup(v) - primes_so_far) + values[k];
                let (mut added, mut exponent) = (with_power(1, quotient), 1);
                while quotient >= prime * prime {
                    (quotient, exponent) = (quick_quotient(quotient, prime), exponent + 1);
                    added = added + with_power(exponent, quotient);
                }
                added
            },
        );
    }
}
