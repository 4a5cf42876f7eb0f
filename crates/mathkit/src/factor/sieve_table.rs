//! Tables of multiplicative functions: each entry is the product of two earlier ones, or is at a
//! prime power.

use std::iter;
use std::ops::Mul;

use super::sieve::Sieve;

/// The numbers that are filled together, to fit a level-2 cache.
const BLOCK_LEN: usize = 64 << 10;

impl Sieve {
    /// The values at `0..=limit` of the multiplicative function whose value at a prime power is
    /// `at_prime_power(prime, exponent)`. That is called once for each prime power, in ascending
    /// order. Entry 1 is `one`. So is entry 0, which only holds a place: sum over `table[1..]`.
    ///
    /// `T` is any type that multiplies, and products overflow as its own do. The prime comes as a
    /// `u64`, in which its square cannot overflow.
    ///
    /// Time: O(limit · log log limit): under 1.6 products an entry.
    ///
    /// ```
    /// let sieve = mathkit::Sieve::new(100_000);
    /// let mobius = sieve.multiplicative_table(1, |_, k| if k == 1 { -1 } else { 0 });
    /// assert_eq!(mobius[1..=8], [1, -1, -1, 0, -1, 1, -1, 0]);
    /// let divisor_sums = sieve.multiplicative_table(1, |p, k| (p.pow(k + 1) - 1) / (p - 1));
    /// assert_eq!(divisor_sums[65_537], 65_538);
    /// ```
    pub fn multiplicative_table<T>(
        &self,
        one: T,
        mut at_prime_power: impl FnMut(u64, u32) -> T,
    ) -> Vec<T>
    where
        T: Clone + Mul<Output = T>,
    {
        let len = self.limit() as usize + 1;
        let mut table = Vec::with_capacity(len);
        table.resize(len.min(2), one);
        let mut prime_powers = self.prime_powers().peekable();
        while table.len() < len {
            // A block ends by twice its start, so every proper divisor comes before it.
            let start = table.len();
            let end = len.min(start + start.min(BLOCK_LEN));
            table.resize(end, table[1].clone());
            let (earlier, block) = table.split_at_mut(start);
            let sieving = self
                .primes()
                .partition_point(|&prime| u64::from(prime).pow(2) < end as u64);
            // Downwards, so that the product that stays is the one by the smallest prime.
            for &prime in self.primes()[..sieving].iter().rev() {
                fill_multiples(earlier, block, prime as usize);
            }
            while let Some((power, prime, exponent)) = prime_powers.next_if(|next| next.0 < end) {
                block[power - start] = at_prime_power(prime.into(), exponent);
            }
        }
        table
    }

    /// Each prime power up to the limit, ascending, with its prime and exponent.
    fn prime_powers(&self) -> impl Iterator<Item = (usize, u32, u32)> + '_ {
        let mut higher = Vec::new();
        for &prime in self
            .primes()
            .iter()
            .take_while(|&&prime| prime <= self.limit() / prime)
        {
            let exponents = 2..=self.limit().ilog(prime);
            higher
                .extend(exponents.map(|exponent| (prime.pow(exponent) as usize, prime, exponent)));
        }
        higher.sort_unstable();
        let mut higher = higher.into_iter().peekable();
        let mut primes = self
            .primes()
            .iter()
            .map(|&prime| (prime as usize, prime, 1))
            .peekable();
        iter::from_fn(move || {
            let next_prime = primes.peek().map_or(usize::MAX, |next| next.0);
            higher
                .next_if(|next| next.0 < next_prime)
                .or_else(|| primes.next())
        })
    }
}

/// Fills the entries of `block` that are a power of `prime` times an odd number above 1 and coprime
/// to it. Reading `earlier` in order like this is quicker than finding each entry's factors.
fn fill_multiples<T: Clone + Mul<Output = T>>(earlier: &[T], block: &mut [T], prime: usize) {
    let (start, end) = (earlier.len(), earlier.len() + block.len());
    let odd_from = |least: usize, divisor: usize| ((least + divisor - 1) / divisor) | 1;
    let mut power = prime;
    while power <= end / 3 {
        let mut rest = odd_from(start, power).max(3);
        let mut shared = prime * odd_from(rest, prime);
        while let Some(entry) = block.get_mut(power * rest - start) {
            if rest == shared {
                shared += 2 * prime;
            } else {
                *entry = earlier[power].clone() * earlier[rest].clone();
            }
            rest += 2;
        }
        power = power.saturating_mul(prime);
    }
}
