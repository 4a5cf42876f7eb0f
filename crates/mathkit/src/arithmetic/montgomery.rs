//! Multiplication modulo an odd number without division, in Montgomery's form.

use super::residue::{add_mod, sub_mod};

/// The integers modulo an odd `modulus`, where x is *encoded* as x·2⁶⁴ mod `modulus`.
///
/// Encoded values are always below the modulus, so equal residues compare equal. Encoding keeps
/// 0, and keeps a value's gcd with the modulus.
#[derive(Clone, Copy)]
pub(crate) struct Montgomery {
    pub modulus: u64,
    /// The encoding of 1.
    pub one: u64,
    /// Of the modulus, modulo 2⁶⁴.
    pub inverse: u64,
}

impl Montgomery {
    #[inline]
    pub fn new(modulus: u64) -> Self {
        let one = modulus.wrapping_neg() % modulus;
        let inverse = word_inverse(modulus);
        Self {
            modulus,
            one,
            inverse,
        }
    }

    #[inline]
    pub fn encode(self, value: u64) -> u64 {
        ((u128::from(value) << 64) % u128::from(self.modulus)) as u64
    }

    #[inline]
    pub fn decode(self, value: u64) -> u64 {
        self.reduce(value.into())
    }

    /// `wide` / 2⁶⁴ as a residue, for `wide` below `modulus`·2⁶⁴.
    #[inline]
    pub fn reduce(self, wide: u128) -> u64 {
        sub_mod((wide >> 64) as u64, self.carry(wide as u64), self.modulus)
    }

    /// The high word of the multiple of `modulus` whose low word is `low`. It is below
    /// `modulus`, and congruent to −`low` / 2⁶⁴.
    #[inline]
    pub fn carry(self, low: u64) -> u64 {
        let quotient = low.wrapping_mul(self.inverse);
        (wide_mul(quotient, self.modulus) >> 64) as u64
    }

    #[inline]
    pub fn add(self, a: u64, b: u64) -> u64 {
        add_mod(a, b, self.modulus)
    }

    #[inline]
    pub fn sub(self, a: u64, b: u64) -> u64 {
        sub_mod(a, b, self.modulus)
    }

    #[inline]
    pub fn mul(self, a: u64, b: u64) -> u64 {
        self.reduce(wide_mul(a, b))
    }

    /// `a·b − c`, as quick as `a·b`: the subtraction runs beside the reduction.
    #[inline]
    pub fn mul_sub(self, a: u64, b: u64, c: u64) -> u64 {
        let wide = wide_mul(a, b);
        self.sub(self.sub((wide >> 64) as u64, c), self.carry(wide as u64))
    }

    /// Works from the low bit up, so that the two chains of products overlap in the processor.
    #[inline]
    pub fn pow(self, mut base: u64, mut exponent: u64) -> u64 {
        let mut power = self.one;
        while exponent != 0 {
            let factor = if exponent % 2 == 1 { base } else { self.one };
            base = self.mul(base, base);
            power = self.mul(power, factor);
            exponent /= 2;
        }
        power
    }
}

#[inline]
fn wide_mul(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// The inverse of `odd` modulo 2⁶⁴.
#[inline]
pub(crate) const fn word_inverse(odd: u64) -> u64 {
    // The seed is right to 5 bits, and each Newton step doubles that.
    let mut inverse = odd.wrapping_mul(3) ^ 2;
    let mut right_bits = 5;
    while right_bits < 64 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
        right_bits *= 2;
    }
    inverse
}
