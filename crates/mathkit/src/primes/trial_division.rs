//! Division by the small odd primes, at the price of one multiplication each.

use crate::arithmetic::word_inverse;
use crate::cpu::accelerated;

/// [`SMALL_PRIMES`] holds every odd prime below this.
pub(crate) const TRIAL_BOUND: u64 = 1024;

/// An odd prime, prepared for exact division.
#[derive(Clone, Copy)]
pub(crate) struct SmallPrime {
    pub prime: u64,
    inverse: u64,
    max_quotient: u64,
}

impl SmallPrime {
    const fn new(prime: u64) -> Self {
        Self {
            prime,
            inverse: word_inverse(prime),
            max_quotient: u64::MAX / prime,
        }
    }

    /// `n / prime`, if that is exact. Multiplying by the inverse permutes the words and sends the
    /// multiples of the prime to their quotients, so everything else lands above those.
    #[inline]
    pub fn divide(&self, n: u64) -> Option<u64> {
        let quotient = n.wrapping_mul(self.inverse);
        (quotient <= self.max_quotient).then_some(quotient)
    }
}

/// The odd primes below [`TRIAL_BOUND`], ascending, found at compile time.
pub(crate) static SMALL_PRIMES: [SmallPrime; 171] = {
    let mut table = [SmallPrime::new(3); 171];
    let (mut found, mut candidate) = (1, 5);
    while candidate < TRIAL_BOUND {
        let mut divisor = 3;
        while candidate % divisor != 0 {
            divisor += 2;
        }
        if divisor == candidate {
            table[found] = SmallPrime::new(candidate);
            found += 1;
        }
        candidate += 2;
    }
    table
};

/// `n` over its largest prime factor from 11 up to [`TRIAL_BOUND`], or `n` if it has none. All
/// those primes are tried with no branch, eight at a time.
#[inline]
pub(crate) fn least_cofactor(n: u32) -> u32 {
    static TABLE: [[u32; 168]; 2] = {
        let (mut table, mut i) = ([[0; 168]; 2], 0);
        while i < 168 {
            table[0][i] = SMALL_PRIMES[i + 3].inverse as u32;
            table[1][i] = u32::MAX / SMALL_PRIMES[i + 3].prime as u32;
            i += 1;
        }
        table
    };
    accelerated(
        #[inline(always)]
        move || {
            let mut least = n;
            // A false quotient is above 2³² / p, so it cannot be below a small n.
            if n < 1 << 22 {
                for inverse in &TABLE[0] {
                    least = least.min(n.wrapping_mul(*inverse));
                }
                return least;
            }
            for (&inverse, &max) in TABLE[0].iter().zip(&TABLE[1]) {
                let quotient = n.wrapping_mul(inverse);
                least = least.min(if quotient <= max { quotient } else { !0 });
            }
            least
        },
    )
}
