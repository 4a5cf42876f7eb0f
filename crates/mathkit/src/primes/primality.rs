//! Primality by trial division and, from 2³² up, the Baillie–PSW test.
//!
//! The test pairs a strong probable-prime test to base 2 with a Lucas test. Feitsma and Galway
//! listed the base-2 pseudoprimes below 2⁶⁴ and none passes the Lucas test, so here it is exact.

use super::short::is_short_prime;
use super::trial_division::{least_cofactor, SMALL_PRIMES, TRIAL_BOUND};
use super::two_bases::passes_two_bases;
use crate::arithmetic::{jacobi, Montgomery};

/// Beyond this many primes, a trial division costs more than the tests it saves.
const TRIAL_COUNT: usize = 64;

/// Which numbers are coprime to 2·3·5·7.
static IS_UNIT: [bool; 210] = {
    let (mut table, mut n) = ([false; 210], 1);
    while n < 210 {
        table[n] = n % 3 != 0 && n % 5 != 0 && n % 7 != 0;
        n += 2;
    }
    table
};

/// Whether `n` is prime. The answer is exact for every `u64`.
///
/// Never panics. Time: O(log n).
///
/// ```
/// assert!(mathkit::is_prime(u64::MAX - 58));
/// assert!(!mathkit::is_prime(3_215_031_751)); // a strong pseudoprime to bases 2, 3, 5 and 7
/// ```
#[inline]
pub fn is_prime(n: u64) -> bool {
    // One branch for all four primes is mispredicted less than one for each.
    if !IS_UNIT[(n % 210) as usize] {
        return matches!(n, 2 | 3 | 5 | 7);
    }
    if n < TRIAL_BOUND * TRIAL_BOUND {
        is_short_prime(n as u32)
    } else {
        is_long_prime(n)
    }
}

/// For an `n` of more than 20 bits, with no factor up to 7.
fn is_long_prime(n: u64) -> bool {
    if let Ok(small) = u32::try_from(n) {
        return least_cofactor(small) == small && passes_two_bases(n);
    }
    let mut trials = SMALL_PRIMES[3..TRIAL_COUNT].iter();
    trials.all(|small| small.divide(n).is_none()) && is_rough_prime(n)
}

/// Whether `n` is prime, given that it is above 313² and has no factor up to 313.
pub(crate) fn is_rough_prime(n: u64) -> bool {
    if n < 1 << 32 {
        return passes_two_bases(n);
    }
    let ring = Montgomery::new(n);
    passes_base_two(ring) && passes_lucas(ring)
}

/// With n − 1 = odd·2ˢ, a prime has 2^odd = 1, or 2^(odd·2ʳ) = −1 for some r < s.
fn passes_base_two(ring: Montgomery) -> bool {
    let twos = (ring.modulus - 1).trailing_zeros();
    let odd = ring.modulus >> twos;
    // As a plain number, the encoding of 1 is 2⁶⁴. Starting from there saves six squarings.
    let whole_words = ring.pow(ring.encode(ring.one), odd / 64);
    let mut power = ring.mul(whole_words, ring.encode(1 << (odd % 64)));
    let minus_one = ring.modulus - ring.one;
    power == ring.one
        || power == minus_one
        || (1..twos).any(|_| {
            power = ring.mul(power, power);
            power == minus_one
        })
}

/// The "almost extra strong" test on the sequence V(P, 1), for the least P ≥ 3 such that P² − 4
/// is not a square. With n + 1 = odd·2ˢ, a prime has V(odd) = ±2, or V(odd·2ʳ) = 0 for some
/// r < s − 1.
fn passes_lucas(ring: Montgomery) -> bool {
    let n = ring.modulus;
    // A square n has no such P. But one that passed base 2 is a multiple of a Wieferich prime,
    // 1093 or 3511, so the search ends at that factor.
    let mut parameter = 3;
    loop {
        match jacobi(parameter * parameter - 4, n) {
            1 => parameter += 1,
            0 => return false,
            _ => break,
        }
    }
    let (first, two) = (ring.encode(parameter), ring.add(ring.one, ring.one));
    let twos = n.trailing_ones();
    let odd = (n >> twos) + 1;

    let mut value = ring.lucas(first, odd);
    value == two
        || value == n - two
        || (1..twos).any(|_| {
            let is_zero = value == 0;
            value = ring.mul_sub(value, value, two);
            is_zero
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pseudoprimes(test: fn(Montgomery) -> bool) -> Vec<u64> {
        let composites = (9..80_000).step_by(2).filter(|&n| !is_prime(n));
        composites.filter(|&n| test(Montgomery::new(n))).collect()
    }

    /// The check up to 2⁶⁴ covers these exact tests, so each must be fooled by the published
    /// numbers (OEIS A001262, and Jacobsen's tables) and no others.
    #[test]
    fn each_half_has_its_published_pseudoprimes() {
        let base_two = [
            2047, 3277, 4033, 4681, 8321, 15841, 29341, 42799, 49141, 52633, 65281, 74665,
        ];
        assert_eq!(pseudoprimes(passes_base_two), base_two);
        let lucas = [
            989, 3239, 5777, 10469, 10877, 27971, 29681, 30739, 31631, 39059, 72389, 73919, 75077,
        ];
        assert_eq!(pseudoprimes(passes_lucas), lucas);
    }
}
