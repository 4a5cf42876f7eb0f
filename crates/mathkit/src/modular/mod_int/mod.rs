//! Integers that carry their modulus in their type.

mod conversions;
mod convolve;
mod factorials;
mod modulus;
mod operators;
mod word;

pub use conversions::ParseResidueError;
pub use convolve::convolve;
pub use factorials::Factorials;
pub use modulus::{ConstModulus, DynModulus, Modulus};
pub use word::Word;

use crate::arithmetic::inv_mod;

/// An integer modulo `MODULUS`, which is any `u64` above 0. Its methods are those of [`Residue`].
///
/// ```
/// type Mint = mathkit::ModInt<998_244_353>;
///
/// let half = Mint::new(1) / 2;
/// assert_eq!(half.value(), 499_122_177);
/// assert_eq!(half * 6 - 4, Mint::new(-1));
/// assert_eq!((1..=20).product::<Mint>().to_string(), "401576539");
/// ```
///
/// It takes 8 bytes, since Rust cannot choose a type by the value of a constant. For a modulus of
/// at most 2³², `ModInt<MODULUS, u32>` takes 4, and loops over its arrays are faster.
///
/// ```
/// assert_eq!(std::mem::size_of::<mathkit::ModInt<998_244_353, u32>>(), 4);
/// ```
///
/// A modulus of 0 does not build, nor does one that is too large for its word:
///
/// ```compile_fail
/// mathkit::ModInt::<0>::new(1);
/// ```
///
/// ```compile_fail
/// mathkit::ModInt::<4_294_967_297, u32>::new(1);
/// ```
pub type ModInt<const MODULUS: u64, W = u64> = Residue<ConstModulus<MODULUS>, W>;

/// An integer modulo a number that is chosen at run time, by [`Residue::set_modulus`]. Its methods
/// are those of [`Residue`].
///
/// Each value remembers its modulus, and takes 16 bytes. So one that outlives a `set_modulus` or
/// moves to another thread never gives a wrong number.
///
/// # Panics
///
/// When values of different moduli meet, in arithmetic or in `==`. An integer has the thread's
/// current modulus, and so has the start of a power, a sum or a product.
///
/// ```
/// use mathkit::DynModInt;
///
/// DynModInt::set_modulus(1000);
/// assert_eq!(DynModInt::new(2).pow(10).value(), 24);
/// ```
pub type DynModInt = Residue<DynModulus>;

/// An integer modulo `M`, usually named as [`ModInt`] or [`DynModInt`].
///
/// It has `+`, `-`, `*` and `/` with a residue or any primitive integer on either side, their
/// assigning forms, negation, sums and products of iterators, parsing and printing. The feature
/// `generic` adds `Zero`, `One`, `Inv`, `Pow`, `CheckedDiv` and `FromPrimitive` of num-traits.
/// To call a method on a result with a literal on the left, Rust needs the literal's type, as in
/// `(1u8 - p).pow(2)`.
///
/// Time: O(1) an operation, but O(log modulus) for a division.
///
/// # Panics
///
/// On division by a value that shares a factor with the modulus.
#[derive(Clone, Copy, Default)]
pub struct Residue<M, W = u64> {
    /// Below the modulus.
    value: W,
    /// Takes no room, unless it is a [`DynModulus`].
    modulus: M,
}

impl<M: Modulus, W: Word<M>> Residue<M, W> {
    /// The residue of any primitive integer, of either sign.
    #[inline]
    pub fn new(value: impl Into<Self>) -> Self {
        value.into()
    }

    #[inline]
    fn reduced(value: u64, modulus: M) -> Self {
        Self {
            value: W::narrow(value),
            modulus,
        }
    }

    /// The modulus of new values.
    #[inline]
    pub fn modulus() -> u64 {
        M::get()
    }

    /// The number in `0..modulus` that this stands for.
    #[inline]
    pub fn value(self) -> u64 {
        self.value.into()
    }

    /// This to the power `exponent`, with 0⁰ = 1.
    ///
    /// Time: O(log exponent).
    #[must_use]
    pub fn pow(self, mut exponent: u64) -> Self {
        let (mut power, mut square) = (Self::new(1), self);
        while exponent != 0 {
            if exponent % 2 == 1 {
                power *= square;
            }
            square *= square;
            exponent /= 2;
        }
        power
    }

    /// The inverse, or `None` if this shares a factor with the modulus.
    ///
    /// Time: O(log modulus).
    ///
    /// ```
    /// type Mint = mathkit::ModInt<10>;
    ///
    /// assert_eq!(Mint::new(3).inverse(), Some(Mint::new(7)));
    /// assert_eq!(Mint::new(4).inverse(), None);
    /// ```
    pub fn inverse(self) -> Option<Self> {
        let inverse = inv_mod(self.value(), self.modulus.value())?;
        Some(Self::reduced(inverse, self.modulus))
    }
}

impl<const SLOT: usize> Residue<DynModulus<SLOT>> {
    /// Sets the modulus of the values that this thread makes from now on, as often as needed.
    ///
    /// # Panics
    ///
    /// If `modulus` is 0.
    #[track_caller]
    pub fn set_modulus(modulus: u64) {
        DynModulus::<SLOT>::set(modulus);
    }
}
