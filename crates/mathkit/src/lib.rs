//! Number theory on `u64`.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "generic")]
pub mod generic;

mod count_primes;
mod crt;
mod discrete_log;
mod divisors;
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
