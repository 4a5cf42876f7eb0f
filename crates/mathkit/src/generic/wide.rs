//! The arithmetic on `u128`, to which every other type widens. Each function hands over to its
//! `u64` twin when the arguments allow.

use super::montgomery::{power, Montgomery};
use crate::factor::Ring;

fn as_words<const N: usize>(values: [u128; N]) -> Option<[u64; N]> {
    values
        .iter()
        .all(|value| value >> 64 == 0)
        .then(|| values.map(|value| value as u64))
}

pub(super) fn gcd(mut a: u128, mut b: u128) -> u128 {
    while b != 0 {
        if let Some([a, b]) = as_words([a, b]) {
            return crate::arithmetic::gcd(a, b).into();
        }
        (a, b) = (b, a % b);
    }
    a
}

pub(super) fn ext_gcd(a: u128, b: u128) -> (u128, i128, i128) {
    if let Some([a, b]) = as_words([a, b]) {
        let (divisor, x, y) = crate::arithmetic::ext_gcd(a, b);
        return (divisor.into(), x.into(), y.into());
    }
    if b == 0 {
        return (a, 1, 0);
    }
    // The true cofactor fits, so wrapping on the way to it does no harm.
    let (divisor, x, y) = ext_gcd(b, a % b);
    (divisor, y, x.wrapping_sub(y.wrapping_mul((a / b) as i128)))
}

/// For `a` and `b` below `modulus`.
pub(super) fn mul_mod(a: u128, b: u128, modulus: u128) -> u128 {
    if let Some(product) = a.checked_mul(b) {
        return product % modulus;
    }
    let modulo_odd = |ring: Montgomery| ring.mul(ring.encode(a), b);
    by_parts(modulus, modulo_odd, || a.wrapping_mul(b))
}

/// For `base` below `modulus`.
pub(super) fn pow_mod(base: u128, exponent: u128, modulus: u128) -> u128 {
    if let Some([base, exponent, modulus]) = as_words([base, exponent, modulus]) {
        return crate::arithmetic::pow_mod(base, exponent, modulus).into();
    }
    let modulo_odd = |ring: Montgomery| ring.mul(ring.pow(ring.encode(base), exponent), 1);
    by_parts(modulus, modulo_odd, || {
        power(1, base, exponent, u128::wrapping_mul)
    })
}

/// Joins a result modulo the odd part of `modulus` with the same result modulo 2¹²⁸.
fn by_parts(
    modulus: u128,
    modulo_odd: impl Fn(Montgomery) -> u128,
    wrapping: impl Fn() -> u128,
) -> u128 {
    let twos = modulus.trailing_zeros();
    let ring = Montgomery::new(modulus >> twos);
    let residue = modulo_odd(ring);
    if twos == 0 {
        return residue;
    }
    let steps = wrapping().wrapping_sub(residue).wrapping_mul(ring.inverse);
    residue + steps % (1 << twos) * ring.modulus
}

/// The number whose power `degree`, at least 2, is `n`, which is above 0.
pub(super) fn exact_root(n: u128, degree: u32) -> Option<u128> {
    let mut root = (n as f64).powf(f64::from(degree).recip()).round() as u128;
    // Only a square root has more bits than the estimate gets right. Newton's step finds the rest.
    if degree == 2 {
        root = (root + n / root) / 2;
    }
    if root.checked_pow(degree) == Some(n) {
        Some(root)
    } else {
        None
    }
}
