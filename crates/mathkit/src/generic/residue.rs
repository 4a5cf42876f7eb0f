//! The traits of num-traits for [`Residue`].

use num_traits::{CheckedDiv, FromPrimitive, Inv, One, Pow, Zero};

use crate::modular::{Modulus, Residue, Word};

impl<M: Modulus, W: Word<M>> Zero for Residue<M, W> {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        self.value() == 0
    }
}

impl<M: Modulus, W: Word<M>> One for Residue<M, W> {
    fn one() -> Self {
        Self::new(1)
    }
}

/// Panics as division does.
impl<M: Modulus, W: Word<M>> Inv for Residue<M, W> {
    type Output = Self;

    #[track_caller]
    fn inv(self) -> Self {
        Self::one() / self
    }
}

impl<M: Modulus, W: Word<M>> Pow<u64> for Residue<M, W> {
    type Output = Self;

    fn pow(self, exponent: u64) -> Self {
        Residue::pow(self, exponent)
    }
}

impl<M: Modulus, W: Word<M>> CheckedDiv for Residue<M, W> {
    fn checked_div(&self, divisor: &Self) -> Option<Self> {
        Some(self * divisor.inverse()?)
    }
}

impl<M: Modulus, W: Word<M>> FromPrimitive for Residue<M, W> {
    fn from_i64(value: i64) -> Option<Self> {
        Some(value.into())
    }

    fn from_u64(value: u64) -> Option<Self> {
        Some(value.into())
    }

    fn from_i128(value: i128) -> Option<Self> {
        Some(value.into())
    }

    fn from_u128(value: u128) -> Option<Self> {
        Some(value.into())
    }
}
