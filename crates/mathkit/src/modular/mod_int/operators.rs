//! The arithmetic operators on residues.

use std::hash::{Hash, Hasher};
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::modulus::shared;
use super::{Modulus, Residue, Word};
use crate::arithmetic::{add_mod, inv_mod, mul_mod, sub_mod};

// A small modulus is compared in 32 bits, for which every x86-64 has vector instructions.
#[inline]
fn add<M: Modulus>(a: u64, b: u64, modulus: M) -> u64 {
    if !M::IS_SMALL {
        return add_mod(a, b, modulus.value());
    }
    let (sum, modulus) = ((a + b) as u32, modulus.value() as u32);
    sum.checked_sub(modulus).unwrap_or(sum).into()
}

#[inline]
fn sub<M: Modulus>(a: u64, b: u64, modulus: M) -> u64 {
    if !M::IS_SMALL {
        return sub_mod(a, b, modulus.value());
    }
    let (gap, modulus) = (a.wrapping_sub(b) as i32, modulus.value() as i32);
    (if gap < 0 { gap + modulus } else { gap } as u32).into()
}

#[inline]
fn mul<M: Modulus>(a: u64, b: u64, modulus: M) -> u64 {
    #[cold]
    fn under_an_earlier_modulus(a: u64, b: u64, modulus: u64) -> u64 {
        mul_mod(a, b, modulus)
    }
    if modulus == M::default() {
        M::mul(a, b)
    } else {
        under_an_earlier_modulus(a, b, modulus.value())
    }
}

#[track_caller]
fn div<M: Modulus>(a: u64, b: u64, modulus: M) -> u64 {
    match inv_mod(b, modulus.value()) {
        Some(inverse) => mul(a, inverse, modulus),
        None => panic!("{b} has no inverse modulo {}", modulus.value()),
    }
}

macro_rules! integers_on_the_left {
    ($Operator:ident $method:ident: $($integer:ty)*) => {$(
        impl<M: Modulus, W: Word<M>> $Operator<Residue<M, W>> for $integer {
            type Output = Residue<M, W>;

            #[inline]
            #[track_caller]
            fn $method(self, other: Residue<M, W>) -> Residue<M, W> {
                Residue::<M, W>::from(self).$method(other)
            }
        }

        impl<M: Modulus, W: Word<M>> $Operator<&Residue<M, W>> for $integer {
            type Output = Residue<M, W>;

            #[inline]
            #[track_caller]
            fn $method(self, other: &Residue<M, W>) -> Residue<M, W> {
                Residue::<M, W>::from(self).$method(other)
            }
        }
    )*};
}

macro_rules! operator {
    ($Operator:ident $method:ident, $Assign:ident $assign:ident) => {
        impl<M: Modulus, W: Word<M>, T: Into<Self>> $Operator<T> for Residue<M, W> {
            type Output = Self;

            #[inline]
            #[track_caller]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                let modulus = shared(self.modulus, other.modulus);
                Self::reduced($method(self.value(), other.value(), modulus), modulus)
            }
        }

        impl<M: Modulus, W: Word<M>, T: Into<Residue<M, W>>> $Operator<T> for &Residue<M, W> {
            type Output = Residue<M, W>;

            #[inline]
            #[track_caller]
            fn $method(self, other: T) -> Residue<M, W> {
                (*self).$method(other)
            }
        }

        impl<M: Modulus, W: Word<M>, T: Into<Self>> $Assign<T> for Residue<M, W> {
            #[inline]
            #[track_caller]
            fn $assign(&mut self, other: T) {
                *self = (*self).$method(other);
            }
        }

        integers_on_the_left!(
            $Operator $method: u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize
        );
    };
}

operator!(Add add, AddAssign add_assign);
operator!(Sub sub, SubAssign sub_assign);
operator!(Mul mul, MulAssign mul_assign);
operator!(Div div, DivAssign div_assign);

impl<M: Modulus, W: Word<M>> Neg for Residue<M, W> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::reduced(sub(0, self.value(), self.modulus), self.modulus)
    }
}

impl<M: Modulus, W: Word<M>> Neg for &Residue<M, W> {
    type Output = Residue<M, W>;

    #[inline]
    fn neg(self) -> Residue<M, W> {
        -*self
    }
}

impl<M: Modulus, W: Word<M>, T: Into<Self>> Sum<T> for Residue<M, W> {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}

impl<M: Modulus, W: Word<M>, T: Into<Self>> Product<T> for Residue<M, W> {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        factors.fold(Self::new(1), Mul::mul)
    }
}

impl<M: Modulus, W: Word<M>> PartialEq for Residue<M, W> {
    #[inline]
    #[track_caller]
    fn eq(&self, other: &Self) -> bool {
        shared(self.modulus, other.modulus);
        self.value == other.value
    }
}

impl<M: Modulus, W: Word<M>> Eq for Residue<M, W> {}

impl<M, W: Hash> Hash for Residue<M, W> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value.hash(hasher);
    }
}
