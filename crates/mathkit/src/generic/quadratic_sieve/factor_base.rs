//! The small primes that relations are made of: those modulo which kn is a square.

use crate::arithmetic::{jacobi, Reducer};
use crate::generic::montgomery::double_word_inverse;
use crate::modular::sqrt_mod;
use crate::primes::{primes, SMALL_PRIMES};

pub(super) struct FactorBase {
    pub n: u128,
    /// The k in the discriminant kn, which is 1 modulo 8.
    pub multiplier: u64,
    /// Ascending, and without 2.
    pub primes: Vec<BasePrime>,
}

pub(super) struct BasePrime {
    pub ring: Reducer,
    /// A square root of kn.
    pub root: u64,
    /// To base 2, rounded.
    pub log: u8,
    inverse: u128,
    max_quotient: u128,
}

impl FactorBase {
    pub fn new(n: u128, len: usize) -> Self {
        let multiplier = best_multiplier(n);
        let prepare = |prime: u64| {
            Some(BasePrime {
                ring: Reducer::new(prime),
                root: sqrt_mod((n % u128::from(prime)) as u64 * multiplier, prime)?,
                log: (2 * prime * prime).ilog2() as u8 / 2,
                inverse: double_word_inverse(prime.into()),
                max_quotient: u128::MAX / u128::from(prime),
            })
        };
        let primes = primes(3..).filter_map(prepare).take(len).collect();
        Self {
            n,
            multiplier,
            primes,
        }
    }

    /// A relation may have one more prime, up to this. It is below the square of the largest here.
    pub fn large_prime_bound(&self) -> u64 {
        64 * self.primes[self.primes.len() - 1].ring.modulus
    }
}

impl BasePrime {
    /// `value` over this prime, if that is exact. It works as for the small primes of one word.
    #[inline]
    pub fn divide(&self, value: u128) -> Option<u128> {
        let quotient = value.wrapping_mul(self.inverse);
        if quotient <= self.max_quotient {
            Some(quotient)
        } else {
            None
        }
    }
}

/// Knuth and Schroeppel's choice: the k for which small primes take the most off a typical value,
/// less the √k by which the values grow.
fn best_multiplier(n: u128) -> u64 {
    let multipliers = (n as u64 % 8..128).step_by(8);
    let mut scores: Vec<_> = multipliers.map(|k| (k, -(k as f64).ln() / 2.0)).collect();
    for small in &SMALL_PRIMES[..24] {
        let (p, residue) = (small.prime, (n % u128::from(small.prime)) as u64);
        let share = (p as f64).ln() / p as f64;
        for (k, score) in &mut scores {
            let roots = 1 + jacobi(*k * residue % p, p);
            *score += f64::from(roots) * share;
        }
    }
    let best = scores.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    best.expect("there are multipliers").0
}
