//! What a number adds to a total: 1 in a count, and itself in a sum.

use std::ops::{AddAssign, Mul};

use crate::primes::sieving::wheel::SPOKES;

/// A completely multiplicative function g.
pub(super) trait Weight {
    /// Holds a sum of products of a weight and a total.
    type Wide: Copy + AddAssign + Mul<Output = Self::Wide> + From<u64> + Into<i128>;

    /// g(`n`).
    fn of(n: u64) -> u64;

    /// The total over the set bits of a word of the wheel that starts at the number `start`.
    fn of_word(bits: u64, start: u64) -> u64;
}

pub(super) struct Count;

impl Weight for Count {
    type Wide = u64;

    #[inline(always)]
    fn of(_: u64) -> u64 {
        1
    }

    #[inline(always)]
    fn of_word(bits: u64, _: u64) -> u64 {
        bits.count_ones().into()
    }
}

pub(super) struct Sum;

/// For each byte, the sum of its spokes, plus 2¹⁶ for each of them.
static SPOKE_SUMS: [u32; 256] = {
    let mut sums = [0; 256];
    let mut byte = 1usize;
    while byte < 256 {
        let spoke = SPOKES[byte.trailing_zeros() as usize] as u32;
        sums[byte] = sums[byte & (byte - 1)] + spoke + (1 << 16);
        byte += 1;
    }
    sums
};

impl Weight for Sum {
    type Wide = i128;

    #[inline(always)]
    fn of(n: u64) -> u64 {
        n
    }

    #[inline(always)]
    fn of_word(bits: u64, start: u64) -> u64 {
        // Byte i goes into `once` once, and into `by_place` i times.
        let (mut once, mut by_place) = (0, 0);
        for byte in bits.to_be_bytes() {
            by_place += once;
            once += SPOKE_SUMS[usize::from(byte)];
        }
        u64::from(once >> 16) * start + u64::from(30 * (by_place >> 16) + (once & 0xffff))
    }
}
