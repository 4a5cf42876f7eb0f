//! Prime fields with delayed reduction: a sum of many products is reduced once.

use crate::modular::{add_mod, inv_mod, mul_mod, sub_mod};
use crate::montgomery::Montgomery;

/// The integers modulo an odd prime, where x is encoded as x·R for a fixed unit R.
pub(crate) trait Field: Copy {
    /// An unreduced sum of products.
    type Sum: Copy + Default;

    fn prime(self) -> u64;

    /// R², as a residue.
    fn radix_squared(self) -> u64;

    /// `sum + a·b`.
    fn accumulate(sum: Self::Sum, a: u64, b: u64) -> Self::Sum;

    /// `sum` / R, as a residue.
    fn reduce(self, sum: Self::Sum) -> u64;

    #[inline]
    fn add(self, a: u64, b: u64) -> u64 {
        add_mod(a, b, self.prime())
    }

    #[inline]
    fn sub(self, a: u64, b: u64) -> u64 {
        sub_mod(a, b, self.prime())
    }

    #[inline]
    fn neg(self, a: u64) -> u64 {
        self.sub(0, a)
    }

    #[inline]
    fn mul(self, a: u64, b: u64) -> u64 {
        self.reduce(Self::accumulate(Self::Sum::default(), a, b))
    }

    /// `sum` plus the products of corresponding entries, as far as the shorter slice goes.
    #[inline]
    fn dot(sum: Self::Sum, a: &[u64], b: &[u64]) -> Self::Sum {
        a.iter()
            .zip(b)
            .fold(sum, |sum, (&a, &b)| Self::accumulate(sum, a, b))
    }

    #[inline]
    fn encode(self, residue: u64) -> u64 {
        self.mul(residue, self.radix_squared())
    }

    #[inline]
    fn decode(self, value: u64) -> u64 {
        self.mul(value, 1)
    }

    /// The inverse of a non-zero element.
    #[inline]
    fn invert(self, value: u64) -> u64 {
        let inverse = inv_mod(self.decode(value), self.prime());
        self.encode(inverse.expect("a non-zero element of a field has an inverse"))
    }
}

/// A field whose sums fit one word, with R = −2⁶⁴: reducing is two multiplications and no more.
#[derive(Clone, Copy)]
pub(crate) struct NarrowField {
    ring: Montgomery,
    radix_squared: u64,
}

impl NarrowField {
    /// The field, if a sum of `terms` products cannot overflow.
    #[inline]
    pub(crate) fn new(prime: u64, terms: usize) -> Option<Self> {
        prime.checked_mul(prime)?.checked_mul(terms as u64)?;
        let ring = Montgomery::new(prime);
        Some(Self {
            ring,
            radix_squared: ring.one * ring.one % prime,
        })
    }
}

impl Field for NarrowField {
    type Sum = u64;

    #[inline]
    fn prime(self) -> u64 {
        self.ring.modulus
    }

    #[inline]
    fn radix_squared(self) -> u64 {
        self.radix_squared
    }

    #[inline]
    fn accumulate(sum: u64, a: u64, b: u64) -> u64 {
        // The casts lose nothing, and let the compiler use vector multiplications.
        sum.wrapping_add(u64::from(a as u32) * u64::from(b as u32))
    }

    #[inline]
    fn reduce(self, sum: u64) -> u64 {
        self.ring.carry(sum)
    }
}

/// A field for a prime below 2³², with R = 2⁶⁴. Its sums have no carries, so they vectorise.
#[derive(Clone, Copy)]
pub(crate) struct MediumField {
    ring: Montgomery,
    radix_squared: u64,
}

impl MediumField {
    /// The field, if the prime and the number of `terms` in a sum both fit 32 bits.
    pub(crate) fn new(prime: u64, terms: usize) -> Option<Self> {
        u32::try_from(prime.max(terms as u64)).ok()?;
        let ring = Montgomery::new(prime);
        Some(Self {
            ring,
            radix_squared: ring.encode(ring.one),
        })
    }
}

impl Field for MediumField {
    /// The sum's low word, and the sum of the products' upper halves.
    type Sum = (u64, u64);

    #[inline]
    fn prime(self) -> u64 {
        self.ring.modulus
    }

    #[inline]
    fn radix_squared(self) -> u64 {
        self.radix_squared
    }

    #[inline]
    fn accumulate((low, uppers): Self::Sum, a: u64, b: u64) -> Self::Sum {
        let product = NarrowField::accumulate(0, a, b);
        (
            low.wrapping_add(product),
            uppers.wrapping_add(product >> 32),
        )
    }

    #[inline]
    fn reduce(self, (low, uppers): Self::Sum) -> u64 {
        // The lower halves add less than 2⁶⁴, so they carry at most once into the high word.
        let high = (uppers >> 32) + u64::from(low < uppers << 32);
        self.sub(high, self.ring.carry(low))
    }
}

/// A field for any odd prime, with sums of three words and R = 2¹²⁸.
#[derive(Clone, Copy)]
pub(crate) struct WideField {
    ring: Montgomery,
    radix_squared: u64,
}

impl WideField {
    pub(crate) fn new(prime: u64) -> Self {
        let ring = Montgomery::new(prime);
        let radix = ring.encode(ring.one);
        Self {
            ring,
            radix_squared: mul_mod(radix, radix, prime),
        }
    }
}

impl Field for WideField {
    /// The low 128 bits, and how often they have overflowed: fewer than 2⁶⁴·p² / 2¹²⁸ < p times.
    type Sum = (u128, u64);

    #[inline]
    fn prime(self) -> u64 {
        self.ring.modulus
    }

    #[inline]
    fn radix_squared(self) -> u64 {
        self.radix_squared
    }

    #[inline]
    fn accumulate((low, overflows): Self::Sum, a: u64, b: u64) -> Self::Sum {
        let (low, overflowed) = low.overflowing_add(u128::from(a) * u128::from(b));
        (low, overflows.wrapping_add(overflowed.into()))
    }

    #[inline]
    fn reduce(self, (low, overflows): Self::Sum) -> u64 {
        let upper = (u128::from(overflows) << 64) | (low >> 64);
        let shifted_word = self.prime() - self.ring.carry(low as u64);
        self.ring.reduce(upper + u128::from(shifted_word))
    }
}
