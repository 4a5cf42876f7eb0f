//! Polynomials over a prime field, as far as finding their roots needs them.
//!
//! A polynomial is its encoded coefficients from the constant term up. A *trimmed* one has no
//! leading zero, so the zero polynomial is empty. Work on polynomials of up to n coefficients
//! never sums more than 2n products.

pub(crate) mod euclid;
pub(crate) mod field;
mod low_degree;
mod ntt;
pub(crate) mod power;
mod product;
pub(crate) mod sum;
mod transform;

/// Drops leading zeros.
#[inline]
pub(crate) fn trim(polynomial: &mut Vec<u64>) {
    while polynomial.last() == Some(&0) {
        polynomial.pop();
    }
}
