//! Primes from the top down: each stretch is listed upwards, kept, and handed out in reverse.

use super::range::Primes;
use crate::arithmetic::isqrt;

/// About the gap between primes, so that the first prime costs little more than a few tests.
const FIRST_WIDTH: u64 = 32;
/// Bounds memory, at 2 bytes a prime.
const MAX_WIDTH: u64 = 1 << 28;

#[derive(Clone, Default)]
pub(super) struct Descent {
    /// How many numbers the latest stretch had.
    width: u64,
    /// Where it starts.
    start: u64,
    /// Its largest prime that is left, if any is.
    top: u64,
    /// From the start to its first prime, and then from each to the next. Primes below 2⁶⁴ are at
    /// most 1550 apart.
    gaps: Vec<u16>,
}

impl Descent {
    /// The largest prime in `first..=last`. From call to call `first` must not fall, and `last`
    /// must be just below the previous result.
    pub fn largest(&mut self, first: u64, last: u64) -> Option<u64> {
        while self.gaps.is_empty() {
            let end = if self.width == 0 {
                last
            } else {
                self.start.checked_sub(1)?
            };
            if end < first {
                return None;
            }
            self.list(first, end);
        }
        let prime = self.top;
        self.top -= u64::from(self.gaps.pop()?);
        if prime < first {
            return None;
        }
        Some(prime)
    }

    /// Lists the stretch that ends at `end`. Stretches double, so that work stays in proportion to
    /// what is taken, until starting a sieve is a small part of it.
    fn list(&mut self, first: u64, end: u64) {
        let widest = (64 * isqrt(end)).clamp(MAX_WIDTH / 8, MAX_WIDTH);
        self.width = (2 * self.width).clamp(FIRST_WIDTH, widest);
        self.start = end.saturating_sub(self.width - 1).max(first);
        self.top = self.start;
        for prime in Primes::new(self.start, end) {
            self.gaps.push((prime - self.top) as u16);
            self.top = prime;
        }
    }
}
