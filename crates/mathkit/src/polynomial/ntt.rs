//! Polynomial products in O(d log d), by number-theoretic transforms.
//!
//! A product is taken over the integers, modulo as many transform primes as its coefficients need,
//! and those are then put together in the field by Garner's method.

use std::ops::Range;

use super::field::Field;
use super::product::Multiplier;
use crate::modular::{inv_mod, mul_mod};
use crate::montgomery::Montgomery;

/// Primes that are 1 modulo 2³², each with a non-square. Three cover any sum of 64-bit products.
const TRANSFORM_PRIMES: [(u64, u64); 3] = [
    (0xffff_ffd3_0000_0001, 3),
    (0xffff_fffc_0000_0001, 5),
    (0xffff_ffff_0000_0001, 7),
];

pub(super) struct Ntt {
    /// The field's prime.
    target: Montgomery,
    lanes: Vec<Lane>,
}

/// The work modulo one transform prime. Its constants are encoded.
struct Lane {
    ring: Montgomery,
    /// The first half of the roots of unity in bit-reversed order, and their inverses.
    roots: Vec<u64>,
    inverse_roots: Vec<u64>,
    /// Undoes the factor that the transforms and the pointwise product leave.
    scale: u64,
    /// The inverse of each earlier lane's prime.
    earlier_inverses: Vec<u64>,
    /// What a unit of this lane's digit is worth in the field, encoded for `target`.
    weight: u64,
}

impl Ntt {
    /// For factors of at most `terms` coefficients.
    pub(super) fn new<F: Field>(field: F, terms: usize) -> Self {
        let target = Montgomery::new(field.prime());
        let bits = 2 * (field.prime().ilog2() + 1) + terms.ilog2() + 1;
        let count = (bits as usize / 64 + 1).min(3);
        // A product of two encoded values carries one factor R too many.
        let mut weight = target.encode(field.decode(1));
        let lanes = (0..count).map(|index| {
            let lane = Lane::new(index, (2 * terms).next_power_of_two(), weight);
            weight = mul_mod(weight, lane.ring.modulus, target.modulus);
            lane
        });
        Self {
            target,
            lanes: lanes.collect(),
        }
    }

    /// Multiplies two spectra, and returns the `wanted` coefficients.
    fn combine(&self, a: &[Vec<u64>], b: &[Vec<u64>], wanted: Range<usize>) -> Vec<u64> {
        let mut result = vec![0; wanted.len()];
        let mut earlier_digits: Vec<Vec<u64>> = Vec::new();
        for ((lane, a), b) in self.lanes.iter().zip(a).zip(b) {
            let ring = lane.ring;
            let mut values: Vec<u64> = a.iter().zip(b).map(|(&a, &b)| ring.mul(a, b)).collect();
            lane.inverse_transform(&mut values);
            let mut digits: Vec<u64> = values[wanted.clone()]
                .iter()
                .map(|&value| ring.mul(value, lane.scale))
                .collect();
            for (earlier, &inverse) in earlier_digits.iter().zip(&lane.earlier_inverses) {
                // The primes ascend, so an earlier digit is already reduced.
                for (digit, &earlier) in digits.iter_mut().zip(earlier) {
                    *digit = ring.mul(ring.sub(*digit, earlier), inverse);
                }
            }
            for (sum, &digit) in result.iter_mut().zip(&digits) {
                *sum = self.target.add(*sum, self.target.mul(digit, lane.weight));
            }
            earlier_digits.push(digits);
        }
        result
    }
}

impl Multiplier for Ntt {
    /// The factor's spectrum in each lane.
    type Prepared = Vec<Vec<u64>>;

    fn prepare(&self, factor: &[u64]) -> Self::Prepared {
        self.lanes
            .iter()
            .map(|lane| lane.transform(factor))
            .collect()
    }

    fn product(&self, a: &[u64], b: &Self::Prepared, wanted: Range<usize>) -> Vec<u64> {
        self.combine(&self.prepare(a), b, wanted)
    }

    fn square(&self, a: &[u64]) -> Vec<u64> {
        let spectra = self.prepare(a);
        self.combine(&spectra, &spectra, 0..2 * a.len() - 1)
    }
}

impl Lane {
    fn new(index: usize, len: usize, weight: u64) -> Self {
        let (prime, non_square) = TRANSFORM_PRIMES[index];
        let ring = Montgomery::new(prime);
        let invert = |value| ring.encode(inv_mod(value, prime).expect("the modulus is prime"));
        let roots_from = |generator: u64| {
            let mut roots = vec![ring.one];
            while 2 * roots.len() < len {
                let root = ring.pow(generator, (prime - 1) / (4 * roots.len() as u64));
                for index in 0..roots.len() {
                    roots.push(ring.mul(roots[index], root));
                }
            }
            roots
        };
        Self {
            ring,
            roots: roots_from(ring.encode(non_square)),
            inverse_roots: roots_from(invert(non_square)),
            scale: ring.encode(invert(len as u64)),
            earlier_inverses: TRANSFORM_PRIMES[..index]
                .iter()
                .map(|&(earlier, _)| invert(earlier))
                .collect(),
            weight,
        }
    }

    /// The values at the roots of unity, in bit-reversed order, of a polynomial that fills at most
    /// half the transform. Each round splits a remainder modulo x²ʰ − r² into those modulo xʰ ∓ r.
    fn transform(&self, polynomial: &[u64]) -> Vec<u64> {
        let ring = self.ring;
        let reduce = |&c: &u64| c.checked_sub(ring.modulus).unwrap_or(c);
        let mut values: Vec<u64> = polynomial.iter().map(reduce).collect();
        // With an upper half of zeros, the first round is a copy.
        values.resize(self.roots.len(), 0);
        values.extend_from_within(..);
        for half in (0..self.roots.len().ilog2()).rev().map(|level| 1 << level) {
            butterflies(&mut values, half, &self.roots, |a, b, root| {
                let twisted = ring.mul(b, root);
                (ring.add(a, twisted), ring.sub(a, twisted))
            });
        }
        values
    }

    /// Undoes [`Lane::transform`], but for a factor of the length.
    fn inverse_transform(&self, values: &mut [u64]) {
        let ring = self.ring;
        for half in (0..values.len().ilog2()).map(|level| 1 << level) {
            butterflies(values, half, &self.inverse_roots, |a, b, root| {
                (ring.add(a, b), ring.mul(ring.sub(a, b), root))
            });
        }
    }
}

/// One round: each block of `2·half` values has its own root, and pairs up its two halves.
#[inline(always)]
fn butterflies(
    values: &mut [u64],
    half: usize,
    roots: &[u64],
    butterfly: impl Fn(u64, u64, u64) -> (u64, u64),
) {
    for (block, &root) in values.chunks_exact_mut(2 * half).zip(roots) {
        let (low, high) = block.split_at_mut(half);
        for (a, b) in low.iter_mut().zip(high) {
            (*a, *b) = butterfly(*a, *b, root);
        }
    }
}
