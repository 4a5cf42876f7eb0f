//! S(v), the total weight of the primes up to v, in constant time for each v up to a bound.

use super::tally::{word, Tally};
use super::weight::Weight;
use crate::primes::sieving::wheel::{mask_without, SPOKES, WORD_UP_TO};
use crate::primes::sieving::{presieved_primes, Pace, Segments, PRESIEVED_UP_TO};

pub(super) struct PrimeTable<W>(Tally<W>);

impl<W: Weight> PrimeTable<W> {
    /// A table of `5..=last`, which must fit a `u32`, and of the presieved primes in any case.
    #[inline(always)]
    pub fn new(last: u64) -> Self {
        let mut bytes = vec![0; last.max(PRESIEVED_UP_TO) as usize / 240 * 8 + 8];
        let mut segments = Segments::new(0, last, Pace::Eager);
        while segments.advance() {
            let sieved = segments.bytes();
            bytes[segments.base() as usize / 30..][..sieved.len()].copy_from_slice(sieved);
        }
        for prime in presieved_primes().skip(3) {
            bytes[prime as usize / 30] |= !mask_without(prime as usize);
        }
        let mut tally = Tally::new(bytes);
        tally.add_up(W::of(2) + W::of(3) + W::of(5));
        Self(tally)
    }

    /// S(`v`), for `v` of at least 5.
    #[inline(always)]
    pub fn up_to(&self, v: u64) -> u64 {
        self.0.up_to(v)
    }

    /// The sum of g(q)·S(`dividend` / q) over the `divisors` q.
    #[inline(always)]
    pub fn at_quotients(&self, dividend: u64, divisors: &[u32]) -> i128 {
        self.0.at_quotients(dividend, divisors)
    }

    /// The primes from 7 to `last`, descending.
    pub fn primes_down_from(&self, last: u64) -> impl Iterator<Item = u64> + '_ {
        let bits_at = |index: usize| word(&self.0.bytes, index);
        let mut index = last as usize / 240;
        let mut bits = bits_at(index) & WORD_UP_TO[last as usize % 240];
        std::iter::from_fn(move || {
            while bits == 0 {
                index = index.checked_sub(1)?;
                bits = bits_at(index);
            }
            let bit = bits.ilog2() as usize;
            bits ^= 1 << bit;
            Some((240 * index + bit / 8 * 30 + SPOKES[bit % 8]) as u64)
        })
    }

    /// The primes up to `last`, which is at least 5, ascending.
    pub fn primes_up_to(&self, last: u64) -> Vec<u32> {
        let descending = self.primes_down_from(last).map(|prime| prime as u32);
        let mut primes: Vec<u32> = descending.chain([5, 3, 2]).collect();
        primes.reverse();
        primes
    }
}
