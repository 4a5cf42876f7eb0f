//! Factorisation: trial division, then roots and splitting on what is left.

use std::{array, fmt, iter, ops::Deref};

use super::split::find_divisor;
use crate::primes::{is_rough_prime, least_cofactor, SMALL_PRIMES, TRIAL_BOUND};

/// The product of the first 16 primes exceeds `u64::MAX`.
const MAX_PRIMES: usize = 15;

/// The `(prime, exponent)` pairs of a number, in ascending order of prime, as [`factorize`]
/// returns them. It dereferences to a slice and allocates nothing.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Factorization {
    pairs: [(u64, u32); MAX_PRIMES],
    len: usize,
}

/// The prime factors of `n` with their exponents, ascending. There are none for 1.
///
/// Time: under a microsecond for a typical `u32`, and tens of microseconds for the hardest `u64`.
///
/// # Panics
///
/// If `n` is 0.
///
/// ```
/// let factors = mathkit::factorize(360);
/// assert_eq!(*factors, [(2, 3), (3, 2), (5, 1)]);
/// assert_eq!(factors.into_iter().map(|(prime, _)| prime).max(), Some(5));
/// ```
#[track_caller]
pub fn factorize(n: u64) -> Factorization {
    assert!(n != 0, "0 has no prime factorisation");
    let mut factors = Factorization::default();
    let twos = n.trailing_zeros();
    if twos > 0 {
        factors.include(2, twos);
    }
    let mut rest = n >> twos;
    for group in SMALL_PRIMES.chunks(3) {
        for small in group {
            while let Some(quotient) = small.divide(rest) {
                factors.include(small.prime, 1);
                rest = quotient;
            }
        }
        if rest < 1 << 32 {
            break;
        }
    }
    while rest > 1 {
        let cofactor = u32::try_from(rest).map_or(rest, |rest| least_cofactor(rest).into());
        if cofactor == rest {
            factors.include_rough(rest, 1);
            break;
        }
        factors.include(rest / cofactor, 1);
        rest = cofactor;
    }
    factors
}

impl Factorization {
    #[inline]
    pub(super) fn include(&mut self, prime: u64, exponent: u32) {
        let place = self.iter().take_while(|pair| pair.0 < prime).count();
        if self.pairs[place].0 != prime {
            for index in (place..self.len).rev() {
                self.pairs[index + 1] = self.pairs[index];
            }
            self.pairs[place] = (prime, 0);
            self.len += 1;
        }
        self.pairs[place].1 += exponent;
    }

    /// Includes a power of `n`, which has no factor below [`TRIAL_BOUND`].
    fn include_rough(&mut self, n: u64, exponent: u32) {
        // Curves cannot split the power of a prime. A bit of each mask is set for each power of a
        // unit modulo the number beside it, which rules most n out.
        for (degree, modulus, powers) in [
            (2, 56, 0x200_0202),
            (3, 63, 0x4080_0000_0000_0102),
            (5, 61, 0x1005_8101_2020_6802),
        ] {
            if n >> (10 * degree) != 0 && powers >> (n % modulus) & 1u64 == 1 {
                let root = ((n as f64).powf(1.0 / degree as f64) + 0.5) as u64;
                if root.checked_pow(degree) == Some(n) {
                    return self.include_rough(root, degree * exponent);
                }
            }
        }
        if n < TRIAL_BOUND * TRIAL_BOUND || is_rough_prime(n) {
            return self.include(n, exponent);
        }
        let divisor = find_divisor(n);
        self.include_rough(divisor, exponent);
        self.include_rough(n / divisor, exponent);
    }
}

impl Deref for Factorization {
    type Target = [(u64, u32)];

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.pairs[..self.len]
    }
}

impl IntoIterator for Factorization {
    type Item = (u64, u32);
    type IntoIter = iter::Take<array::IntoIter<(u64, u32), MAX_PRIMES>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.pairs.into_iter().take(self.len)
    }
}

impl<'a> IntoIterator for &'a Factorization {
    type Item = &'a (u64, u32);
    type IntoIter = std::slice::Iter<'a, (u64, u32)>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for Factorization {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(formatter)
    }
}
