//! The arithmetic that elliptic curves run on.

use crate::arithmetic::Montgomery;

/// The integers modulo an odd number, in Montgomery's form.
pub(crate) trait Ring: Copy {
    type Word: Copy + From<u64>;
    fn sum_and_gap(self, a: Self::Word, b: Self::Word) -> [Self::Word; 2];
    fn mul(self, a: Self::Word, b: Self::Word) -> Self::Word;
}

impl Ring for Montgomery {
    type Word = u64;

    #[inline]
    fn sum_and_gap(self, a: u64, b: u64) -> [u64; 2] {
        [self.add(a, b), self.sub(a, b)]
    }

    #[inline]
    fn mul(self, a: u64, b: u64) -> u64 {
        Montgomery::mul(self, a, b)
    }
}

/// For a modulus n below 2⁶¹, with words that are read as signed and never corrected. Products are
/// between −n and n, and their sums and gaps are small enough to multiply.
#[derive(Clone, Copy)]
pub(super) struct Loose(pub Montgomery);

impl Ring for Loose {
    type Word = u64;

    #[inline]
    fn sum_and_gap(self, a: u64, b: u64) -> [u64; 2] {
        [a.wrapping_add(b), a.wrapping_sub(b)]
    }

    #[inline]
    fn mul(self, a: u64, b: u64) -> u64 {
        let high = |a, b| ((a as i64 as i128 * b as i64 as i128) >> 64) as u64;
        let quotient = a.wrapping_mul(b).wrapping_mul(self.0.inverse);
        high(a, b).wrapping_sub(high(quotient, self.0.modulus))
    }
}
