//! The numbers that none of the six smallest primes divides. They repeat with a period of 30030.

use super::tally::Tally;
use super::weight::{Count, Weight};
use crate::primes::sieving::wheel::cross_out;

pub(super) const LAST_PATTERN_PRIME: u64 = 13;
const PERIOD_BYTES: usize = 7 * 11 * 13;
const PERIOD: u64 = 30 * PERIOD_BYTES as u64;

pub(super) struct Pattern<W> {
    counts: Tally<Count>,
    weights: Tally<W>,
}

impl<W: Weight> Pattern<W> {
    pub fn new() -> Self {
        let mut bytes = vec![u8::MAX; PERIOD_BYTES];
        for prime in [7, 11, 13] {
            cross_out(&mut bytes, 0, prime);
        }
        let (mut counts, mut weights) = (Tally::new(bytes.clone()), Tally::new(bytes));
        counts.add_up(0);
        weights.add_up(0);
        Self { counts, weights }
    }

    /// φ(`v`, 6).
    #[inline(always)]
    pub fn up_to(&self, v: u64) -> i128 {
        const PER_PERIOD: u64 = 2 * 4 * 6 * 10 * 12;
        let (periods, rest) = (v / PERIOD, v % PERIOD);
        let whole = periods * PERIOD;
        // n and `whole` − n are both in the pattern or both out, so the mean is half of `whole`.
        let in_whole = i128::from(periods * PER_PERIOD) * i128::from(W::of(whole / 2));
        // The last period is the first, moved up by `whole`.
        let shift = i128::from(W::of(whole)) - i128::from(W::of(0));
        in_whole
            + shift * i128::from(self.counts.up_to(rest))
            + i128::from(self.weights.up_to(rest))
    }

    /// The sum of g(m)·φ(`x` / m, 6) over the `divisors` m.
    #[inline(always)]
    pub fn at_quotients(&self, x: u64, divisors: impl Iterator<Item = u32>) -> i128 {
        let mut total = 0;
        for m in divisors.map(u64::from) {
            total += i128::from(W::of(m)) * self.up_to(x / m);
        }
        total
    }

    /// Replaces `bytes` with the `len` bytes from byte `position` of the whole number line.
    pub fn fill(&self, bytes: &mut Vec<u8>, position: u64, len: usize) {
        let mut phase = (position % PERIOD_BYTES as u64) as usize;
        bytes.clear();
        while bytes.len() < len {
            bytes.extend(&self.counts.bytes[phase..PERIOD_BYTES]);
            phase = 0;
        }
        bytes.truncate(len);
    }
}
