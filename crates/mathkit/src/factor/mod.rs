//! Prime factors, of one number or of all up to a limit, and what follows from them.

mod divisors;
mod elliptic_curve;
mod factorize;
mod one_line;
mod ring;
mod sieve;
mod sieve_table;
mod split;
mod two_squares;

pub use divisors::{divisor_sum, divisors, mobius, totient};
pub use factorize::{factorize, Factorization};
pub use sieve::Sieve;
pub use two_squares::two_squares;

#[cfg(feature = "generic")]
pub(crate) use {elliptic_curve::Curve, ring::Ring};
