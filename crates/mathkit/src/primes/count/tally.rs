//! A stretch of the wheel with a running total at each word, which gives the total weight of its
//! numbers up to any bound in constant time.

use std::marker::PhantomData;

use super::weight::Weight;
use crate::arithmetic::vector_floor;
use crate::primes::sieving::wheel::WORD_UP_TO;

/// Spans fewer than 2³² numbers, and takes a byte for every 15.
pub(super) struct Tally<W> {
    /// The number at which the first byte starts.
    pub start: u64,
    pub bytes: Vec<u8>,
    /// The total before each word, as of the last [`Tally::add_up`].
    before: Vec<u64>,
    weight: PhantomData<W>,
}

impl<W: Weight> Tally<W> {
    /// A stretch from 0, which is yet to be added up.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self {
            start: 0,
            bytes,
            before: Vec::new(),
            weight: PhantomData,
        }
    }

    /// Prepares for [`Tally::up_to`], given the total before the stretch. Returns that after it.
    #[inline(always)]
    pub fn add_up(&mut self, mut total: u64) -> u64 {
        // Eight words at a time, which spares the loop most of its own cost.
        let lines = (self.bytes.len() + 63) / 64;
        self.bytes.resize(64 * lines, 0);
        self.before.resize(8 * lines, 0);
        let mut start = self.start;
        for (before, line) in self
            .before
            .chunks_exact_mut(8)
            .zip(self.bytes.chunks_exact(64))
        {
            for (index, before) in before.iter_mut().enumerate() {
                *before = total;
                total += W::of_word(word(line, index), start);
                start += 240;
            }
        }
        total
    }

    /// The total over the numbers up to `v`, which is within the stretch.
    #[inline(always)]
    pub fn up_to(&self, v: u64) -> u64 {
        let offset = (v - self.start) as u32;
        self.up_to_place(offset / 240, (offset % 240) as u8)
    }

    #[inline(always)]
    fn up_to_place(&self, index: u32, within: u8) -> u64 {
        let bits = word(&self.bytes, index as usize) & WORD_UP_TO[usize::from(within)];
        self.before[index as usize] + W::of_word(bits, self.start + 240 * u64::from(index))
    }

    /// The sum over the `divisors` m of g(m) times the total up to `dividend` / m. The dividend is
    /// below 2⁵³, and each m below 2³¹.
    #[inline(always)]
    pub fn at_quotients(&self, dividend: u64, divisors: &[u32]) -> i128 {
        const CHUNK_LEN: usize = 64;
        let (mut indices, mut withins) = ([0; CHUNK_LEN], [0; CHUNK_LEN]);
        let mut total = W::Wide::from(0);
        for chunk in divisors.chunks(CHUNK_LEN) {
            // The divisions have a loop of their own, so that they are done in vectors.
            for ((&m, index), within) in chunk.iter().zip(&mut indices).zip(&mut withins) {
                let quotient = vector_floor(dividend as f64 / f64::from(m as i32));
                let offset = (quotient - self.start) as u32;
                (*index, *within) = (offset / 240, offset % 240);
            }
            for ((&m, &index), &within) in chunk.iter().zip(&indices).zip(&withins) {
                let up_to = self.up_to_place(index, within as u8);
                total += W::Wide::from(W::of(m.into())) * up_to.into();
            }
        }
        total.into()
    }
}

/// The eight bytes from byte 8·`index`, as [`WORD_UP_TO`] orders their bits.
#[inline(always)]
pub(super) fn word(bytes: &[u8], index: usize) -> u64 {
    u64::from_le_bytes(bytes[8 * index..8 * index + 8].try_into().unwrap())
}
