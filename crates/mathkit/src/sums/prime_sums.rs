//! Sums over the primes, by a sieve of sums (Legendre's idea, in Lucy's form).
//!
//! Let S(v) add up a completely multiplicative g over the numbers in 2..=v that are prime or have
//! no factor among the primes sieved so far. Sieving the next prime p lowers S(v) by
//! g(p)·(S(v / p) − S(p − 1)) for each v ≥ p². Reaching S(n) needs only the quotients of n.

use std::ops::{Add, Mul, Sub};

use super::quotient_sums::QuotientSums;
use crate::arithmetic::{for_each_quotient, isqrt, quick_quotient};
use crate::cpu::accelerated;
use crate::factor::Sieve;

impl<T> QuotientSums<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    /// The sums of a polynomial over the primes. `from_integer` and `at_prime` are as in
    /// [`sum_multiplicative`](crate::sum_multiplicative), and so are the cost and the overflow.
    ///
    /// # Panics
    ///
    /// If `up_to` exceeds 10¹⁴.
    ///
    /// ```
    /// let counts = mathkit::QuotientSums::over_primes(1000, i128::from, &[1]);
    /// assert_eq!((counts.at(100), counts.at(1000)), (25, 168));
    /// ```
    #[track_caller]
    pub fn over_primes(up_to: u64, from_integer: impl Fn(u64) -> T, at_prime: &[T]) -> Self {
        let (zero, one) = (from_integer(0), from_integer(1));
        let mut sums = Self::with_zero(up_to, zero, |_| zero);
        let sieve = Sieve::new(sums.root() as u32);
        let primes = || sieve.primes().iter().map(|&prime| u64::from(prime));
        if let Some(&constant) = at_prime.first() {
            // Counts fit a word, which is quicker than any `T`.
            let mut counts = QuotientSums::new(up_to, |v| v - 1);
            primes().for_each(|prime| counts.sieve_out(prime, |count| count));
            sums.add_each(&counts, |count| constant * from_integer(count));
        }
        for (degree, &coefficient) in at_prime.iter().enumerate().skip(1) {
            let power_sum = power_sum(degree, &from_integer);
            let mut powers = Self::with_zero(up_to, zero, |v| power_sum(v) - one);
            for prime in primes() {
                let weight = (0..degree).fold(one, |power, _| power * from_integer(prime));
                powers.sieve_out(prime, |sum| weight * sum);
            }
            sums.add_each(&powers, |power| coefficient * power);
        }
        sums
    }

    fn add_each<U: Copy>(&mut self, other: &QuotientSums<U>, convert: impl Fn(U) -> T) {
        let sums = self.small.iter_mut().chain(&mut self.large);
        for (sum, &other) in sums.zip(other.small.iter().chain(&other.large)) {
            *sum = *sum + convert(other);
        }
    }

    /// Sieves the next prime, where `weigh` multiplies by g of it.
    fn sieve_out(&mut self, prime: u64, weigh: impl Fn(T) -> T) {
        let smaller = self.small[prime as usize - 1];
        self.update(
            prime,
            T::sub,
            #[inline(always)]
            |sums, quotient| weigh(sums.lookup(quotient) - smaller),
        );
    }

    /// Combines the sum at each v ≥ `prime`² with `change(self, v / prime)`, which sees only old
    /// sums. The work goes from the top v down, in runs of places that share v / prime.
    #[inline]
    pub(super) fn update(
        &mut self,
        prime: u64,
        combine: impl Fn(T, T) -> T,
        change: impl Fn(&Self, u64) -> T,
    ) {
        let (root, rest) = (self.root(), self.n / prime);
        let reach = (rest / prime).min(self.large.len() as u64);
        accelerated(
            #[inline(always)]
            || {
                // Beyond this, runs are long enough to be worth finding.
                let mut done = reach.min(2 * isqrt(rest));
                for_each_quotient(
                    rest,
                    1..done as usize + 1,
                    #[inline(always)]
                    |k, quotient| {
                        let change = change(self, quotient);
                        self.large[k - 1] = combine(self.large[k - 1], change);
                    },
                );
                let mut quotient = rest / (done + 1);
                while done < reach {
                    let last = reach.min(quick_quotient(rest, quotient));
                    let change = change(self, quotient);
                    for sum in &mut self.large[done as usize..last as usize] {
                        *sum = combine(*sum, change);
                    }
                    (done, quotient) = (last, quotient - 1);
                }
                for quotient in (prime..root / prime + 1).rev() {
                    let (first, change) = (quotient * prime, change(self, quotient));
                    for sum in
                        &mut self.small[first as usize..(root + 1).min(first + prime) as usize]
                    {
                        *sum = combine(*sum, change);
                    }
                }
            },
        );
    }
}

/// The function that takes v to the sum of k^`degree` over `1..=v`, for a degree above 0 and with
/// no division in `T`.
///
/// A power is a sum of falling factorials, with Stirling's numbers as weights. That of length j
/// sums to (v + 1)·v⋯(v + 1 − j) / (j + 1), and j + 1 divides one of those factors.
fn power_sum<'a, T>(degree: usize, from_integer: &'a impl Fn(u64) -> T) -> impl Fn(u64) -> T + 'a
where
    T: Copy + Add<Output = T> + Mul<Output = T> + 'a,
{
    let mut stirling = vec![from_integer(0); degree + 1];
    stirling[0] = from_integer(1);
    for _ in 0..degree {
        for j in (1..=degree).rev() {
            stirling[j] = stirling[j] * from_integer(j as u64) + stirling[j - 1];
        }
        stirling[0] = from_integer(0);
    }
    move |v| {
        if degree == 1 {
            // The same with constant divisors, for the most common degree.
            return from_integer((v + 1) / 2) * from_integer(v | 1);
        }
        let terms = (1..=v.min(degree as u64)).map(|j| {
            let divisible = v + 1 - (v + 1) % (j + 1);
            let factors = (v + 1 - j..v + 2).map(|k| if k == divisible { k / (j + 1) } else { k });
            factors.fold(stirling[j as usize], |product, k| product * from_integer(k))
        });
        terms.fold(from_integer(0), T::add)
    }
}
