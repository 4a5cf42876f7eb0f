//! Sums that come down to Mertens's function M, the prefix sum of Möbius's μ.
//!
//! M is sieved up to a bound. Above it, the values of M(x / k) over the odd k add up to 0, which
//! gives M(x) from smaller values in O(√x) steps.

use super::quotient_table::check_limit;
use super::quotients::quotients;
use crate::arithmetic::{isqrt, quick_quotient};
use crate::factor::Sieve;

/// Bounds memory, at a little over 3 bytes a number. It also keeps M within an `i16`.
const MAX_SIEVED: u64 = 1 << 25;

/// Mertens's function: the sum of [`mobius`](crate::mobius) over `1..=up_to`.
///
/// Time: O(n^⅔) for n = `up_to` up to 10¹², and O(n) beyond. Memory: under 150 MB.
///
/// # Panics
///
/// If `up_to` exceeds 10¹⁴.
///
/// ```
/// assert_eq!(mathkit::mertens(5), 1 - 1 - 1 + 0 - 1);
/// assert_eq!(mathkit::mertens(1_000_000), 212);
/// ```
#[track_caller]
pub fn mertens(up_to: u64) -> i64 {
    check_limit("mertens", up_to);
    Mertens::at_quotients(up_to, 2).at(up_to, 1)
}

/// The sum of [`totient`](crate::totient) over `1..=up_to`.
///
/// Time and memory: those of [`mertens`].
///
/// # Panics
///
/// If `up_to` exceeds 10¹⁴.
///
/// ```
/// assert_eq!(mathkit::sum_totient(5), 1 + 1 + 2 + 2 + 4);
/// ```
#[track_caller]
pub fn sum_totient(up_to: u64) -> u128 {
    check_limit("sum_totient", up_to);
    // φ is the convolution of μ and the identity, so this is Σ k·M(n / k).
    let mertens = Mertens::at_quotients(up_to, 1);
    let terms = quotients(up_to).map(|(quotient, divisors)| {
        let (first, last) = divisors.into_inner();
        let total = i128::from(first + last) * i128::from(last - first + 1) / 2;
        total * i128::from(mertens.at(quotient, first))
    });
    terms.sum::<i128>() as u128
}

/// How many of `1..=up_to` have no square factor above 1.
///
/// Never panics. Time: O(n^⅖) for n = `up_to`. Memory: under 150 MB.
///
/// ```
/// assert_eq!(mathkit::count_squarefree(10), 7); // all but 4, 8 and 9
/// ```
pub fn count_squarefree(up_to: u64) -> u64 {
    // This is Σ μ(d)·⌊n / d²⌋. The d beyond the sieve are grouped by that quotient.
    let sieved = (((up_to as f64).powf(0.4) * 0.6) as u64).max(isqrt(isqrt(up_to)));
    let mut mertens = Mertens::sieve(sieved);
    let sieved = mertens.sieved();
    let groups = up_to / (sieved + 1).pow(2);
    mertens.extend(groups, 1, |i| isqrt(up_to / i), |i, k| i * k * k);

    let singly =
        (1..sieved + 1).map(|d| i128::from(mertens.mobius(d)) * i128::from(up_to / (d * d)));
    let grouped = mertens
        .large
        .iter()
        .map(|&large| i128::from(large - mertens.small(sieved)));
    singly.chain(grouped).sum::<i128>() as u64
}

struct Mertens {
    /// M(x) for each x up to the sieve's bound.
    small: Vec<i16>,
    /// M(x₁), M(x₂) and so on, for a descending family of points above that bound.
    large: Vec<i64>,
}

impl Mertens {
    fn sieve(bound: u64) -> Self {
        let sieve = Sieve::new(bound.clamp(1, MAX_SIEVED) as u32);
        let mut small = sieve.multiplicative_table(1, |_, exponent| -i16::from(exponent == 1));
        small[0] = 0;
        let mut sum = 0;
        for value in &mut small {
            sum += *value;
            *value = sum;
        }
        Self {
            small,
            large: Vec::new(),
        }
    }

    /// M(n / i) for every i if `step` is 1, or for the odd i if it is 2.
    fn at_quotients(n: u64, step: usize) -> Self {
        let balanced = (n as f64 / step as f64).powf(2.0 / 3.0) * 0.5;
        let mut mertens = Self::sieve((balanced as u64).max(isqrt(n)));
        mertens.extend(n / (mertens.sieved() + 1), step, |i| n / i, |i, k| i * k);
        mertens
    }

    fn sieved(&self) -> u64 {
        self.small.len() as u64 - 1
    }

    #[inline]
    fn small(&self, x: u64) -> i64 {
        self.small[x as usize].into()
    }

    #[inline]
    fn mobius(&self, d: u64) -> i64 {
        self.small(d) - self.small(d - 1)
    }

    /// M(`x`), where `x` is sieved or is the point numbered `index`.
    fn at(&self, x: u64, index: u64) -> i64 {
        if x <= self.sieved() {
            self.small(x)
        } else {
            self.large[index as usize - 1]
        }
    }

    /// Finds M at every `step`-th of the `count` points above the sieve's bound. Each is below
    /// 2⁵³, its square root is sieved, and `point(i) / k` is `point(divided(i, k))`.
    fn extend(
        &mut self,
        count: u64,
        step: usize,
        point: impl Fn(u64) -> u64,
        divided: impl Fn(u64, u64) -> u64,
    ) {
        let odd_up_to = |x: u64| (x as i64 + 1) >> 1;
        self.large = vec![0; count as usize];
        for i in (0..count as usize)
            .step_by(step)
            .rev()
            .map(|index| index as u64 + 1)
        {
            // Σ μ(d) over the pairs with kd ≤ x and k odd. One of k and d is at most the root.
            let x = point(i);
            let root = isqrt(x);
            let by_k = (1..odd_up_to(root) as u64).map(|half| 2 * half + 1);
            let by_k = by_k.map(|k| self.at(quick_quotient(x, k), divided(i, k)));
            let by_d = (1..root + 1).map(|d| self.mobius(d) * odd_up_to(quick_quotient(x, d)));
            let twice = odd_up_to(root) * self.small(root);
            self.large[i as usize - 1] = twice - by_k.sum::<i64>() - by_d.sum::<i64>();
        }
    }
}
