//! The leaves g(pq)·φ(x / pq, b) that follow from S, where p is the prime after the first b.
//!
//! Here √y < p < q ≤ y, q is prime, and v = x / pq is below p². So φ takes in only 1 and the primes
//! from p to v.

use super::between;
use super::pattern::LAST_PATTERN_PRIME;
use super::prime_table::PrimeTable;
use super::weight::Weight;
use crate::arithmetic::isqrt;

/// Their total, given the primes up to `y`.
#[inline(always)]
pub(super) fn total<W: Weight>(x: u64, y: u64, primes: &[u32], table: &PrimeTable<W>) -> i128 {
    let lookups = Lookups { primes, table };
    let mut total = 0;
    for &p in between(primes, isqrt(y).max(LAST_PATTERN_PRIME), y) {
        let p = u64::from(p);
        let rest = x / p;
        // The q of these leaves are above `low`. Above `high`, v is below p.
        let low = (rest / (p * p)).clamp(p, y);
        let high = (rest / p).clamp(low, y);
        let mut of_p = lookups.weight(low, y);
        if low < high {
            of_p += lookups.pairs(rest, low, high);
            of_p -= i128::from(table.up_to(p - 1)) * lookups.weight(low, high);
        }
        total += i128::from(W::of(p)) * of_p;
    }
    total
}

struct Lookups<'a, W> {
    primes: &'a [u32],
    table: &'a PrimeTable<W>,
}

impl<W: Weight> Lookups<'_, W> {
    /// The sum of g(q) over the primes with `low` < q ≤ `high`.
    #[inline(always)]
    fn weight(&self, low: u64, high: u64) -> i128 {
        (self.table.up_to(high) - self.table.up_to(low)).into()
    }

    /// The sum of g(q)·S(`rest` / q) over the same primes.
    ///
    /// That weighs the pairs of primes with qr ≤ `rest`. Those with q above √`rest` are taken by r
    /// instead, which needs lookups that the smaller q have already made.
    #[inline(always)]
    fn pairs(&self, rest: u64, low: u64, high: u64) -> i128 {
        let root = isqrt(rest);
        if root <= low || high <= root {
            return self.one_by_one(rest, low, high);
        }
        // Each r up to `mirrored` pairs with every q from the root to `high`.
        let mirrored = rest / high;
        let (near, far) = (low.min(mirrored), low.max(mirrored));
        self.one_by_one(rest, near, far)
            + 2 * self.one_by_one(rest, far, root)
            + i128::from(self.table.up_to(mirrored)) * self.weight(root, high)
            - i128::from(self.table.up_to(root)) * self.weight(mirrored, root)
    }

    /// What [`Lookups::pairs`] gives, term by term.
    #[inline(always)]
    fn one_by_one(&self, rest: u64, low: u64, high: u64) -> i128 {
        self.table
            .at_quotients(rest, between(self.primes, low, high))
    }
}
