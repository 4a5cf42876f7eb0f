//! A prime field with delayed reduction: a sum of many products is reduced once.

use std::marker::PhantomData;

use super::sum::Sum;
use crate::arithmetic::{inv_mod, Montgomery};

/// The integers modulo an odd prime, where x is encoded as x·R for the R of the sum type `S`.
#[derive(Clone, Copy)]
pub(crate) struct Field<S> {
    pub ring: Montgomery,
    radix_squared: u64,
    sum: PhantomData<S>,
}

impl<S: Sum> Field<S> {
    #[inline]
    pub(crate) fn new(prime: u64) -> Self {
        let ring = Montgomery::new(prime);
        // Each encoding in the ring multiplies by 2⁶⁴.
        let radix_squared = (1..2 * S::RADIX_WORDS).fold(ring.one, |power, _| ring.encode(power));
        Self {
            ring,
            radix_squared,
            sum: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn prime(self) -> u64 {
        self.ring.modulus
    }

    #[inline]
    pub(crate) fn reduce(self, sum: S) -> u64 {
        sum.reduce(self.ring)
    }

    #[inline]
    pub(crate) fn add(self, a: u64, b: u64) -> u64 {
        self.ring.add(a, b)
    }

    #[inline]
    pub(crate) fn sub(self, a: u64, b: u64) -> u64 {
        self.ring.sub(a, b)
    }

    #[inline]
    pub(crate) fn neg(self, a: u64) -> u64 {
        self.sub(0, a)
    }

    #[inline]
    pub(crate) fn mul(self, a: u64, b: u64) -> u64 {
        self.reduce(S::default().plus(a, b))
    }

    /// The sum of the products of corresponding entries, as far as the shorter slice goes.
    #[inline]
    pub(crate) fn dot(self, a: &[u64], b: &[u64]) -> u64 {
        self.reduce(S::default().dot(a, b))
    }

    #[inline]
    pub(crate) fn encode(self, residue: u64) -> u64 {
        self.mul(residue, self.radix_squared)
    }

    #[inline]
    pub(crate) fn decode(self, value: u64) -> u64 {
        self.mul(value, 1)
    }

    /// The inverse of a non-zero element.
    #[inline]
    pub(crate) fn invert(self, value: u64) -> u64 {
        let inverse = inv_mod(self.decode(value), self.prime());
        self.encode(inverse.expect("a non-zero element of a field has an inverse"))
    }
}
