//! Arithmetic on words that needs no primes: gcds, roots, and products modulo any number.

mod ext_gcd;
mod gcd;
mod integer_root;
mod isqrt;
mod jacobi;
mod kronecker;
mod lucas;
mod montgomery;
mod mul_mod;
mod perfect_power;
mod quick_quotient;
mod reducer;
mod residue;

pub use ext_gcd::ext_gcd;
pub use gcd::{gcd, lcm};
pub use integer_root::integer_root;
pub use jacobi::jacobi;
pub use kronecker::kronecker;
pub use mul_mod::{inv_mod, mul_mod, pow_mod};
pub use perfect_power::perfect_power;

pub(crate) use isqrt::isqrt;
pub(crate) use montgomery::{word_inverse, Montgomery};
pub(crate) use quick_quotient::{for_each_quotient, quick_quotient, vector_floor};
pub(crate) use reducer::Reducer;
pub(crate) use residue::{add_mod, check_modulus, signed_mod, sub_mod};
