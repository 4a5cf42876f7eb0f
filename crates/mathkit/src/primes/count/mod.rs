//! Counts or adds up primes without listing them, by the method of Deléglise and Rivat.
//!
//! A number n has the *weight* g(n), which is 1 or n, and S(v) weighs the primes up to v. Let
//! φ(v, b) weigh the numbers in 1..=v that none of the first b primes divides. Take y between ∛x
//! and √x, and a = π(y). What φ(x, a) weighs is 1, the primes above y, and their products in pairs,
//! which gives S(x).
//!
//! The rule φ(v, b) = φ(v, b − 1) − g(p)·φ(v / p, b − 1), where p is the b-th prime, unfolds
//! φ(x, a) into a tree of terms μ(m)·g(m)·φ(x / m, b). A term is left as a *leaf* when only the six
//! smallest primes remain, or as soon as m exceeds y. Of the latter, the *easy* ones follow from a
//! table of S, and the *hard* ones are read off a sieve of the numbers up to x / y.

mod composites;
mod easy_leaves;
mod hard_leaves;
mod pairs;
mod pattern;
mod prime_table;
mod tally;
mod weight;

use self::composites::composites;
use self::pattern::{Pattern, LAST_PATTERN_PRIME};
use self::prime_table::PrimeTable;
use self::weight::{Count, Sum, Weight};
use super::range::primes;
use crate::arithmetic::isqrt;
use crate::cpu::accelerated;

/// How many primes are at most `up_to`.
///
/// Time: about O(n^⅔) for n = `up_to`. Memory: O(√n), and under 100 MB at the limit.
///
/// # Panics
///
/// If `up_to` exceeds 10¹⁷.
///
/// ```
/// assert_eq!(mathkit::count_primes(11), 5);
/// assert_eq!(mathkit::count_primes(1_000_000_000), 50_847_534);
/// ```
#[track_caller]
pub fn count_primes(up_to: u64) -> u64 {
    assert!(up_to <= 10u64.pow(17), "count_primes takes at most 10^17");
    weigh::<Count>(up_to) as u64
}

/// The sum of the primes that are at most `up_to`.
///
/// Time: about O(n^⅔) for n = `up_to`. Memory: O(√n), and under 10 MB at the limit.
///
/// # Panics
///
/// If `up_to` exceeds 10¹⁴.
///
/// ```
/// assert_eq!(mathkit::sum_primes(11), 2 + 3 + 5 + 7 + 11);
/// assert_eq!(mathkit::sum_primes(2_000_000), 142_913_828_922);
/// ```
#[track_caller]
pub fn sum_primes(up_to: u64) -> u128 {
    assert!(up_to <= 10u64.pow(14), "sum_primes takes at most 10^14");
    weigh::<Sum>(up_to)
}

/// S(x).
fn weigh<W: Weight>(x: u64) -> u128 {
    if x < LAST_PATTERN_PRIME * LAST_PATTERN_PRIME {
        return primes(..=x).map(W::of).sum::<u64>().into();
    }
    // A larger y means more leaves and less sieving. The balance is measured.
    let real = x as f64;
    let y = real.cbrt() * (real.ln().powi(3) / 2500.0).max(1.5);
    weigh_with::<W>(x, (y as u64).clamp(LAST_PATTERN_PRIME, isqrt(x)))
}

/// S(x), for any y in ∛x..=√x that is at least 13. The sieves' totals, which are below
/// g(x / y)·x / y, must fit an `i64`.
fn weigh_with<W: Weight>(x: u64, y: u64) -> u128 {
    accelerated(
        #[inline(always)]
        || {
            let (table, pattern) = (PrimeTable::<W>::new(isqrt(x)), Pattern::<W>::new());
            let primes = table.primes_up_to(y);
            let composites = composites(y, &primes);

            let [even, odd] = &composites;
            let mut phi = pattern.up_to(x)
                - pattern.at_quotients(x, between(&primes, LAST_PATTERN_PRIME, y).iter().copied())
                + pattern.at_quotients(x, even.iter().map(|m| m.value))
                - pattern.at_quotients(x, odd.iter().map(|m| m.value));
            phi += hard_leaves::total(x, y, &primes, &composites, &pattern);
            phi += easy_leaves::total(x, y, &primes, &table);
            (phi - 1 + i128::from(table.up_to(y)) - pairs::total(x, y, &table)) as u128
        },
    )
}

/// The ascending `primes` with `low` < p ≤ `high`.
fn between(primes: &[u32], low: u64, high: u64) -> &[u32] {
    let primes = &primes[..primes.partition_point(|&p| u64::from(p) <= high)];
    &primes[primes.partition_point(|&p| u64::from(p) <= low)..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::on_each_path;

    /// The choice of y moves leaves from kind to kind, so this crosses every border between kinds.
    /// The values are OEIS A006880 and A046731.
    #[test]
    fn every_y_gives_the_same_totals() {
        on_each_path(|| {
            for (x, count, sum, step) in [
                (10_000, 1229, 5_736_396, 1),
                (1_000_000, 78_498, 37_550_402_023, 1),
                (1_000_000_000, 50_847_534, 24_739_512_092_254_535, 2999),
            ] {
                for y in (LAST_PATTERN_PRIME..=isqrt(x))
                    .filter(|y| y.pow(3) >= x)
                    .step_by(step)
                {
                    assert_eq!(weigh_with::<Count>(x, y), count, "{x} {y}");
                    assert_eq!(weigh_with::<Sum>(x, y), sum, "{x} {y}");
                }
            }
        });
    }
}
