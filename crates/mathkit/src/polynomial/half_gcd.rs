//! Many of Euclid's steps at once, in O(d log² d).
//!
//! The first quotients, up to a total degree of k, depend only on the top 2k + 1 coefficients. So
//! the matrix that takes those steps comes from two problems of half the size.

use std::mem;

use super::division::divide;
use super::product::Multiplier;
use super::ring::Ring;
use super::sum::Sum;
use super::trim;

/// Up to this total degree, steps are quicker one at a time.
const STEPWISE_UP_TO: usize = 63;

/// Two trimmed polynomials: consecutive remainders, or a row or column of a matrix.
type Pair = [Vec<u64>; 2];

/// Two rows, which take a pair of remainders to a later pair.
type Matrix = [Pair; 2];

/// A later pair of remainders, at least about a quarter shorter unless a long quotient comes first.
/// The second must be shorter than the first.
pub(super) fn shorten<S: Sum>(ring: &Ring<S>, pair: Pair) -> Pair {
    let len = pair[0].len();
    // One less than a power of 2 fills every transform.
    let matrix = steps(ring, &pair, (1 << ((len - 1) / 2).ilog2()) - 1);
    let [shorter] = apply(ring, &matrix, [pair], len);
    shorter
}

/// The matrix of the first steps on `pair` whose quotients have a total degree of at most `budget`,
/// which is at most half the pair's degree.
fn steps<S: Sum>(ring: &Ring<S>, pair: &Pair, budget: usize) -> Matrix {
    let (len, least_divisor_len) = (2 * budget + 1, budget + 1);
    let ignored = pair[0].len() - len;
    let mut pair = [0, 1].map(|side| pair[side].get(ignored..).unwrap_or(&[]).to_vec());

    let one = vec![ring.field.encode(1)];
    let mut matrix = [[one.clone(), Vec::new()], [Vec::new(), one]];
    if budget <= STEPWISE_UP_TO || pair[1].len() < least_divisor_len {
        while pair[1].len() >= least_divisor_len {
            step(ring, &mut pair, &mut matrix);
        }
        return matrix;
    }
    matrix = steps(ring, &pair, (1 << budget.ilog2()) - 1);
    [pair] = apply(ring, &matrix, [pair], len);
    if pair[1].len() < least_divisor_len {
        return matrix;
    }
    step(ring, &mut pair, &mut matrix);
    let later = steps(ring, &pair, pair[0].len() - least_divisor_len);
    // The last entry of a matrix has the highest degree.
    let terms = later[1][1].len() + matrix[1][1].len() - 1;
    transposed(apply(ring, &later, transposed(matrix), terms))
}

fn step<S: Sum>(ring: &Ring<S>, pair: &mut Pair, matrix: &mut Matrix) {
    let (quotient, remainder) = divide(ring, mem::take(&mut pair[0]), &pair[1]);
    pair[0] = mem::replace(&mut pair[1], remainder);
    let [upper, lower] = matrix;
    for (upper, lower) in upper.iter_mut().zip(lower) {
        ring.subtract_product(upper, &quotient, lower);
    }
    matrix.swap(0, 1);
}

fn transposed([[a, b], [c, d]]: Matrix) -> Matrix {
    [[a, c], [b, d]]
}

/// The matrix times each column, where no entry or result has more than `terms` coefficients. A
/// single product may have more, but what wraps round cancels.
fn apply<S: Sum, const N: usize>(
    ring: &Ring<S>,
    matrix: &Matrix,
    columns: [Pair; N],
    terms: usize,
) -> [Pair; N] {
    let cyclic = ring.cyclic(terms);
    let rows = [0, 1].map(|row| [0, 1].map(|side| cyclic.prepare(&matrix[row][side])));
    columns.map(|column| {
        let spectra = column.map(|entry| cyclic.prepare(&entry));
        [0, 1].map(|row| {
            let [mut entry, other] =
                [0, 1].map(|i| cyclic.multiply(spectra[i].clone(), &rows[row][i], 0..terms));
            for (sum, term) in entry.iter_mut().zip(other) {
                *sum = ring.field.add(*sum, term);
            }
            trim(&mut entry);
            entry
        })
    })
}

#[cfg(test)]
mod tests {
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::polynomial::sum::Wide;

    /// Runs Euclid's algorithm backwards, on quotients of uneven degrees.
    #[test]
    fn lands_on_the_right_remainders() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for prime in [3, 12_289, 1_000_000_007, u64::MAX - 58] {
            for longest in [1, 3, 70, 400] {
                let ring = Ring::<Wide>::new(prime, 2000);
                let mut remainders = vec![vec![], vec![1]];
                while let [.., shorter, longer] = &remainders[..] {
                    if longer.len() > 1100 {
                        break;
                    }
                    let degree = 1 + random.next_u64() % longest;
                    let terms = (0..degree).map(|_| random.next_u64() % prime);
                    let quotient: Vec<u64> = terms.chain([1]).collect();
                    let mut next = shorter.clone();
                    ring.subtract_product(&mut next, &quotient, longer);
                    remainders.push(next);
                }
                remainders.reverse();
                let taken = |r: &&Vec<u64>| r.len() + 511 >= remainders[0].len();
                let last = remainders.iter().take_while(taken).count() - 1;
                let shortened = shorten(&ring, [remainders[0].clone(), remainders[1].clone()]);
                assert_eq!(shortened, remainders[last..last + 2], "{prime} {longest}");
            }
        }
    }
}
