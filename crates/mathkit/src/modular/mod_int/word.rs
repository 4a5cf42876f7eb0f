//! What a residue is stored in.

use std::hash::Hash;

use super::{ConstModulus, Modulus};

/// An integer type that holds every residue modulo `M`: `u64`, or `u32` for a constant modulus of
/// at most 2³². It cannot be implemented outside this crate.
pub trait Word<M>: Copy + Default + Eq + Hash + Into<u64> + sealed::Narrow<M> {}

mod sealed {
    pub trait Narrow<M> {
        /// For a `value` below the modulus.
        fn narrow(value: u64) -> Self;
    }
}

impl<M: Modulus> Word<M> for u64 {}
impl<const MODULUS: u64> Word<ConstModulus<MODULUS>> for u32 {}

impl<M> sealed::Narrow<M> for u64 {
    #[inline]
    fn narrow(value: u64) -> Self {
        value
    }
}

impl<const MODULUS: u64> sealed::Narrow<ConstModulus<MODULUS>> for u32 {
    #[inline]
    fn narrow(value: u64) -> Self {
        ConstModulus::<MODULUS>::as_u32(value)
    }
}

impl<const MODULUS: u64> ConstModulus<MODULUS> {
    const FITS_U32: () = assert!(MODULUS <= 1 << 32, "this modulus needs u64");

    #[inline]
    pub(super) const fn as_u32(value: u64) -> u32 {
        let () = Self::FITS_U32;
        value as u32
    }
}
