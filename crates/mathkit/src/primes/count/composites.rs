//! The composite m that leaves are made of: squarefree, at most y, and free of the six smallest
//! primes.

use super::between;
use super::pattern::LAST_PATTERN_PRIME;

#[derive(Clone, Copy)]
pub(super) struct Composite {
    pub value: u32,
    pub smallest_factor: u32,
}

/// Those with μ(m) = 1, and those with μ(m) = −1, each ascending, given the primes up to `y`.
pub(super) fn composites(y: u64, primes: &[u32]) -> [Vec<Composite>; 2] {
    // μ(m) times the smallest factor, for each odd m. Downwards, so that it is written last.
    let mut signed_factors = vec![1i32; (y as usize + 1) / 2];
    let factors = between(primes, LAST_PATTERN_PRIME, y / LAST_PATTERN_PRIME);
    for &prime in factors.iter().rev() {
        for signed in odd_multiples(&mut signed_factors, prime.into()) {
            *signed = -signed.signum() * prime as i32;
        }
    }
    let squares = factors.iter().map(|&prime| u64::from(prime).pow(2));
    let squares = squares.take_while(|&square| square <= y);
    for divisor in [3, 5, 7, 11, 13].into_iter().chain(squares) {
        odd_multiples(&mut signed_factors, divisor).for_each(|signed| *signed = 0);
    }
    let mut by_sign = [Vec::new(), Vec::new()];
    for (value, signed) in (1..).step_by(2).zip(signed_factors) {
        let smallest_factor = signed.unsigned_abs();
        if (2..value).contains(&smallest_factor) {
            by_sign[usize::from(signed < 0)].push(Composite {
                value,
                smallest_factor,
            });
        }
    }
    by_sign
}

fn odd_multiples(entries: &mut [i32], divisor: u64) -> impl Iterator<Item = &mut i32> {
    entries[divisor as usize / 2..]
        .iter_mut()
        .step_by(divisor as usize)
}
