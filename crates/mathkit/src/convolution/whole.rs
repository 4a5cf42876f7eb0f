//! The whole product of two polynomials, term by term or by transforms.

use super::Convolver;
use crate::arithmetic::{add_mod, Reducer};
use crate::primes::is_prime;

/// Up to this many coefficients in the shorter factor, transforms gain nothing.
const SHORT: usize = 8;

/// The product modulo `modulus`, where `residue` reads a coefficient and `finish` makes one.
#[track_caller]
pub(crate) fn whole_product<T: Copy>(
    a: &[T],
    b: &[T],
    modulus: u64,
    residue: impl Fn(T) -> u64 + Copy,
    finish: impl Fn(u64) -> T,
) -> Vec<T> {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    if short.is_empty() {
        return Vec::new();
    }
    let (len, ring) = (a.len() + b.len() - 1, Reducer::new(modulus));
    if short.len() <= SHORT || short.len() * long.len() <= 1024 {
        let mut sums = vec![0; len];
        for (shift, &a) in short.iter().enumerate() {
            for (sum, &b) in sums[shift..].iter_mut().zip(long) {
                *sum = add_mod(*sum, ring.mul(residue(a), residue(b)), modulus);
            }
        }
        return sums.into_iter().map(finish).collect();
    }
    let convolver = Convolver::new(modulus, is_prime(modulus), len, short.len(), 1 % modulus);
    let spectra = |factor: &[T]| convolver.spectra(factor.iter().copied().map(residue), len);
    let product = convolver.product(spectra(a), &spectra(b), 0..len);
    if convolver.transforms[0].prime == modulus {
        return product[0][..len]
            .iter()
            .map(|&digit| finish(digit.into()))
            .collect();
    }
    // Below 2³², a modulus has at most four digits, so their sum fits a word.
    let coefficient = |index| finish(ring.reduce(convolver.coefficient(&product, index)));
    (0..len).map(coefficient).collect()
}

#[cfg(test)]
mod tests {
    use super::whole_product;
    use crate::cpu::on_each_path;

    /// The largest residues make the largest sums, which need every transform prime.
    #[test]
    fn matches_the_definition_on_each_path() {
        let by_width = (1..=64).flat_map(|bits| [u64::MAX >> (64 - bits), 1 << (bits - 1)]);
        for modulus in by_width.chain([17, 12_289, 998_244_353, 1_073_741_441]) {
            for (a_len, b_len) in [(33, 32), (70, 190), (9, 8200)] {
                let near_top = |i: u64| modulus - 1 - i * i % 5 % modulus;
                let spread = |i: u64| i.wrapping_mul(0x9e37_79b9_7f4a_7c15) % modulus;
                let a: Vec<u64> = (0..a_len).map(near_top).collect();
                let b: Vec<u64> = (0..b_len)
                    .map(|i| if i < 100 { near_top(i) } else { spread(i) })
                    .collect();
                let mut expected = vec![0; a.len() + b.len() - 1];
                for (shift, &a) in a.iter().enumerate() {
                    for (sum, &b) in expected[shift..].iter_mut().zip(&b) {
                        let exact = u128::from(a) * u128::from(b) + u128::from(*sum);
                        *sum = (exact % u128::from(modulus)) as u64;
                    }
                }
                on_each_path(|| {
                    let product = whole_product(&a, &b, modulus, |x| x, |x| x);
                    assert!(product == expected, "{a_len} by {b_len} modulo {modulus}");
                });
            }
        }
    }
}
