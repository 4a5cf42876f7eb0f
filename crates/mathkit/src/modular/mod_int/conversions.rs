//! Residues from integers and from text, and as text.

use std::str::FromStr;
use std::{error, fmt};

use super::{ConstModulus, Modulus, Residue, Word};
use crate::arithmetic::signed_mod;

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl<M: Modulus, W: Word<M>> From<$integer> for Residue<M, W> {
            #[inline]
            fn from(value: $integer) -> Self {
                Self::reduced(signed_mod(value as i128, M::get()), M::default())
            }
        }
    )*};
}

from_integers!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);

impl<M: Modulus, W: Word<M>> From<u128> for Residue<M, W> {
    #[inline]
    fn from(value: u128) -> Self {
        Self::reduced((value % u128::from(M::get())) as u64, M::default())
    }
}

impl<M: Modulus, W: Word<M>, T: Copy + Into<Self>> From<&T> for Residue<M, W> {
    #[inline]
    fn from(value: &T) -> Self {
        (*value).into()
    }
}

macro_rules! constants {
    ($word:ty, $narrow:expr) => {
        impl<const MODULUS: u64> Residue<ConstModulus<MODULUS>, $word> {
            /// Like [`Residue::new`], but allowed in a `const`.
            ///
            /// ```
            #[doc = concat!("type Mint = mathkit::ModInt<7, ", stringify!($word), ">;")]
            ///
            /// const MINUS_ONE: Mint = Mint::constant(-1);
            /// assert_eq!(MINUS_ONE.value(), 6);
            /// ```
            pub const fn constant(value: i128) -> Self {
                let modulus = ConstModulus::<MODULUS>::REDUCER.modulus;
                Self {
                    value: $narrow(value.rem_euclid(modulus as i128) as u64),
                    modulus: ConstModulus,
                }
            }
        }
    };
}

constants!(u64, std::convert::identity);
constants!(u32, ConstModulus::<MODULUS>::as_u32);

/// Reads a decimal integer of any length, with an optional sign.
impl<M: Modulus, W: Word<M>> FromStr for Residue<M, W> {
    type Err = ParseResidueError;

    fn from_str(text: &str) -> Result<Self, ParseResidueError> {
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(ParseResidueError);
        }
        let append = |size: Self, digit: u8| size * 10 + (digit - b'0');
        let size = digits.bytes().fold(Self::default(), append);
        Ok(if text.starts_with('-') { -size } else { size })
    }
}

impl<M, W: Copy + Into<u64>> fmt::Display for Residue<M, W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.value.into(), formatter)
    }
}

impl<M, W: Copy + Into<u64>> fmt::Debug for Residue<M, W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.value.into(), formatter)
    }
}

/// The text given for a [`Residue`] is not a decimal integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ParseResidueError;

impl fmt::Display for ParseResidueError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("not a decimal integer")
    }
}

impl error::Error for ParseResidueError {}
