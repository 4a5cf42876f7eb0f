//! Primality below 2²⁰, by trial division in 16-bit lanes.
//!
//! A quotient by a prime above 16 fits such a lane. So if there is an exact one, it is n times the
//! prime's inverse modulo 2¹⁶, and the high half of its product with the prime confirms it.

use super::trial_division::SMALL_PRIMES;
use crate::arithmetic::word_inverse;
use crate::cpu::accelerated;

/// The 166 primes from 17 to 1021, and some of them again to fill the last vector.
const LANES: usize = 176;

/// The primes, and their inverses.
static TABLE: [[u16; LANES]; 2] = {
    let (mut table, mut lane) = ([[0; LANES]; 2], 0);
    while lane < LANES {
        let prime = SMALL_PRIMES[5 + lane % 166].prime;
        table[0][lane] = prime as u16;
        table[1][lane] = word_inverse(prime) as u16;
        lane += 1;
    }
    table
};

/// A bit for each odd prime below 1024, which would find itself in the table.
static LISTED: [u64; 16] = {
    let (mut words, mut index) = ([0; 16], 0);
    while index < SMALL_PRIMES.len() {
        let prime = SMALL_PRIMES[index].prime;
        words[prime as usize / 64] |= 1 << (prime % 64);
        index += 1;
    }
    words
};

/// Whether `n`, which is below 2²⁰ and has no factor up to 7, is prime.
#[inline]
pub(super) fn is_short_prime(n: u32) -> bool {
    if let Some(word) = LISTED.get(n as usize / 64) {
        return word >> (n % 64) & 1 == 1;
    }
    accelerated(
        #[inline(always)]
        move || {
            let (low, high, mut least_error) = (n as u16, (n >> 16) as u16, u16::MAX);
            for (&prime, &inverse) in TABLE[0].iter().zip(&TABLE[1]) {
                let product = u32::from(low.wrapping_mul(inverse)) * u32::from(prime);
                least_error = least_error.min(((product >> 16) as u16).wrapping_sub(high));
            }
            (least_error != 0) & (n % 11 != 0) & (n % 13 != 0)
        },
    )
}

#[cfg(test)]
mod tests {
    use crate::cpu::on_each_path;
    use crate::primes::{is_prime, primes};

    #[test]
    fn agrees_with_the_sieve_on_each_path() {
        let end = (1 << 20) + 20_000;
        on_each_path(|| assert!((0..end).filter(|&n| is_prime(n)).eq(primes(..end))));
    }
}
