//! The primes in a range, lazily: the first few by testing, and the rest from the sieve.

use std::ops::{Bound, Range, RangeBounds};

use super::descent::Descent;
use super::primality::is_prime;
use super::sieving::wheel::{survivors, BATCH_BYTES};
use super::sieving::{Pace, Segments};

/// Starting a sieve costs about as much as testing this many numbers. They also cover the primes
/// that the sieve takes for granted.
const TESTED: u64 = 600;

/// The primes in `range`, ascending. Any range will do: open, empty or next to `u64::MAX`. The
/// iterator can be cloned, and run from either end.
///
/// Work is done as primes are taken, and stays in proportion to the stretch covered. Where a full
/// sieve would not yet have paid for itself, a partial one is finished by [`is_prime`].
///
/// Never panics. Time: O(log log n) a number at position n on a range longer than √n, and O(log n)
/// at worst. Memory: O(√n), and under 60 MB anywhere for each end that is used.
///
/// ```
/// use mathkit::primes;
///
/// assert!(primes(10..20).eq([11, 13, 17, 19]));
/// assert!(primes(..100).rev().take(3).eq([97, 89, 83]));
/// assert_eq!(primes(..).nth(9_999), Some(104_729));
/// assert!(primes(u64::MAX - 60..).eq([u64::MAX - 58]));
/// ```
#[inline]
pub fn primes(range: impl RangeBounds<u64>) -> impl DoubleEndedIterator<Item = u64> + Clone {
    // Neither 0 nor `u64::MAX` is prime, so saturating loses nothing.
    let first = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let last = match range.end_bound() {
        Bound::Included(&end) => end,
        Bound::Excluded(&end) => end.saturating_sub(1),
        Bound::Unbounded => u64::MAX,
    };
    Primes::new(first, last)
}

/// Hands out the batches one prime at a time.
#[derive(Clone)]
pub(super) struct Primes {
    /// What the batch's offsets count from.
    base: u64,
    unread: Range<usize>,
    /// Boxed, so that the other fields can stay in registers.
    batches: Box<Batches>,
}

impl Primes {
    #[inline]
    pub fn new(first: u64, last: u64) -> Self {
        let batches = Batches {
            first,
            last,
            untested: first..first.saturating_add(TESTED).min(last.saturating_add(1)),
            segments: None,
            read: 0,
            offsets: vec![0],
            descent: Descent::default(),
        };
        Self {
            base: 0,
            unread: 0..0,
            batches: Box::new(batches),
        }
    }

    #[inline]
    fn prime_at(&self, index: usize) -> u64 {
        self.base + u64::from(self.batches.offsets[index])
    }
}

impl Iterator for Primes {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        loop {
            if let Some(index) = self.unread.next() {
                return Some(self.prime_at(index));
            }
            let (base, count) = self.batches.refill()?;
            (self.base, self.unread) = (base, 0..count);
        }
    }

    fn last(mut self) -> Option<u64> {
        self.next_back()
    }
}

impl DoubleEndedIterator for Primes {
    #[inline]
    fn next_back(&mut self) -> Option<u64> {
        let batches = &mut *self.batches;
        if let Some(prime) = batches.descent.largest(batches.first, batches.last) {
            batches.last = prime - 1;
            return Some(prime);
        }
        self.unread.next_back().map(|index| self.prime_at(index))
    }
}

#[derive(Clone)]
struct Batches {
    /// The primes in `first..=last` have been in no batch, nor been taken from the back.
    first: u64,
    last: u64,
    /// The sieve takes over where this ends.
    untested: Range<u64>,
    segments: Option<Segments>,
    /// How many of the segment's bytes have been read.
    read: usize,
    /// Starts with the primes of the latest batch. A tested prime is a batch alone, at offset 0.
    offsets: Vec<u16>,
    descent: Descent,
}

impl Batches {
    /// Moves to the next batch, and returns its base and how many primes it holds.
    fn refill(&mut self) -> Option<(u64, usize)> {
        if self.first > self.last {
            return None;
        }
        let (base, mut count) = self.search()?;
        let Some(&top) = self.offsets[..count].last() else {
            return Some((base, 0));
        };
        self.first = base + u64::from(top) + 1;
        if self.first > self.last {
            // The search may have run into what was taken from the back.
            count = self.offsets[..count]
                .partition_point(|&offset| base + u64::from(offset) <= self.last);
        }
        Some((base, count))
    }

    /// The next primes that testing or sieving finds, in the form of a batch.
    fn search(&mut self) -> Option<(u64, usize)> {
        if let Some(prime) = self.untested.find(|&candidate| is_prime(candidate)) {
            return Some((prime, 1));
        }
        if self.untested.end > self.last {
            return None;
        }
        let start_sieve = || Segments::new(self.untested.end, self.last, Pace::Lazy);
        let segments = self.segments.get_or_insert_with(start_sieve);
        if self.read == segments.bytes().len() {
            if !segments.advance() {
                return None;
            }
            self.read = 0;
        }
        let (bytes, start) = (segments.bytes(), self.read);
        self.read = bytes.len().min(start + BATCH_BYTES);
        let base = segments.base() + 30 * start as u64;
        let count = survivors(&bytes[start..self.read], &mut self.offsets);
        if segments.is_proven() {
            return Some((base, count));
        }
        self.offsets.truncate(count);
        self.offsets
            .retain(|&offset| is_prime(base + u64::from(offset)));
        Some((base, self.offsets.len()))
    }
}
