//! Reconciles a multiplicative function's two descriptions: a polynomial for the large primes, and
//! a closure for the powers of the small ones.

use std::ops::{Add, Mul, Sub};

use super::quotient_sums::QuotientSums;
use crate::factor::Sieve;

/// However short the sum, f has its own value at the primes up to this.
const SMALL: u64 = 1000;
/// If a small prime does not follow the polynomial, the primes among this many more numbers must.
/// Up to 10⁷, primes are at most 154 apart.
const PROBED: u64 = 500;

/// f at the powers up to n of each prime up to √n.
pub(super) struct Powers<T> {
    /// Each prime, and where its values start.
    primes: Vec<(u32, u32)>,
    values: Vec<T>,
}

impl<T> Powers<T> {
    pub fn count_up_to(&self, bound: u64) -> usize {
        self.primes
            .partition_point(|&(prime, _)| u64::from(prime) <= bound)
    }

    /// The prime p numbered `index`, and a slice that starts with f(p), f(p²) and so on.
    #[inline(always)]
    pub fn of(&self, index: usize) -> (u64, &[T]) {
        let (prime, start) = self.primes[index];
        (prime.into(), &self.values[start as usize..])
    }
}

/// The sums of f over the primes, and its values at the powers. The arguments are those of
/// [`sum_multiplicative`](crate::sum_multiplicative).
#[track_caller]
pub(super) fn at_primes<T>(
    n: u64,
    from_integer: &impl Fn(u64) -> T,
    at_prime: &[T],
    mut at_prime_power: impl FnMut(u64, u32) -> T,
) -> (QuotientSums<T>, Powers<T>)
where
    T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    let mut sums = QuotientSums::over_primes(n, from_integer, at_prime);
    let (zero, last_small) = (from_integer(0), sums.root().max(SMALL));
    let polynomial = |prime| {
        let (x, downwards) = (from_integer(prime), at_prime.iter().rev().copied());
        downwards
            .reduce(|value, next| value * x + next)
            .unwrap_or(zero)
    };
    let (mut primes, mut values, mut exceptions) = (Vec::new(), Vec::new(), Vec::new());
    for &prime in Sieve::new(last_small.min(n) as u32).primes() {
        let p = u64::from(prime);
        let (listed, own) = (polynomial(p), at_prime_power(p, 1));
        if listed != own {
            exceptions.push((p, listed, own));
        }
        if p <= sums.root() {
            primes.push((prime, values.len() as u32));
            values.push(own);
            values.extend((2..n.ilog(p) + 1).map(|exponent| at_prime_power(p, exponent)));
        }
    }
    if !exceptions.is_empty() {
        let further = Sieve::new((last_small + PROBED) as u32);
        let probes = further.primes().iter().map(|&prime| u64::from(prime));
        for p in probes.skip_while(|&p| p <= last_small) {
            assert!(
                polynomial(p) == at_prime_power(p, 1),
                "at_prime_power({p}, 1) differs from the polynomial at_prime"
            );
        }
        replace_terms(&mut sums, &exceptions);
    }
    (sums, Powers { primes, values })
}

/// Takes each (number, old term, new term), ascending.
fn replace_terms<T>(sums: &mut QuotientSums<T>, changes: &[(u64, T, T)])
where
    T: Copy + Add<Output = T> + Sub<Output = T>,
{
    let (mut removed, mut added) = (sums.small[0], sums.small[0]);
    let mut changes = changes.iter().peekable();
    for (v, sum) in sums.iter_mut() {
        while let Some(&(_, old, new)) = changes.next_if(|change| change.0 <= v) {
            (removed, added) = (removed + old, added + new);
        }
        *sum = *sum - removed + added;
    }
}
