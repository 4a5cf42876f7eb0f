//! Number theory on `u64`: exact at every width, fast, and in safe Rust.
//!
//! ```
//! assert_eq!(*mathkit::factorize(10_425_511), [(2441, 1), (4271, 1)]);
//! assert_eq!(mathkit::primes(1 << 40..).next(), Some(1_099_511_627_791));
//! assert_eq!(mathkit::count_roots(&[0, 0, 1], 1 << 60), 1 << 30); // x² ≡ 0
//! ```
//!
//! Every `u64` is a valid argument, apart from what a function lists under *Panics*: a modulus of
//! 0, factorising 0, or a size beyond a stated limit. A result that may not exist or may not fit is
//! an `Option` or a `Result`. Nothing is random, so a call always gives the same answer.
//!
//! The feature `generic`, on by default, adds the module of that name and the only dependency,
//! num-traits.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "generic")]
pub mod generic;

mod count_primes;
mod crt;
mod discrete_log;
mod divisors;
mod elliptic_curve;
mod ext_gcd;
mod factor;
mod floor_sum;
mod gcd;
mod isqrt;
mod jacobi;
mod modular;
mod montgomery;
mod order;
mod polynomial;
mod primality;
mod primes;
mod rho;
mod roots;
mod sieve;
mod sqrt_mod;
mod trial_division;

pub use count_primes::count_primes;
pub use crt::{crt, Congruence, CrtError};
pub use discrete_log::discrete_log;
pub use divisors::{divisors, mobius, totient};
pub use ext_gcd::ext_gcd;
pub use factor::{factorize, Factorization};
pub use floor_sum::floor_sum;
pub use gcd::{gcd, lcm};
pub use jacobi::jacobi;
pub use modular::{inv_mod, mul_mod, pow_mod};
pub use order::{multiplicative_order, primitive_root};
pub use primality::is_prime;
pub use primes::primes;
pub use roots::{count_roots, roots};
pub use sieve::Sieve;
pub use sqrt_mod::sqrt_mod;

#[cfg(all(doctest, feature = "generic"))]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
