//! The product of n consecutive numbers in O(√n log n), by the method of Bostan, Gaudry and Schost.
//!
//! Let f(x) be the product of the x-th block of d numbers. It is a polynomial of degree d, so its
//! values at 0 to d give those up to 4d + 1 by one convolution. Then f(2x)·f(2x + 1) gives the
//! first 2d + 1 products of blocks that are twice as long.

use std::convert::identity;

use crate::arithmetic::{inv_mod, Reducer};
use crate::convolution::whole_product;

/// The longest run, which takes about a second.
const MAX_RUN: u64 = 1 << 40;

/// A run of up to this many numbers is quickest one number at a time.
pub(super) const SHORT_RUN: u64 = 1 << 15;

/// With blocks of this length times a power of 2, each convolution nearly fills its transform.
const FIRST_BLOCK: u64 = 12;

/// Bounds the memory. A run that needs longer blocks is taken in parts.
const MAX_BLOCK: u64 = FIRST_BLOCK << 14;

/// (`start` + 1)⋯(`start` + `count`). The factors must be below the modulus, and `count` below
/// each of its primes unless the run is short.
#[track_caller]
pub(super) fn run_product(ring: Reducer, start: u64, count: u64) -> u64 {
    assert!(
        count <= MAX_RUN,
        "the result needs a product of more than 2^40 numbers"
    );
    if count <= SHORT_RUN {
        // Two chains of products overlap in the processor.
        let (a, b) = (start..start + count).fold((1, 1), |(a, b), x| (b, ring.mul(a, x + 1)));
        return ring.mul(a, b);
    }
    let mut block = FIRST_BLOCK;
    let first = (0..=block).map(|x| run_product(ring, start + x * block, block));
    let mut products = extrapolated(ring, first.collect());
    while count / block > products.len() as u64 && block < MAX_BLOCK {
        let doubled = products.chunks(2).map(|pair| ring.mul(pair[0], pair[1]));
        products = extrapolated(ring, doubled.collect());
        block *= 2;
    }
    products.truncate((count / block) as usize);
    let done = block * products.len() as u64;
    let covered = products.into_iter().fold(1, |a, b| ring.mul(a, b));
    ring.mul(covered, run_product(ring, start + done, count - done))
}

/// Extends a polynomial's values at 0 to d, its even degree, as far as 4d + 1. By Lagrange, f(x) is
/// x! / (x − d − 1)! times the sum over i of (−1)ⁱ f(i) / (i! (d − i)! (x − i)).
fn extrapolated(ring: Reducer, mut values: Vec<u64>) -> Vec<u64> {
    let degree = values.len() - 1;
    let last = 4 * degree + 1;
    let mut factorials = vec![1; last + 1];
    for n in 1..=last {
        factorials[n] = ring.mul(factorials[n - 1], n as u64);
    }
    let inverse = inv_mod(factorials[last], ring.modulus).expect("every prime is above 4d + 1");
    let mut inverses = vec![inverse; last + 1];
    for n in (1..=last).rev() {
        inverses[n - 1] = ring.mul(inverses[n], n as u64);
    }
    let weight = |i: usize| {
        let size = ring.mul(values[i], ring.mul(inverses[i], inverses[degree - i]));
        ring.mul(size, [1, ring.modulus - 1][i % 2])
    };
    let weights: Vec<u64> = (0..=degree).map(weight).collect();
    let reciprocals: Vec<u64> = (1..=last)
        .map(|n| ring.mul(inverses[n], factorials[n - 1]))
        .collect();
    let sums = whole_product(&weights, &reciprocals, ring.modulus, identity, identity);
    let value = |x: usize| {
        ring.mul(
            sums[x - 1],
            ring.mul(factorials[x], inverses[x - degree - 1]),
        )
    };
    values.extend((degree + 1..=last).map(value));
    values
}
