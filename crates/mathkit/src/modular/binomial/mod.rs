//! Binomial coefficients and factorials modulo any number: one prime power at a time, joined by the
//! Chinese remainder theorem.
//!
//! Modulo a power of p, each factorial is a power of p times a unit, and units can be divided.

mod factorial;
mod run_product;
mod table;
mod unit_products;

pub use factorial::factorial_mod;
pub use table::BinomialTable;

use self::unit_products::UnitProducts;
use super::crt::Congruence;
use crate::arithmetic::{check_modulus, inv_mod, Reducer};
use crate::factor::factorize;

/// The number of ways to choose `k` of `n` things, modulo `modulus`. It is 0 for `k` above `n`. For
/// many queries, [`BinomialTable`] or [`Factorials`](crate::Factorials) is quicker.
///
/// Time: that of [`factorize`], plus, for each prime power pᵉ in the modulus, O(√r log r) a digit
/// of n in base p, where r is the least of k, n − k and p. A repeated prime adds O(e·log² n), and
/// from e = 3 up the least of O(k), O(n − k) and O(pe). Memory: under 150 MB.
///
/// # Panics
///
/// If `modulus` is 0, or if a product of more than 2⁴⁰ numbers is needed. That takes `k`, `n − k`
/// and a prime of the modulus all above 2⁴⁰.
///
/// ```
/// use mathkit::binomial_mod;
///
/// assert_eq!(binomial_mod(10, 3, 100), 20);
/// assert_eq!(binomial_mod(1 << 60, 1 << 59, 16), 6);
/// ```
#[track_caller]
pub fn binomial_mod(n: u64, k: u64, modulus: u64) -> u64 {
    check_modulus(modulus);
    if k > n {
        return 0;
    }
    by_prime_powers(modulus, |prime, exponent, ring| {
        modulo_prime_power(n, k, prime, exponent, ring)
    })
}

/// Joins the results of `local` on each prime, its exponent and the ring of that power.
fn by_prime_powers(modulus: u64, local: impl Fn(u64, u32, Reducer) -> u64) -> u64 {
    let mut joined = Congruence::new(0, 1);
    for (prime, exponent) in factorize(modulus) {
        let ring = Reducer::new(prime.pow(exponent));
        joined = joined.join(Congruence::new(local(prime, exponent, ring), ring.modulus));
    }
    joined.residue()
}

/// n, k and n − k, then their quotients by each power of the prime. The multiples of p in n! make
/// p^⌊n/p⌋ · ⌊n/p⌋!, so each level has the same form.
fn levels(n: u64, k: u64, prime: u64) -> impl Iterator<Item = [u64; 3]> {
    std::iter::successors(Some([n, k, n - k]), move |level| {
        Some(level.map(|x| x / prime))
    })
    .take_while(|&[n, ..]| n > 0)
}

fn modulo_prime_power(n: u64, k: u64, prime: u64, exponent: u32, ring: Reducer) -> u64 {
    // Kummer's theorem: p divides the result once for each carry in k + (n − k).
    let carries: u64 = levels(n, k, prime).map(|[n, k, rest]| n - k - rest).sum();
    if carries >= exponent.into() {
        return 0;
    }
    // Modulo p itself, no carry means that a level is the binomial of its last digits (Lucas).
    let digits = |[n, k, rest]: [u64; 3]| match exponent {
        1 => [n % prime, k % prime, rest % prime],
        _ => [n, k, rest],
    };
    let longest_run = if exponent == 1 { 0 } else { k.min(n - k) };
    let units = UnitProducts::new(ring, prime, exponent, longest_run);
    let (mut above, mut below) = (1, 1);
    for [n, k, rest] in levels(n, k, prime).map(digits) {
        above = ring.mul(above, units.between(k.max(rest), n));
        below = ring.mul(below, units.between(0, k.min(rest)));
    }
    let inverse = inv_mod(below, ring.modulus).expect("a product of units is a unit");
    ring.mul(ring.mul(above, inverse), prime.pow(carries as u32))
}
