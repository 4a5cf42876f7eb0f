//! Oliveira e Silva's buckets, for primes that hit a segment a few times at most: each waits in
//! the bucket of the segment that holds its next multiple.

use std::mem;

use super::multiple::Multiple;
use super::wheel::SEGMENT_BYTES;

/// Bounds memory, at two million primes of 8 bytes each.
pub(super) const MAX_BUCKET_PRIME: u64 = 1 << 25;
/// More segments than lie between two multiples, whose cofactors differ by at most 10.
const RING_LEN: usize = 64;
/// Buckets grow by blocks of this length, which they pass on when they are done.
const BLOCK_LEN: usize = 1024;

#[derive(Clone)]
pub(super) struct Buckets {
    /// The bucket of the current segment, modulo the ring's length.
    current: usize,
    /// The block that each bucket is filling.
    filling: [Vec<Multiple>; RING_LEN],
    full: [Vec<Vec<Multiple>>; RING_LEN],
    spare: Vec<Vec<Multiple>>,
}

impl Buckets {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            current: 0,
            filling: [(); RING_LEN].map(|_| Vec::new()),
            full: [(); RING_LEN].map(|_| Vec::new()),
            spare: Vec::new(),
        })
    }

    /// Takes on a prime that is below `start`, where the current segment starts, unless it misses
    /// the bytes that are left.
    #[inline]
    pub(super) fn add(&mut self, prime: u64, start: u64, bytes_left: u64) {
        let (multiple, place) = Multiple::first(prime, start);
        if (place as u64) < bytes_left {
            self.put(self.current, (multiple, place));
        }
    }

    /// Sieves the current segment, and moves on from it. Only the last may be short, and `bytes`
    /// has the full length even then.
    pub(super) fn cross_out(&mut self, bytes: &mut [u8]) {
        let current = self.current % RING_LEN;
        // A prime that hits the segment again comes back to the same bucket, which saves a branch.
        while !self.filling[current].is_empty() || !self.full[current].is_empty() {
            let mut block = self.full[current]
                .pop()
                .unwrap_or_else(|| self.take_filling(current));
            for &multiple in &block {
                multiple.cross_out(bytes);
                self.put(current, multiple.next());
            }
            block.clear();
            self.spare.push(block);
        }
        self.current = current + 1;
    }

    /// Files a multiple whose place counts from the segment of the bucket `origin`.
    #[inline]
    fn put(&mut self, origin: usize, (multiple, place): (Multiple, usize)) {
        let bucket = (origin + place / SEGMENT_BYTES) % RING_LEN;
        let (block, multiple) = (
            &mut self.filling[bucket],
            multiple.at(place % SEGMENT_BYTES),
        );
        if block.len() != block.capacity() {
            block.push(multiple);
        } else {
            self.put_in_new_block(bucket, multiple);
        }
    }

    #[cold]
    fn put_in_new_block(&mut self, bucket: usize, multiple: Multiple) {
        let block = self.take_filling(bucket);
        self.full[bucket].extend((!block.is_empty()).then_some(block));
        self.filling[bucket].push(multiple);
    }

    fn take_filling(&mut self, bucket: usize) -> Vec<Multiple> {
        let mut empty = self.spare.pop().unwrap_or_default();
        empty.reserve_exact(BLOCK_LEN);
        mem::replace(&mut self.filling[bucket], empty)
    }
}
