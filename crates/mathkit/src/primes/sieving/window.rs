//! Crosses out the multiples of the primes that are too many to keep: up to 200 million.
//!
//! They are all listed again for each *window* of many segments, and cross out their multiples in
//! the whole window at once.

use std::mem;

use super::multiple::Multiple;

#[derive(Clone, Default)]
pub(super) struct Window {
    /// The number at which the first byte starts.
    start: u64,
    bytes: Vec<u8>,
    /// How many bytes have been applied to segments.
    used: usize,
    multiples: Vec<Multiple>,
}

impl Window {
    pub(super) const MAX_BYTES: usize = Multiple::PLACES;

    /// Starts again, with nothing crossed out in `len` bytes from the number `start` on.
    pub(super) fn reset(&mut self, start: u64, len: usize) {
        (self.start, self.used) = (start, 0);
        self.bytes.clear();
        self.bytes.reserve_exact(len);
        self.bytes.resize(len, u8::MAX);
    }

    pub(super) fn is_used_up(&self) -> bool {
        self.used == self.bytes.len()
    }

    /// Crosses out the multiples of the primes `base + offset`, which are before the window.
    ///
    /// Each round takes one multiple of every prime that has one left. A prime that leaves the
    /// window is overwritten by the next, so no branch depends on how often a prime hits.
    pub(super) fn cross_out(&mut self, base: u64, offsets: &[u16]) {
        self.multiples.resize(offsets.len(), Multiple::default());
        let (bytes, multiples) = (&mut self.bytes[..], &mut self.multiples[..]);
        let mut inside = 0;
        for &offset in offsets {
            let (multiple, place) = Multiple::first(base + u64::from(offset), self.start);
            multiples[inside] = multiple.at(place);
            inside += usize::from(place < bytes.len());
        }
        while inside > 0 {
            // A loop of its own is short, so that many of its cache misses overlap.
            for multiple in &multiples[..inside] {
                multiple.cross_out(bytes);
            }
            for index in 0..mem::take(&mut inside) {
                let (multiple, place) = multiples[index].next();
                multiples[inside] = multiple.at(place);
                inside += usize::from(place < bytes.len());
            }
        }
    }

    /// Copies the crossings into the next segment, which must end within the window.
    pub(super) fn apply(&mut self, segment: &mut [u8]) {
        let masks = &self.bytes[self.used..][..segment.len()];
        segment
            .iter_mut()
            .zip(masks)
            .for_each(|(byte, mask)| *byte &= mask);
        self.used += segment.len();
    }
}
