//! Polynomial products modulo any number in O(d log d), by number-theoretic transforms.
//!
//! A product is taken over the integers, modulo as many transform primes as its coefficients need,
//! and those are then put together by Garner's method. A prime with the roots of unity for it, such
//! as 998244353, is its own transform prime.

mod transform;
mod whole;

use std::ops::Range;

pub(crate) use whole::whole_product;

use self::transform::{below, Factor, Transform};
use crate::arithmetic::{pow_mod, Reducer};
use crate::cpu::{with_vectors, Row};
use crate::primes::is_prime;

/// Primes between 2²⁹ and 2³⁰ that are 1 modulo 2²³. All six cover a sum of 2⁴⁹ products of words.
const TRANSFORM_PRIMES: [u32; 6] = [
    998_244_353,
    897_581_057,
    880_803_841,
    754_974_721,
    645_922_817,
    595_591_169,
];

/// A polynomial's transform modulo each transform prime.
pub(crate) type Spectra = Vec<Vec<Row>>;

/// Multiplies polynomials modulo a number and modulo xⁿ − 1, for powers of 2.
pub(crate) struct Convolver {
    ring: Reducer,
    transforms: Vec<Transform>,
}

/// The rows of the shortest transform that holds `len` coefficients.
fn rows_for(len: usize) -> usize {
    (len.next_power_of_two() / 8).max(2)
}

impl Convolver {
    /// For products of up to `len` coefficients, each a sum of at most `terms` products.
    #[track_caller]
    pub fn new(modulus: u64, len: usize, terms: usize) -> Self {
        assert!(
            len <= 1 << 26,
            "a product of polynomials has at most 2^26 terms"
        );
        let (rows, mut transforms) = (rows_for(len), Vec::new());
        if modulus < 1 << 30 && modulus % rows as u64 == 1 && is_prime(modulus) {
            transforms.push(Transform::new(modulus as u32, rows));
        } else {
            // The margin is far above any rounding error.
            let mut uncovered = 1.001 * modulus as f64 * modulus as f64 * terms as f64;
            while uncovered >= 1.0 {
                let prime = TRANSFORM_PRIMES[transforms.len()];
                transforms.push(Transform::new(prime, rows));
                uncovered /= f64::from(prime);
            }
        }
        let ring = Reducer::new(modulus);
        Self { ring, transforms }
    }

    /// The spectra of a factor of products that have `len` coefficients. Each `residue` is reduced.
    pub fn spectra<T: Copy>(
        &self,
        factor: &[T],
        len: usize,
        residue: impl Fn(T) -> u64,
    ) -> Spectra {
        let halves = |shift: u32, capacity: usize| {
            let mut rows = Vec::with_capacity(capacity);
            rows.extend(factor.chunks(8).map(|chunk| {
                let mut row = Row::default();
                for (lane, &value) in row.0.iter_mut().zip(chunk) {
                    *lane = (residue(value) >> shift) as u32;
                }
                row
            }));
            rows
        };
        let rows = rows_for(len);
        let high = if self.ring.modulus >> 31 == 0 {
            Vec::new()
        } else {
            halves(32, 0)
        };
        let spectrum = |transform: &Transform| transform.spectrum(halves(0, rows), &high, rows);
        self.transforms.iter().map(spectrum).collect()
    }

    /// The spectra of the product.
    pub fn product(&self, mut a: Spectra, b: &Spectra) -> Spectra {
        for ((transform, a), b) in self.transforms.iter().zip(&mut a).zip(b) {
            transform.multiply(a, b);
        }
        a
    }

    /// The spectra of the sum of two products.
    pub fn sum(&self, mut a: Spectra, b: Spectra) -> Spectra {
        for ((transform, a), b) in self.transforms.iter().zip(&mut a).zip(b) {
            with_vectors(
                #[inline(always)]
                |v| {
                    for (a, b) in a.iter_mut().zip(b) {
                        *a = below(v, v.add(*a, b), 2 * transform.prime);
                    }
                },
            );
        }
        a
    }

    /// The `wanted` coefficients of a product, times the residue `scale`, each through `finish`.
    pub fn recover<T>(
        &self,
        mut product: Spectra,
        wanted: Range<usize>,
        scale: u64,
        finish: impl Fn(u64) -> T,
    ) -> Vec<T> {
        let weights = self.to_digits(&mut product, wanted.start / 8..(wanted.end + 7) / 8, scale);
        let digit = |rows: &[Row], index: usize| rows[index / 8].0[index % 8];
        if weights == [1] && self.ring.modulus == self.transforms[0].prime.into() {
            return wanted
                .map(|index| finish(digit(&product[0], index).into()))
                .collect();
        }
        let coefficient = |index| {
            let term = |(rows, &weight): (&Vec<Row>, &u64)| {
                u128::from(digit(rows, index)) * u128::from(weight)
            };
            finish(
                self.ring
                    .reduce(product.iter().zip(&weights).map(term).sum()),
            )
        };
        wanted.map(coefficient).collect()
    }

    /// Turns the `wanted` rows of a product's spectra into digits, whose radixes are the transform
    /// primes. Returns what a unit of each digit is worth, times `scale`.
    fn to_digits(&self, product: &mut Spectra, wanted: Range<usize>, scale: u64) -> Vec<u64> {
        let mut weights = vec![scale];
        for (index, transform) in self.transforms.iter().enumerate() {
            let (earlier, later) = product.split_at_mut(index);
            let (rows, prime, q) = (&mut later[0], transform.prime, u64::from(transform.prime));
            transform.inverse(rows, 0);
            // Undoes the 2³² that a product divides by, and the factor that the inverse leaves.
            let restore = Factor::new((1 << 32) / rows.len() as u64, prime);
            let invert =
                |other: &Transform| Factor::new(pow_mod(other.prime.into(), q - 2, q), prime);
            let inverses: Vec<Factor> = self.transforms[..index].iter().map(invert).collect();
            with_vectors(
                #[inline(always)]
                |v| {
                    for place in wanted.clone() {
                        let mut row = restore.times(v, rows[place], prime);
                        for (digits, inverse) in earlier.iter().zip(&inverses) {
                            row = v.sub(v.add(row, Row::splat(2 * prime)), digits[place]);
                            row = inverse.times(v, row, prime);
                        }
                        rows[place] = below(v, row, prime);
                    }
                },
            );
            weights.push(self.ring.reduce(u128::from(weights[index]) * u128::from(q)));
        }
        weights.pop();
        weights
    }
}
