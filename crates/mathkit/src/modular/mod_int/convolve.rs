//! Products of polynomials whose coefficients are residues.

use super::modulus::shared;
use super::{Modulus, Residue, Word};
use crate::convolution::whole_product;

/// The product of two polynomials: entry k is the sum of `a[i]·b[k − i]`. It is empty if either is.
/// Any modulus will do.
///
/// Time: O(n log n) for a result of n entries. A prime below 2³⁰ such as 998244353, whose
/// predecessor has a power of 2 of at least n/8, is quickest. Another 30-bit modulus takes three
/// times as long, and a 64-bit one up to six.
///
/// # Panics
///
/// If the result has more than 2²⁶ entries, or if the entries have different moduli.
///
/// ```
/// type Mint = mathkit::ModInt<1_000_000_007>;
///
/// let product = mathkit::convolve(&[1, 2].map(Mint::new), &[3, 4, -5].map(Mint::new));
/// assert_eq!(product, [3, 10, 3, -10].map(Mint::new));
/// ```
#[track_caller]
pub fn convolve<M: Modulus, W: Word<M>>(
    a: &[Residue<M, W>],
    b: &[Residue<M, W>],
) -> Vec<Residue<M, W>> {
    let Some(mut modulus) = a.first().map(|entry| entry.modulus) else {
        return Vec::new();
    };
    for entry in a.iter().chain(b) {
        modulus = shared(modulus, entry.modulus);
    }
    let finish = |value| Residue::reduced(value, modulus);
    whole_product(a, b, modulus.value(), Residue::value, finish)
}
