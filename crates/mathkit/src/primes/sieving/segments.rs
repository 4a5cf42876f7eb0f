//! Walks a range a segment at a time, and decides how far each segment is worth sieving.

use super::buckets::{Buckets, MAX_BUCKET_PRIME};
use super::presieve::{presieve, PRESIEVED_UP_TO};
use super::small_primes::SmallPrimes;
use super::wheel::{mask_where, survivors, BATCH_BYTES, SEGMENT_BYTES};
use super::window::Window;
use crate::arithmetic::isqrt;
use crate::primes::trial_division::{SMALL_PRIMES, TRIAL_BOUND};

const FIRST_SEGMENT_BYTES: usize = 16;
/// Fits a level-1 cache.
const BLOCK_BYTES: usize = 32 << 10;

/// Primes below this sieve a block at a time.
const BLOCK_PRIMES_BELOW: u64 = 8 << 10;
/// Primes up to this sieve in whole turns.
const MAX_SMALL_PRIME: u64 = SEGMENT_BYTES as u64;
/// Testing one number costs about as much as sieving this much deeper with small primes.
const SMALL_DEPTH_PER_TEST: u64 = 8;
/// The same with large primes, which are quicker to take on.
const LARGE_DEPTH_PER_TEST: u64 = 32;
/// On a range of at most this many times its square root, testing would be much of the whole cost.
/// Such a range is likely to be read to its end, so it is sieved this many times sooner.
const HASTE: u64 = 16;

/// How much work may be done ahead of the segments taken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    /// Any. Every segment is sieved in full, and only the last is short.
    Eager,
    /// About as much as the work so far. Segments start short, and only small primes sieve them.
    Lazy,
}

#[derive(Clone)]
pub(crate) struct Segments {
    first: u64,
    last: u64,
    pace: Pace,
    /// The segment's first byte on the whole number line.
    position: u64,
    /// The segment, followed by the small primes' overhang.
    bytes: Vec<u8>,
    len: usize,
    /// Every prime up to this sieves every segment.
    depth: u64,
    proven: bool,
    block_primes: SmallPrimes,
    segment_primes: SmallPrimes,
    buckets: Option<Box<Buckets>>,
    window: Window,
}

impl Segments {
    /// A sieve of the numbers in `first..=last` that are above the presieved primes.
    pub fn new(first: u64, last: u64, pace: Pace) -> Self {
        let first = first.max(PRESIEVED_UP_TO + 1);
        Self {
            first,
            last,
            pace,
            position: first / 30,
            bytes: Vec::new(),
            len: 0,
            depth: PRESIEVED_UP_TO,
            proven: true,
            block_primes: SmallPrimes::default(),
            segment_primes: SmallPrimes::default(),
            buckets: None,
            window: Window::default(),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// The number at which the segment's first byte starts.
    pub fn base(&self) -> u64 {
        30 * self.position
    }

    /// Whether all that is left in the segment is prime.
    pub fn is_proven(&self) -> bool {
        self.proven
    }

    /// Sieves the next segment, or returns false if there is none.
    pub fn advance(&mut self) -> bool {
        if self.first > self.last || self.position + self.len as u64 > self.last / 30 {
            return false;
        }
        // The new segment begins with the old overhang.
        self.bytes.drain(..self.len);
        self.block_primes.advance(self.len);
        self.segment_primes.advance(self.len);
        self.position += self.len as u64;
        if self.pace == Pace::Lazy && self.large_primes_pay() {
            self.pace = Pace::Eager;
        }
        let wanted = match self.pace {
            Pace::Eager => SEGMENT_BYTES,
            Pace::Lazy => (2 * self.len).clamp(FIRST_SEGMENT_BYTES, SEGMENT_BYTES),
        };
        self.len = self.bytes_left().min(wanted as u64) as usize;
        self.deepen();
        self.cross_out();
        true
    }

    fn bytes_left(&self) -> u64 {
        self.last / 30 + 1 - self.position
    }

    /// No number of the range in the next `len` bytes is above this.
    fn end_of(&self, len: u64) -> u64 {
        self.last.min((self.position + len).saturating_mul(30))
    }

    /// Large primes pay when they are needed, cost less than testing the rest, and are earned by
    /// the work so far.
    fn large_primes_pay(&self) -> bool {
        let full_depth = isqrt(self.end_of(SEGMENT_BYTES as u64));
        let setup = MAX_SMALL_PRIME / SMALL_DEPTH_PER_TEST + full_depth / LARGE_DEPTH_PER_TEST;
        let left = self.last - self.base();
        let haste = if left / HASTE <= full_depth { HASTE } else { 1 };
        // The first full segment is work done ahead too.
        let earned_after = (setup + SEGMENT_BYTES as u64 / 4) / haste;
        full_depth > MAX_SMALL_PRIME
            && setup <= left
            && self.base().saturating_sub(self.first) >= earned_after
    }

    /// Takes on the sieving primes that the segment needs, as far as the pace allows.
    fn deepen(&mut self) {
        let (end, known) = (self.end_of(self.len as u64), self.depth);
        let (full_depth, covered) = (isqrt(end), end - self.first);
        let allowed = match self.pace {
            Pace::Eager => MAX_BUCKET_PRIME,
            Pace::Lazy if full_depth / SMALL_DEPTH_PER_TEST <= covered => MAX_SMALL_PRIME,
            Pace::Lazy => MAX_SMALL_PRIME.min(covered),
        };
        self.depth = full_depth.min(allowed).max(known);
        self.proven = self.pace == Pace::Eager || self.depth >= full_depth;
        let bytes_left = self.bytes_left();
        let overhang = self.depth.min(MAX_SMALL_PRIME) as usize;
        self.bytes.resize(self.len + overhang, u8::MAX);
        for_each_batch(known + 1, self.depth, &mut |base, offsets| {
            for prime in offsets.iter().map(|&offset| base + u64::from(offset)) {
                if prime < BLOCK_PRIMES_BELOW {
                    self.block_primes.add(prime, self.position, &mut self.bytes);
                } else if prime <= MAX_SMALL_PRIME {
                    self.segment_primes
                        .add(prime, self.position, &mut self.bytes);
                } else {
                    let buckets = self.buckets.get_or_insert_with(Buckets::new);
                    buckets.add(prime, 30 * self.position, bytes_left);
                }
            }
        });
        if self.proven && self.depth < full_depth && self.window.is_used_up() {
            self.open_window(full_depth);
        }
    }

    /// Sieves whole segments over twice `full_depth`, or the rest if that is not much more.
    fn open_window(&mut self, full_depth: u64) {
        let wanted = (full_depth / 15 / SEGMENT_BYTES as u64 + 1) * SEGMENT_BYTES as u64;
        let left = self.bytes_left();
        let len = if left <= wanted + wanted / 2 {
            left
        } else {
            wanted
        };
        let len = len.min(Window::MAX_BYTES as u64);
        self.window.reset(self.base(), len as usize);
        for_each_batch(
            self.depth + 1,
            isqrt(self.end_of(len)),
            &mut |base, offsets| self.window.cross_out(base, offsets),
        );
    }

    fn cross_out(&mut self) {
        let (bytes, len, position) = (&mut self.bytes[..], self.len, self.position);
        for start in (0..len).step_by(BLOCK_BYTES) {
            let end = len.min(start + BLOCK_BYTES);
            presieve(&mut bytes[start..end], position + start as u64);
            self.block_primes.cross_out(bytes, end);
        }
        self.segment_primes.cross_out(bytes, len);
        if let Some(buckets) = &mut self.buckets {
            // The overhang makes up for a short last segment.
            buckets.cross_out(&mut bytes[..SEGMENT_BYTES]);
        }
        if !self.window.is_used_up() {
            self.window.apply(&mut bytes[..len]);
        }
        // The range may start or end within a byte.
        bytes[0] &= mask_where(|spoke| spoke >= self.first.saturating_sub(30 * position));
        bytes[len - 1] &= mask_where(|spoke| spoke <= self.last - 30 * (position + len as u64 - 1));
    }
}

/// Hands over the primes in `first..=last`, which is above the presieved ones, as batches of
/// offsets from a base.
fn for_each_batch(first: u64, last: u64, take: &mut dyn FnMut(u64, &[u16])) {
    if first > last {
        return;
    }
    if last < TRIAL_BOUND {
        let below = SMALL_PRIMES.partition_point(|small| small.prime < first);
        let primes = SMALL_PRIMES[below..].iter().map(|small| small.prime);
        return primes
            .take_while(|&prime| prime <= last)
            .for_each(|prime| take(prime, &[0]));
    }
    let (mut segments, mut offsets) = (Segments::new(first, last, Pace::Eager), Vec::new());
    while segments.advance() {
        for (index, batch) in segments.bytes().chunks(BATCH_BYTES).enumerate() {
            let count = survivors(batch, &mut offsets);
            take(
                segments.base() + (30 * BATCH_BYTES * index) as u64,
                &offsets[..count],
            );
        }
    }
}
