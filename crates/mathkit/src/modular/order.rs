//! Orders in the group of units, and its generators.

use crate::arithmetic::{check_modulus, gcd, pow_mod};
use crate::factor::{factorize, totient};

/// Carmichael's λ(n): the least k ≥ 1 with xᵏ ≡ 1 modulo `n` for every x coprime to `n`.
///
/// Time: that of [`factorize`].
///
/// # Panics
///
/// If `n` is 0.
///
/// ```
/// assert_eq!([1, 8, 15, 561].map(mathkit::carmichael), [1, 2, 4, 80]);
/// ```
#[track_caller]
pub fn carmichael(n: u64) -> u64 {
    factorize(n).iter().fold(1, |multiple, &(prime, exponent)| {
        let units = prime.pow(exponent - 1) * (prime - 1);
        // The units are a cyclic group, except modulo a power of 2 from 8 up.
        let order = units >> u32::from(prime == 2 && exponent >= 3);
        multiple / gcd(multiple, order) * order
    })
}

/// The least k ≥ 1 with `value`ᵏ ≡ 1, or `None` if `value` and `modulus` share a factor.
///
/// Time: two calls of [`factorize`], plus O(log² modulus).
///
/// # Panics
///
/// If `modulus` is 0.
///
/// ```
/// assert_eq!(mathkit::multiplicative_order(10, 7), Some(6)); // 1/7 = 0.(142857)
/// assert_eq!(mathkit::multiplicative_order(10, 6), None);
/// ```
#[track_caller]
pub fn multiplicative_order(value: u64, modulus: u64) -> Option<u64> {
    check_modulus(modulus);
    if gcd(value, modulus) != 1 {
        return None;
    }
    let mut order = totient(modulus);
    for (prime, _) in factorize(order) {
        while order % prime == 0 && pow_mod(value, order / prime, modulus) == 1 {
            order /= prime;
        }
    }
    Some(order)
}

/// The least residue whose powers are all the units, or `None` if there is none. One exists
/// modulo 1 (where it is 0), 2, 4, pᵏ and 2pᵏ, for an odd prime p.
///
/// Time: two calls of [`factorize`], plus O(log² modulus) for each residue tried.
///
/// # Panics
///
/// If `modulus` is 0.
///
/// ```
/// assert_eq!(mathkit::primitive_root(998_244_353), Some(3));
/// assert_eq!(mathkit::primitive_root(8), None);
/// ```
#[track_caller]
pub fn primitive_root(modulus: u64) -> Option<u64> {
    check_modulus(modulus);
    let units = match *factorize(modulus) {
        [] | [(2, 1)] | [(2, 2)] => return Some(modulus - 1),
        [(2, _)] => return None,
        [(prime, exponent)] | [(2, 1), (prime, exponent)] => prime.pow(exponent - 1) * (prime - 1),
        _ => return None,
    };
    let factors = factorize(units);
    (2..modulus).find(|&candidate| {
        gcd(candidate, modulus) == 1
            && factors
                .iter()
                .all(|&(prime, _)| pow_mod(candidate, units / prime, modulus) != 1)
    })
}
