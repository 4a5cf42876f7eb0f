//! Factorials modulo any number.

use super::by_prime_powers;
use super::run_product::{run_product, SHORT_RUN};
use super::unit_products::UnitProducts;
use crate::arithmetic::{check_modulus, inv_mod, Reducer};

/// n! modulo `modulus`. For many of them modulo one prime, [`Factorials`](crate::Factorials) is
/// quicker.
///
/// Time: that of [`factorize`](crate::factorize()), plus O(√n log n) for each prime of the modulus:
/// a few milliseconds for any n modulo 10⁹ + 7. Memory: under 150 MB.
///
/// # Panics
///
/// If `modulus` is 0, or if `n` and `p − 1 − n` both exceed 2⁴⁰ for a prime p of the modulus.
///
/// ```
/// assert_eq!(mathkit::factorial_mod(10, 1000), 800);
/// assert_eq!(mathkit::factorial_mod(1_000_000_000, 1_000_000_007), 698_611_116);
/// ```
#[track_caller]
pub fn factorial_mod(n: u64, modulus: u64) -> u64 {
    check_modulus(modulus);
    if n >= modulus {
        return 0;
    }
    // So few products take less time than factorising can.
    if n <= SHORT_RUN / 32 {
        return run_product(Reducer::new(modulus), 0, n);
    }
    by_prime_powers(modulus, |prime, exponent, ring| {
        let levels = || std::iter::successors(Some(n), |x| Some(x / prime)).take_while(|&x| x > 0);
        let multiplicity: u64 = levels().skip(1).sum();
        if multiplicity >= exponent.into() {
            return 0;
        }
        if exponent == 1 && n > prime / 2 {
            // By Wilson's theorem, n!·(p − 1 − n)! ≡ (−1)ⁿ⁺¹.
            let inverse = inv_mod(run_product(ring, 0, prime - 1 - n), prime);
            let sign = [prime - 1, 1][n as usize % 2];
            return ring.mul(inverse.expect("a product of units is a unit"), sign);
        }
        let units = UnitProducts::new(ring, prime, exponent, 0);
        levels().fold(prime.pow(multiplicity as u32), |product, x| {
            ring.mul(product, units.between(0, x))
        })
    })
}
