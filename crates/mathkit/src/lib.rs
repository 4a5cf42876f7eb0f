//! Number theory on `u64`.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod crt;
mod divisors;
mod factor;
mod gcd;
mod isqrt;
mod jacobi;
mod modular;
mod montgomery;
mod polynomial;
mod primality;
mod primes;
mod roots;
mod sieve;
mod trial_division;

pub use crt::{crt, Congruence, CrtError};
pub use divisors::{divisors, mobius, totient};
pub use factor::{factorize, Factorization};
pub use gcd::{gcd, lcm};
pub use jacobi::jacobi;
pub use modular::{inv_mod, mul_mod, pow_mod};
pub use primality::is_prime;
pub use primes::primes;
pub use roots::{count_roots, roots};
pub use sieve::Sieve;
