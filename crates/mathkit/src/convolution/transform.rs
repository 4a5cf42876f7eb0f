//! The number-theoretic transform modulo one prime q below 2³⁰.
//!
//! A round splits each remainder modulo x²ʰ − w² into those modulo xʰ − w and xʰ + w. The rounds
//! stop at rows of eight coefficients, which are multiplied term by term. So every step works on
//! whole rows, which compile to vectors, and a root of unity of order n serves 8n coefficients.
//! Values are reduced lazily, and stay below 4q.

use std::array::from_fn;
use std::hint::black_box;

use crate::arithmetic::{jacobi, word_inverse, Montgomery};
use crate::cpu::accelerated;

/// This many values fit the nearest cache, so their rounds run in one go.
const CACHED: usize = 4096;

/// A constant w below q, and ⌊w·2³² / q⌋ for Shoup's multiplication.
pub(super) type Factor = (u32, u32);

pub(super) fn factor(w: u64, q: u64) -> Factor {
    ((w % q) as u32, (((w % q) << 32) / q) as u32)
}

/// A number below 2q that is congruent to w·x.
#[inline(always)]
pub(super) fn times(x: u32, (w, ratio): Factor, q: u32) -> u32 {
    let quotient = ((x as u64 * ratio as u64) >> 32) as u32;
    x.wrapping_mul(w).wrapping_sub(quotient.wrapping_mul(q))
}

/// Takes a number below twice the `bound` to below it.
#[inline(always)]
pub(super) fn below(x: u32, bound: u32) -> u32 {
    x.min(x.wrapping_sub(bound))
}

pub(super) struct Transform {
    pub prime: u64,
    /// The w of each block of a round: half the roots of unity, in bit-reversed order.
    roots: Vec<Factor>,
    inverse_roots: Vec<Factor>,
}

impl Transform {
    /// For up to this many `rows`: a power of 2, at least 2, that divides q − 1.
    pub fn new(q: u64, rows: u64) -> Self {
        let non_square = (2..q).find(|&n| jacobi(n, q) == -1).expect("q is odd");
        let ring = Montgomery::new(q);
        let power = |base, exponent| ring.decode(ring.pow(ring.encode(base), exponent));
        let table = |root| {
            let mut table = vec![factor(1, q)];
            for level in 1..rows.ilog2() {
                let step = power(root, q >> (level + 1));
                for index in 0..table.len() {
                    table.push(factor(table[index].0 as u64 * step, q));
                }
            }
            table
        };
        Self {
            prime: q,
            roots: table(non_square),
            inverse_roots: table(power(non_square, q - 2)),
        }
    }

    /// The transform of length `len` of the coefficients, which may be any words. It is reduced.
    pub fn forward(&self, words: impl ExactSizeIterator<Item = u64>, len: usize) -> Vec<u32> {
        let (q, mut values) = (self.prime as u32, vec![0; len]);
        let [low, high] = [1, 1 << 32].map(|w| factor(w, self.prime));
        let filled = words.len().next_power_of_two().max(8);
        let pairs = values.iter_mut().zip(words);
        accelerated(
            #[inline(always)]
            move || {
                for (value, x) in pairs {
                    *value = times(x as u32, low, q) + times((x >> 32) as u32, high, q);
                }
            },
        );
        // With an upper half of zeros, a round is a copy.
        for start in (filled..len).step_by(filled) {
            values.copy_within(..filled, start);
        }
        let butterfly = move |a, b, root| {
            let (a, b) = (below(a, 2 * q), times(b, root, q));
            (a + b, a + 2 * q - b)
        };
        for start in (0..len).step_by(CACHED) {
            for level in (4..=filled.ilog2()).rev() {
                round(&mut values, start, 1 << level, &self.roots, butterfly);
            }
        }
        accelerated(|| {
            values
                .iter_mut()
                .for_each(|x| *x = below(below(*x, 2 * q), q))
        });
        values
    }

    /// Undoes [`Transform::forward`] on values below 2q, but for a factor of the number of rows.
    pub fn inverse(&self, values: &mut [u32]) {
        let q = self.prime as u32;
        let butterfly = move |a, b, root| (below(a + b, 2 * q), times(a + 2 * q - b, root, q));
        // Going from the end, both halves of a block are done when its start is reached.
        for start in (0..values.len()).step_by(CACHED).rev() {
            for level in 4..=values.len().ilog2() {
                round(values, start, 1 << level, &self.inverse_roots, butterfly);
            }
        }
    }

    /// Makes `a` the product of two transforms, over 2³². Its values are then below 2q.
    pub fn multiply(&self, a: &mut [u32], b: &[u32]) {
        let (q, inverse) = (self.prime as u32, word_inverse(self.prime) as u32);
        // Montgomery's reduction, of a sum below 8q².
        let montgomery = move |sum: u64| {
            let multiple = (sum as u32).wrapping_mul(inverse) as u64 * q as u64;
            below((sum >> 32) as u32 + q - (multiple >> 32) as u32, 2 * q)
        };
        // Each row of b, after a copy that is times what x⁸ stands for: w, or −w in an odd row.
        // A shifted row is slow to load while it is still being stored, so rows go in batches.
        let mut batch = [[0; 16]; 16];
        for (index, (a, b)) in a.chunks_mut(128).zip(b.chunks(128)).enumerate() {
            accelerated(
                #[inline(always)]
                || {
                    for (row, b) in b.chunks_exact(8).enumerate() {
                        let (w, ratio) = self.roots[8 * index + row / 2];
                        let root = [(w, ratio), (q - w, !ratio)][row % 2];
                        let wrapped: [_; 8] = from_fn(|i| below(times(b[i], root, q), q));
                        batch[row][..8].copy_from_slice(&wrapped);
                        batch[row][8..].copy_from_slice(b);
                        black_box(());
                    }
                    for (a, b) in a.chunks_exact_mut(8).zip(&batch) {
                        let mut sums = [0; 8];
                        for shift in 0..8 {
                            for i in 0..8 {
                                sums[i] += a[shift] as u64 * b[8 + i - shift] as u64;
                            }
                        }
                        a.copy_from_slice(&sums.map(montgomery));
                        black_box(());
                    }
                },
            );
        }
    }
}

/// One round, on the blocks of this `size` that begin among the cached values from `start`.
fn round(
    values: &mut [u32],
    start: usize,
    size: usize,
    roots: &[Factor],
    butterfly: impl Fn(u32, u32, Factor) -> (u32, u32),
) {
    if start % size != 0 {
        return;
    }
    let blocks = values[start..]
        .chunks_exact_mut(size)
        .take((CACHED / size).max(1));
    accelerated(
        #[inline(always)]
        move || {
            for (block, &root) in blocks.zip(&roots[start / size..]) {
                let (low, high) = block.split_at_mut(size / 2);
                for (a, b) in low.chunks_exact_mut(8).zip(high.chunks_exact_mut(8)) {
                    let pairs: [_; 8] = from_fn(|i| butterfly(a[i], b[i], root));
                    a.copy_from_slice(&pairs.map(|pair| pair.0));
                    b.copy_from_slice(&pairs.map(|pair| pair.1));
                    // Keeps the compiler from vectorising across rows, which is far slower.
                    black_box(());
                }
            }
        },
    );
}
