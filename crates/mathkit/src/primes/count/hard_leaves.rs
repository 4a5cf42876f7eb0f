//! The leaves −μ(m)·g(pm)·φ(x / pm, b) that take a sieve, where p is the prime after the first b.
//!
//! A leaf has m ≤ y < pm, and every factor of m above p. For p ≤ √y all of them are hard. For a
//! larger p, m is a prime, and the leaf is hard while x / pm ≥ p².

use super::between;
use super::composites::Composite;
use super::pattern::{Pattern, LAST_PATTERN_PRIME};
use super::tally::Tally;
use super::weight::Weight;
use crate::arithmetic::isqrt;
use crate::primes::sieving::wheel::cross_out;

/// Fits a level-1 cache, with its totals.
const SEGMENT_BYTES: u64 = 14 << 10;

/// Their total, given the primes and the composites up to `y`. x / 17 is below 2⁵³.
#[inline(always)]
pub(super) fn total<W: Weight>(
    x: u64,
    y: u64,
    primes: &[u32],
    composites: &[Vec<Composite>; 2],
    pattern: &Pattern<W>,
) -> i128 {
    let sieving = between(primes, LAST_PATTERN_PRIME, isqrt(y.max(isqrt(x)))).iter();
    let mut all: Vec<_> = sieving
        .map(|&p| Leaves::of(p.into(), x, y, primes, composites))
        .collect();
    let (mut sieve, mut total) = (Tally::<W>::new(Vec::new()), 0);
    let bytes = x / y / 30 + 1;
    for position in (0..bytes).step_by(SEGMENT_BYTES as usize) {
        let len = SEGMENT_BYTES.min(bytes - position);
        sieve.start = 30 * position;
        pattern.fill(&mut sieve.bytes, position, len as usize);
        for leaves in &mut all {
            leaves.earlier = sieve.add_up(leaves.earlier);
            total += leaves.take_below(x, 30 * (position + len), &sieve);
            cross_out(&mut sieve.bytes, position, leaves.p as usize);
        }
        // A prime is needed as long as it or a later one has leaves.
        while all.last().is_some_and(Leaves::is_empty) {
            all.pop();
        }
    }
    total
}

/// The leaves of one p that the sieve has yet to reach. It meets them from the largest m down.
struct Leaves<'a> {
    p: u64,
    /// φ(v, b) just before the segment.
    earlier: u64,
    primes: &'a [u32],
    /// By the sign of μ. Those with a factor up to p are no leaves.
    composites: [&'a [Composite]; 2],
}

impl<'a> Leaves<'a> {
    fn of(p: u64, x: u64, y: u64, primes: &'a [u32], composites: &'a [Vec<Composite>; 2]) -> Self {
        let last_prime = if p * p <= y { y } else { x / (p * p * p) };
        // An m with k factors is above pᵏ.
        let with_factors =
            |mut all: &'a [Composite], k| take_above(&mut all, p.pow(k).max(y / p), |m| m.value);
        Self {
            p,
            earlier: 0,
            primes: between(primes, p.max(y / p), last_prime),
            composites: [
                with_factors(&composites[0], 2),
                with_factors(&composites[1], 3),
            ],
        }
    }

    fn is_empty(&self) -> bool {
        self.primes.is_empty() && self.composites.iter().all(|rest| rest.is_empty())
    }

    /// Removes the leaves with x / pm below `end`, where `sieve` ends, and returns their total.
    #[inline(always)]
    fn take_below<W: Weight>(&mut self, x: u64, end: u64, sieve: &Tally<W>) -> i128 {
        const CHUNK_LEN: usize = 256;
        let rest = x / self.p;
        let mut total = sieve.at_quotients(rest, take_above(&mut self.primes, rest / end, |&m| m));
        let mut kept = [0; CHUNK_LEN];
        for (composites, sign) in self.composites.iter_mut().zip([-1, 1]) {
            for chunk in take_above(composites, rest / end, |m| m.value).chunks(CHUNK_LEN) {
                // Each m is written down, and overwritten if it is no leaf: there is no branch.
                let mut count = 0;
                for m in chunk {
                    kept[count % CHUNK_LEN] = m.value;
                    count += usize::from(m.smallest_factor > self.p as u32);
                }
                total += sign * sieve.at_quotients(rest, &kept[..count]);
            }
        }
        i128::from(W::of(self.p)) * total
    }
}

/// Splits off the ascending `items` whose values are above `bound`.
fn take_above<'a, T>(items: &mut &'a [T], bound: u64, value: impl Fn(&T) -> u32) -> &'a [T] {
    let (left, taken) = items.split_at(items.partition_point(|m| u64::from(value(m)) <= bound));
    *items = left;
    taken
}
