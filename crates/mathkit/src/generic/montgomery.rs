//! Montgomery's form for an odd modulus of two words.

use crate::arithmetic::word_inverse;
use crate::factor::Ring;

/// The integers modulo an odd `modulus`, where x is *encoded* as x·2¹²⁸ mod `modulus`.
#[derive(Clone, Copy)]
pub(super) struct Montgomery {
    pub modulus: u128,
    /// The encoding of 1.
    pub one: u128,
    /// Of the modulus, modulo 2¹²⁸.
    pub inverse: u128,
}

impl Montgomery {
    pub fn new(modulus: u128) -> Self {
        Self {
            modulus,
            one: modulus.wrapping_neg() % modulus,
            inverse: double_word_inverse(modulus),
        }
    }

    /// Takes any `value`. Its factor is the encoding of 2¹²⁸, which is 2 squared seven times.
    pub fn encode(self, value: u128) -> u128 {
        let radix = (0..7).fold(self.add(self.one, self.one), |x, _| self.mul(x, x));
        self.mul(value, radix)
    }

    #[inline]
    pub fn add(self, a: u128, b: u128) -> u128 {
        self.sub(a, self.modulus - b)
    }

    #[inline]
    pub fn sub(self, a: u128, b: u128) -> u128 {
        let (gap, borrowed) = a.overflowing_sub(b);
        gap.wrapping_add(if borrowed { self.modulus } else { 0 })
    }

    pub fn pow(self, base: u128, exponent: u128) -> u128 {
        power(self.one, base, exponent, |a, b| self.mul(a, b))
    }
}

impl Ring for Montgomery {
    type Word = u128;

    #[inline]
    fn sum_and_gap(self, a: u128, b: u128) -> [u128; 2] {
        [self.add(a, b), self.sub(a, b)]
    }

    /// `a·b` / 2¹²⁸, where one factor at least is below the modulus.
    #[inline(always)]
    fn mul(self, a: u128, b: u128) -> u128 {
        let (low, high) = wide_mul(a, b);
        self.sub(
            high,
            wide_mul(low.wrapping_mul(self.inverse), self.modulus).1,
        )
    }
}

/// The inverse of `odd` modulo 2¹²⁸.
pub(super) fn double_word_inverse(odd: u128) -> u128 {
    let half = u128::from(word_inverse(odd as u64));
    half.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(half)))
}

/// The low and the high half of a product.
#[inline(always)]
fn wide_mul(a: u128, b: u128) -> (u128, u128) {
    let low = |x: u128| x & u128::from(u64::MAX);
    let bottom = low(a) * low(b);
    let left = (a >> 64) * low(b) + (bottom >> 64);
    let right = low(a) * (b >> 64) + low(left);
    (
        right << 64 | low(bottom),
        (a >> 64) * (b >> 64) + (left >> 64) + (right >> 64),
    )
}

/// A power under any product. Taking the exponent four bits at a time needs no branch on them.
pub(super) fn power(
    one: u128,
    base: u128,
    exponent: u128,
    mul: impl Fn(u128, u128) -> u128,
) -> u128 {
    let mut small = [one; 16];
    for digit in 1..=exponent.min(15) as usize {
        small[digit] = mul(small[digit - 1], base);
    }
    let at = |place: u32| small[(exponent >> (4 * place)) as usize % 16];
    let top = exponent.max(1).ilog2() / 4;
    (0..top).rev().fold(at(top), |power, place| {
        mul((0..4).fold(power, |x, _| mul(x, x)), at(place))
    })
}
