//! The number-theoretic transform modulo one prime q below 2³⁰, on rows of eight coefficients.
//!
//! A round splits each remainder modulo x²ʰ − w² into those modulo xʰ − w and xʰ + w. The rounds
//! stop at one row, where a product is taken term by term. So no value changes lanes, and a root of
//! unity of order n serves 8n coefficients. Values are reduced lazily, and stay below 4q.

use std::array::from_fn;

use crate::arithmetic::{jacobi, pow_mod, word_inverse};
use crate::cpu::{with_vectors, Row, Sums, Vectors};

/// A block of this many rows fits the nearest cache, so all its rounds run in one go.
const CACHED_ROWS: usize = 512;

/// A constant w below q, prepared for Shoup's multiplication.
#[derive(Clone, Copy)]
pub(super) struct Factor {
    value: u32,
    /// ⌊w·2³² / q⌋.
    ratio: u32,
}

impl Factor {
    pub fn new(value: u64, prime: u32) -> Self {
        let value = value % u64::from(prime);
        Self {
            value: value as u32,
            ratio: ((value << 32) / u64::from(prime)) as u32,
        }
    }

    /// Numbers below 2q that are congruent to w·`row`.
    #[inline(always)]
    pub fn times(self, v: Vectors, row: Row, prime: u32) -> Row {
        let quotient = v.high(v.add_product(Sums::default(), row, Row::splat(self.ratio)));
        let product = v.mul(row, Row::splat(self.value));
        v.sub(product, v.mul(quotient, Row::splat(prime)))
    }
}

/// Takes numbers below twice the `bound` to below it.
#[inline(always)]
pub(super) fn below(v: Vectors, row: Row, bound: u32) -> Row {
    v.min(row, v.sub(row, Row::splat(bound)))
}

pub(super) struct Transform {
    pub prime: u32,
    /// The w of each block of a round: half the roots of unity, in bit-reversed order.
    roots: Vec<Factor>,
    inverse_roots: Vec<Factor>,
}

impl Transform {
    /// For transforms of up to `rows` rows: a power of 2, at least 2, that divides q − 1.
    pub fn new(prime: u32, rows: usize) -> Self {
        let q = u64::from(prime);
        let non_square = (2..q).find(|&n| jacobi(n, q) == -1);
        let root = pow_mod(non_square.expect("q is an odd prime"), q / rows as u64, q);
        let table = |root| {
            let mut table = vec![Factor::new(1, prime)];
            while 2 * table.len() < rows {
                let step = pow_mod(root, (rows / 4 / table.len()) as u64, q);
                for index in 0..table.len() {
                    table.push(Factor::new(u64::from(table[index].value) * step, prime));
                }
            }
            table
        };
        Self {
            prime,
            roots: table(root),
            inverse_roots: table(pow_mod(root, q - 2, q)),
        }
    }

    /// The transform, of `len` rows, of the coefficients `low` + 2³²·`high`. If `high` is empty,
    /// `low` must be below 4q.
    pub fn spectrum(&self, mut low: Vec<Row>, high: &[Row], len: usize) -> Vec<Row> {
        let prime = self.prime;
        let (one, radix) = (Factor::new(1, prime), Factor::new(1 << 32, prime));
        with_vectors(
            #[inline(always)]
            |v| {
                for (low, &high) in low.iter_mut().zip(high) {
                    *low = v.add(one.times(v, *low, prime), radix.times(v, high, prime));
                }
            },
        );
        let filled = low.len().next_power_of_two();
        low.resize(filled, Row::default());
        // With an upper half of zeros, a round is a copy.
        while low.len() < len {
            low.extend_from_within(..);
        }
        for (index, block) in low.chunks_exact_mut(filled).enumerate() {
            self.forward(block, index);
        }
        low
    }

    /// Takes the remainder for block `index` of some round to those of the last round.
    fn forward(&self, rows: &mut [Row], index: usize) {
        let (prime, len) = (self.prime, rows.len());
        let last_half = if len > CACHED_ROWS { len / 2 } else { 1 };
        with_vectors(
            #[inline(always)]
            |v| {
                let (mut half, mut first) = (len / 2, index);
                while half >= last_half {
                    round(
                        rows,
                        half,
                        &self.roots[first..],
                        #[inline(always)]
                        |a, b, root| {
                            let (a, b) = (below(v, a, 2 * prime), root.times(v, b, prime));
                            (v.add(a, b), v.sub(v.add(a, Row::splat(2 * prime)), b))
                        },
                    );
                    (half, first) = (half / 2, 2 * first);
                }
            },
        );
        if len > CACHED_ROWS {
            let (low, high) = rows.split_at_mut(len / 2);
            self.forward(low, 2 * index);
            self.forward(high, 2 * index + 1);
        }
    }

    /// Undoes [`Transform::forward`], but for a factor of the number of rows. Values are below 2q.
    pub fn inverse(&self, rows: &mut [Row], index: usize) {
        let (prime, len, mut half) = (self.prime, rows.len(), 1);
        if len > CACHED_ROWS {
            half = len / 2;
            let (low, high) = rows.split_at_mut(half);
            self.inverse(low, 2 * index);
            self.inverse(high, 2 * index + 1);
        }
        with_vectors(
            #[inline(always)]
            |v| {
                while half < len {
                    let roots = &self.inverse_roots[index * (len / 2 / half)..];
                    round(
                        rows,
                        half,
                        roots,
                        #[inline(always)]
                        |a, b, root| {
                            let gap = v.sub(v.add(a, Row::splat(2 * prime)), b);
                            (below(v, v.add(a, b), 2 * prime), root.times(v, gap, prime))
                        },
                    );
                    half *= 2;
                }
            },
        );
    }

    /// Makes `a` the product of two transforms, over 2³². Its values are then below 2q.
    pub fn multiply(&self, a: &mut [Row], b: &[Row]) {
        let prime = self.prime;
        let minus_inverse = Row::splat(word_inverse(prime.into()).wrapping_neg() as u32);
        with_vectors(
            #[inline(always)]
            |v| {
                for (index, (a, &b)) in a.iter_mut().zip(b).enumerate() {
                    // This row is modulo x⁸ ∓ w, so a term that passes x⁷ comes round times ±w.
                    let mut wrapped = below(v, self.roots[index / 2].times(v, b, prime), prime);
                    if index % 2 == 1 {
                        wrapped = v.sub(Row::splat(prime), wrapped);
                    }
                    let mut both = [0; 16];
                    both[..8].copy_from_slice(&wrapped.0);
                    both[8..].copy_from_slice(&below(v, below(v, b, 2 * prime), prime).0);
                    let mut sums = Sums::default();
                    let terms = below(v, below(v, *a, 2 * prime), prime).0;
                    for shift in 0..8 {
                        let shifted = Row(from_fn(|lane| both[8 + lane - shift]));
                        sums = v.add_product(sums, Row::splat(terms[shift]), shifted);
                    }
                    // Montgomery's reduction takes sums of at most 8q² to below 3q.
                    let quotient = v.mul(v.low(sums), minus_inverse);
                    let reduced = v.high(v.add_product(sums, quotient, Row::splat(prime)));
                    *a = below(v, reduced, 2 * prime);
                }
            },
        );
    }
}

#[inline(always)]
fn round(
    rows: &mut [Row],
    half: usize,
    roots: &[Factor],
    butterfly: impl Fn(Row, Row, Factor) -> (Row, Row),
) {
    for (block, &root) in rows.chunks_exact_mut(2 * half).zip(roots) {
        let (low, high) = block.split_at_mut(half);
        for (a, b) in low.iter_mut().zip(high) {
            (*a, *b) = butterfly(*a, *b, root);
        }
    }
}
