//! The number-theoretic transform modulo one prime q below 2⁵⁸.
//!
//! Both directions use the butterfly (a, b) → (a + wb, a − wb), with wb reduced only to below 2q.
//! A round adds at most 2q to the values, so 31 rounds fit a word with no other reduction.

use crate::arithmetic::{jacobi, Montgomery};

/// A constant w prepared for Shoup's multiplication.
#[derive(Clone, Copy)]
struct Twiddle {
    value: u64,
    /// ⌊w·2⁶⁴ / q⌋.
    ratio: u64,
}

impl Twiddle {
    fn new(value: u64, prime: u64) -> Self {
        Self {
            value,
            ratio: ((u128::from(value) << 64) / u128::from(prime)) as u64,
        }
    }

    /// A number below 2q that is congruent to w·`word`.
    #[inline]
    fn times(self, word: u64, prime: u64) -> u64 {
        let quotient = ((u128::from(word) * u128::from(self.ratio)) >> 64) as u64;
        word.wrapping_mul(self.value)
            .wrapping_sub(quotient.wrapping_mul(prime))
    }
}

pub(super) struct Transform {
    prime: u64,
    /// The first half of the roots of unity, in bit-reversed order.
    roots: Vec<Twiddle>,
    /// For each round of the inverse, the first half of its inverse roots of unity, in order.
    inverse_roots: Vec<Vec<Twiddle>>,
}

impl Transform {
    /// For transforms of up to `len` values: a power of 2, at least 4, that divides q − 1.
    pub(super) fn new(ring: Montgomery, len: usize) -> Self {
        let prime = ring.modulus;
        let non_square = (2..prime)
            .find(|&n| jacobi(n, prime) == -1)
            .expect("q is an odd prime");
        let root = ring.pow(ring.encode(non_square), (prime - 1) / len as u64);
        let powers = |base: u64| -> Vec<Twiddle> {
            let powers = std::iter::successors(Some(1), |&power| Some(ring.mul(power, base)));
            powers
                .take(len / 2)
                .map(|power| Twiddle::new(power, prime))
                .collect()
        };
        let (forward, backward) = (powers(root), powers(ring.pow(root, len as u64 - 1)));
        let reversed = |index: usize| index.reverse_bits() >> (usize::BITS - (len / 2).ilog2());
        let every = |level: u32| backward.iter().copied().step_by(1 << level).collect();
        Self {
            prime,
            roots: (0..len / 2).map(|index| forward[reversed(index)]).collect(),
            inverse_roots: (0..len.ilog2()).rev().map(every).collect(),
        }
    }

    /// The unreduced values at the roots of unity, in bit-reversed order, of a polynomial with
    /// at most `len` coefficients.
    pub(super) fn forward(&self, polynomial: &[u64], len: usize) -> Vec<u64> {
        let one = self.roots[0];
        let mut values = Vec::with_capacity(len);
        values.extend(polynomial.iter().map(|&word| one.times(word, self.prime)));
        let filled = polynomial.len().next_power_of_two();
        values.resize(filled, 0);
        // With an upper half of zeros, a round is a copy.
        while values.len() < len {
            values.extend_from_within(..);
        }
        for level in (0..filled.ilog2()).rev() {
            // Short blocks are worth a loop compiled for their length.
            match 1 << level {
                1 => self.forward_round(&mut values, 1),
                2 => self.forward_round(&mut values, 2),
                4 => self.forward_round(&mut values, 4),
                half => self.forward_round(&mut values, half),
            }
        }
        values
    }

    /// Splits each remainder modulo x²ʰ − w² into those modulo xʰ − w and xʰ + w.
    #[inline(always)]
    fn forward_round(&self, values: &mut [u64], half: usize) {
        let prime = self.prime;
        for (block, &root) in values.chunks_exact_mut(2 * half).zip(&self.roots) {
            let (low, high) = block.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                butterfly(a, b, root, prime);
            }
        }
    }

    /// Undoes [`Transform::forward`] on reduced values, but for a factor of the length. The results
    /// are unreduced.
    pub(super) fn inverse(&self, values: &mut [u64]) {
        crate::cpu::accelerated(
            #[inline(always)]
            || {
                for roots in &self.inverse_roots[..values.len().ilog2() as usize] {
                    match roots.len() {
                        1 => self.inverse_round(values, &roots[..1]),
                        2 => self.inverse_round(values, &roots[..2]),
                        4 => self.inverse_round(values, &roots[..4]),
                        _ => self.inverse_round(values, roots),
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn inverse_round(&self, values: &mut [u64], roots: &[Twiddle]) {
        let prime = self.prime;
        for block in values.chunks_exact_mut(2 * roots.len()) {
            let (low, high) = block.split_at_mut(roots.len());
            for ((a, b), &root) in low.iter_mut().zip(high).zip(roots) {
                butterfly(a, b, root, prime);
            }
        }
    }
}

#[inline(always)]
fn butterfly(a: &mut u64, b: &mut u64, root: Twiddle, prime: u64) {
    let twisted = root.times(*b, prime);
    (*a, *b) = (*a + twisted, *a + 2 * prime - twisted);
}
