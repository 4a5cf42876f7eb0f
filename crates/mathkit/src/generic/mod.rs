//! The basic arithmetic, primality and factors for every primitive integer type, from `i8` to `u128`.
//!
//! Residues are Euclidean: a result modulo m is in `0..m`, whatever the signs of the arguments.
//! Sizes that fit 64 bits go to the `u64` functions.
//!
//! ```
//! use mathkit::generic::{gcd, inv_mod};
//!
//! assert_eq!(gcd(i8::MIN, i8::MIN), 128u8);
//! assert_eq!(inv_mod(-3, 7), Some(2));
//! ```

mod factorize;
mod montgomery;
mod primality;
mod quadratic_sieve;
mod residue;
mod wide;

use num_traits::{AsPrimitive, NumCast, PrimInt, Signed, Unsigned};

/// A primitive integer type. It cannot be implemented outside this crate.
pub trait Integer: PrimInt + AsPrimitive<u128> + sealed::Sealed {
    /// The unsigned type of the same width.
    type Unsigned: Integer + Unsigned;
    /// The signed type of the same width.
    type Signed: Integer + Signed;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl sealed::Sealed for $unsigned {}
        impl sealed::Sealed for $signed {}
        impl Integer for $unsigned {
            type Unsigned = $unsigned;
            type Signed = $signed;
        }
        impl Integer for $signed {
            type Unsigned = $unsigned;
            type Signed = $signed;
        }
    )*};
}

integers!(u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; usize, isize;);

/// The greatest common divisor, with `gcd(0, 0) = 0`. It has the unsigned type of the same width,
/// so it always fits: `gcd(MIN, MIN)` and `gcd(MIN, 0)` are `MIN.unsigned_abs()`.
///
/// Takes any arguments and never panics. Time: O(bits).
///
/// ```
/// assert_eq!(mathkit::generic::gcd(-12, 18), 6u32);
/// assert_eq!(mathkit::generic::gcd(i128::MIN, i128::MIN), 1 << 127);
/// ```
pub fn gcd<T: Integer>(a: T, b: T) -> T::Unsigned {
    narrow(wide::gcd(size(a), size(b)))
}

/// The least common multiple, which is never negative, or `None` if it exceeds `T::MAX`.
///
/// Takes any arguments and never panics. Time: O(bits).
///
/// ```
/// assert_eq!(mathkit::generic::lcm(-4, 6), Some(12));
/// assert_eq!(mathkit::generic::lcm(16u8, 17), None);
/// ```
pub fn lcm<T: Integer>(a: T, b: T) -> Option<T> {
    let (a, b) = (size(a), size(b));
    T::from((a / wide::gcd(a, b).max(1)).checked_mul(b)?)
}

/// `(g, x, y)` with `a·x + b·y = g = gcd(a, b)`, where x and y are as small as in
/// [`ext_gcd`](crate::ext_gcd()).
///
/// Takes any arguments and never panics. Time: O(bits).
///
/// ```
/// assert_eq!(mathkit::generic::ext_gcd(-240, 46), (2u32, 9, 47));
/// ```
pub fn ext_gcd<T: Integer>(a: T, b: T) -> (T::Unsigned, T::Signed, T::Signed) {
    let (divisor, x, y) = wide::ext_gcd(size(a), size(b));
    let signed_like = |argument: T, cofactor: i128| {
        narrow(if argument < T::zero() {
            -cofactor
        } else {
            cofactor
        })
    };
    (narrow(divisor), signed_like(a, x), signed_like(b, y))
}

/// `a · b` modulo `modulus`, without overflow.
///
/// Time: O(1).
///
/// # Panics
///
/// If `modulus` is not positive.
///
/// ```
/// assert_eq!(mathkit::generic::mul_mod(-100i8, 100, 127), 33);
/// ```
#[track_caller]
pub fn mul_mod<T: Integer>(a: T, b: T, modulus: T) -> T {
    let modulus = positive(modulus);
    narrow(wide::mul_mod(
        residue(a, modulus),
        residue(b, modulus),
        modulus,
    ))
}

/// `base` to the power `exponent`, modulo `modulus`, with 0⁰ = 1.
///
/// Time: O(log exponent).
///
/// # Panics
///
/// If `modulus` is not positive.
///
/// ```
/// assert_eq!(mathkit::generic::pow_mod(-2, 3, 5), 2);
/// assert_eq!(mathkit::generic::pow_mod(2, 128, u128::MAX), 1);
/// ```
#[track_caller]
pub fn pow_mod<T: Integer>(base: T, exponent: u128, modulus: T) -> T {
    let modulus = positive(modulus);
    narrow(wide::pow_mod(residue(base, modulus), exponent, modulus))
}

/// The `x` in `0..modulus` with `value · x ≡ 1`, or `None` if `value` and `modulus` share a factor.
///
/// Time: O(bits).
///
/// # Panics
///
/// If `modulus` is not positive.
///
/// ```
/// assert_eq!(mathkit::generic::inv_mod(3u8, 251), Some(84));
/// ```
#[track_caller]
pub fn inv_mod<T: Integer>(value: T, modulus: T) -> Option<T> {
    let modulus = positive(modulus);
    let (divisor, inverse, _) = wide::ext_gcd(residue(value, modulus), modulus);
    (divisor == 1).then(|| narrow(residue(inverse, modulus)))
}

/// Whether `n` is prime. No negative number is.
///
/// The answer is exact below 2⁶⁴. Above that this is a probable-prime test, Baillie–PSW: a prime
/// always passes, and no composite is known to, but that is not proved.
///
/// Never panics. Time: O(log n).
///
/// ```
/// assert!(mathkit::generic::is_prime(i128::MAX));
/// assert!(!mathkit::generic::is_prime(-7));
/// ```
pub fn is_prime<T: Integer>(n: T) -> bool {
    n > T::zero() && primality::is_prime(size(n))
}

/// The prime factors of the size of `n` with their exponents, ascending. A factor above 2⁶⁴ is a
/// probable prime, as in [`is_prime`].
///
/// Time: at worst, about 2 ms for 100 bits and 15 ms for 128.
///
/// # Panics
///
/// If `n` is 0.
///
/// ```
/// use mathkit::generic::factorize;
///
/// assert_eq!(factorize(-12), [(2u32, 2), (3, 1)]);
/// assert_eq!(factorize((1u128 << 64) + 1), [(274_177, 1), (67_280_421_310_721, 1)]);
/// ```
#[track_caller]
pub fn factorize<T: Integer>(n: T) -> Vec<(T::Unsigned, u32)> {
    let factors = factorize::factorize(size(n)).into_iter();
    factors
        .map(|(prime, exponent)| (narrow(prime), exponent))
        .collect()
}

fn size<T: Integer>(value: T) -> u128 {
    let sign_extended: u128 = value.as_();
    if value < T::zero() {
        sign_extended.wrapping_neg()
    } else {
        sign_extended
    }
}

fn residue<T: Integer>(value: T, modulus: u128) -> u128 {
    match size(value) % modulus {
        rest if rest != 0 && value < T::zero() => modulus - rest,
        rest => rest,
    }
}

#[track_caller]
fn positive<T: Integer>(modulus: T) -> u128 {
    assert!(modulus > T::zero(), "the modulus must be positive");
    size(modulus)
}

fn narrow<T: NumCast>(value: impl PrimInt) -> T {
    T::from(value).expect("a result is no wider than the arguments")
}
