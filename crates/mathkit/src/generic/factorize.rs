//! Factorisation of two words: trial division, then elliptic curves and the quadratic sieve, until
//! the parts fit one.

use std::collections::BTreeMap;

use super::montgomery::Montgomery;
use super::primality::is_prime;
use super::quadratic_sieve;
use super::wide::{exact_root, gcd};
use crate::factor::Curve;
use crate::primes::{primes, SMALL_PRIMES};

/// The exponent of each prime of `n`.
#[track_caller]
pub(super) fn factorize(mut n: u128) -> BTreeMap<u128, u32> {
    assert!(n != 0, "0 has no prime factorisation");
    let mut factors = BTreeMap::new();
    let small_primes = SMALL_PRIMES.iter().map(|small| u128::from(small.prime));
    for prime in [2].into_iter().chain(small_primes) {
        while n >> 64 != 0 && n % prime == 0 {
            *factors.entry(prime).or_default() += 1;
            n /= prime;
        }
    }
    let mut pending = vec![(n, 1)];
    while let Some((n, exponent)) = pending.pop() {
        // With no prime below 2¹⁰, no higher power fits.
        let as_power = |degree| Some((exact_root(n, degree)?, degree * exponent));
        if let Ok(word) = u64::try_from(n) {
            for (prime, count) in crate::factor::factorize(word) {
                *factors.entry(prime.into()).or_default() += count * exponent;
            }
        } else if is_prime(n) {
            *factors.entry(n).or_default() += exponent;
        } else if let Some(power) = [2, 3, 5, 7, 11].into_iter().find_map(as_power) {
            pending.push(power);
        } else {
            let divisor = find_divisor(n);
            pending.extend([(divisor, exponent), (n / divisor, exponent)]);
        }
    }
    factors
}

/// A proper divisor of `n`, which is no perfect power and has no prime below 1024.
fn find_divisor(n: u128) -> u128 {
    let ring = Montgomery::new(n);
    // Curves find a small factor sooner than the sieve, so they get about a fifth of its time.
    let curves = u64::from(n.ilog2() - 60) / 4;
    // The bound of the first stage rises. The second stage reaches about 45 times as far.
    let (mut bound, mut index) = (100.0, 0);
    loop {
        let (curve, mut point) = Curve::new(ring, index);
        for multiplier in multipliers(bound as u64) {
            point = curve.multiple(point, multiplier);
        }
        let divisor = match gcd(point[1], n) {
            1 => gcd(
                curve.stage_two(point, f64::sqrt(bound * 0.3) as usize + 1),
                n,
            ),
            divisor => divisor,
        };
        if divisor != 1 && divisor != n {
            return divisor;
        }
        // To get n means that every prime was found at once.
        bound *= if divisor == n { 0.5 } else { 1.1 };
        index += 1;
        if index == curves {
            if let Some(divisor) = quadratic_sieve::find_divisor(n) {
                return divisor;
            }
        }
    }
}

/// Words whose product is the least common multiple of the numbers up to `bound`.
fn multipliers(bound: u64) -> Vec<u64> {
    let (mut words, mut word) = (Vec::new(), 1u64);
    for prime in primes(..=bound) {
        let power = prime.pow(bound.ilog(prime));
        word = word.checked_mul(power).unwrap_or_else(|| {
            words.push(word);
            power
        });
    }
    words.push(word);
    words
}
