//! Factorisation of two words: trial division, then elliptic curves until the parts fit one.

use std::collections::BTreeMap;

use super::montgomery::Montgomery;
use super::primality::is_prime;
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

/// A proper divisor of `n`, which has two different primes and none below 1024.
fn find_divisor(n: u128) -> u128 {
    let ring = Montgomery::new(n);
    // The bound of the first stage starts low, for a small factor, and rises to what suits √n. The
    // second stage reaches about 45 times as far. All of these are measured.
    let highest = (f64::from(n.ilog2()) / 10.0 + 0.3).exp2();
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
        if divisor == n {
            // Every prime was found at once.
            bound /= 2.0;
        } else if divisor == 1 {
            bound = highest.min(bound * 1.15);
        } else {
            return divisor;
        }
        index += 1;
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
