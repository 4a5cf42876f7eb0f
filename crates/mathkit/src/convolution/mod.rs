//! Polynomial products modulo any number in O(d log d), by number-theoretic transforms.
//!
//! A product is taken over the integers, modulo as many transform primes as its coefficients need,
//! and those are then put together by Garner's method. A prime with the roots of unity for it, such
//! as 998244353, is its own transform prime.

mod transform;
mod whole;

pub(crate) use whole::whole_product;

use std::ops::Range;

use self::transform::{below, factor, times, Transform};
use crate::arithmetic::{inv_mod, mul_mod};
use crate::cpu::accelerated;

/// Each of these times 2²³, plus 1, is a prime between 2²⁹ and 2³⁰. All six primes cover a sum of
/// 2⁴⁹ products of words.
const PRIME_SEEDS: [u64; 6] = [119, 107, 105, 90, 77, 71];

/// A polynomial's values modulo each transform prime.
pub(crate) type Spectra = Vec<Vec<u32>>;

/// Multiplies polynomials modulo a number and modulo xⁿ − 1, for powers of 2.
pub(crate) struct Convolver {
    transforms: Vec<Transform>,
    /// What a unit of each digit is worth, times the scale.
    weights: Vec<u64>,
}

impl Convolver {
    /// For products of up to `len` coefficients, each a sum of at most `terms` products of
    /// residues. Results are multiplied by the residue `scale`.
    #[track_caller]
    pub fn new(modulus: u64, is_prime: bool, len: usize, terms: usize, mut scale: u64) -> Self {
        assert!(len <= 1 << 26, "a product has at most 2^26 terms");
        let rows = (len as u64).next_power_of_two().max(16) / 8;
        let is_own = is_prime && modulus < 1 << 30 && modulus % rows == 1;
        // The margin is far above any rounding error.
        let mut uncovered = 1.01 * (modulus as f64).powi(2) * terms as f64;
        let (mut transforms, mut weights) = (Vec::new(), Vec::new());
        for seed in PRIME_SEEDS {
            let prime = if is_own { modulus } else { seed << 23 | 1 };
            transforms.push(Transform::new(prime, rows));
            weights.push(scale);
            scale = mul_mod(scale, prime, modulus);
            uncovered /= prime as f64;
            if is_own || uncovered < 1.0 {
                break;
            }
        }
        Self {
            transforms,
            weights,
        }
    }

    /// The spectra of a factor of products that have `len` coefficients.
    pub fn spectra(
        &self,
        terms: impl ExactSizeIterator<Item = u64> + Clone,
        len: usize,
    ) -> Spectra {
        let len = len.next_power_of_two().max(16);
        let spectrum = |each: &Transform| each.forward(terms.clone(), len);
        self.transforms.iter().map(spectrum).collect()
    }

    /// The product, whose `wanted` coefficients are ready for [`Convolver::coefficient`]: each is
    /// a number whose digits have the transform primes as radixes.
    pub fn product(&self, mut a: Spectra, b: &Spectra, wanted: Range<usize>) -> Spectra {
        for (index, transform) in self.transforms.iter().enumerate() {
            let (earlier, later) = a.split_at_mut(index);
            let (values, p, q) = (&mut later[0], transform.prime, transform.prime as u32);
            transform.multiply(values, &b[index]);
            transform.inverse(values);
            // Undoes the 2³² that a product divides by, and the factor that the inverse leaves.
            let restore = factor((8 << 32) / values.len() as u64, p);
            let digits = &mut values[wanted.clone()];
            accelerated(
                #[inline(always)]
                move || {
                    for x in digits.iter_mut() {
                        *x = below(times(*x, restore, q), q);
                    }
                    for (lower, radix) in earlier.iter().zip(&self.transforms) {
                        let inverse = factor(inv_mod(radix.prime, p).unwrap(), p);
                        for (x, y) in digits.iter_mut().zip(&lower[wanted.start..]) {
                            *x = below(times(*x + 2 * q - y, inverse, q), q);
                        }
                    }
                },
            );
        }
        a
    }

    /// A number congruent to a coefficient. It is below 2³⁰ times the modulus for each digit.
    #[inline]
    pub fn coefficient(&self, product: &Spectra, index: usize) -> u128 {
        let terms = product.iter().zip(&self.weights);
        terms
            .map(|(digits, &weight)| digits[index] as u128 * weight as u128)
            .sum()
    }
}
