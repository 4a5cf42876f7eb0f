//! mathkit's tests, in one binary to keep the build short. Each module checks one area against
//! definitions: exhaustively on a small grid, then on seeded values of every width.

mod arithmetic;
mod bad_arguments;
#[cfg(feature = "big")]
mod big;
mod binomials;
mod factors;
#[cfg(feature = "generic")]
mod generic;
mod inputs;
mod logarithms;
mod mod_int;
mod naive;
mod power_roots;
mod primes;
mod quotient_sums;
mod roots;
mod sums;
mod values;
