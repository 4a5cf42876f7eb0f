//! Polynomials over a prime field, as far as finding their roots needs them.
//!
//! A polynomial is its encoded coefficients from the constant term up. A *trimmed* one has no
//! leading zero, so the zero polynomial is empty. Work on polynomials of up to n coefficients
//! never sums more than 2n products.

mod division;
mod euclid;
mod field;
mod half_gcd;
mod low_degree;
mod ntt;
mod power;
mod power_steps;
mod product;
mod ring;
mod roots;
mod sum;

pub use roots::{count_roots, roots};

#[cfg(feature = "big")]
pub(crate) use roots::prime::count_and_list_singular;

/// Drops leading zeros.
#[inline]
pub(crate) fn trim(polynomial: &mut Vec<u64>) {
    while polynomial.last() == Some(&0) {
        polynomial.pop();
    }
}
