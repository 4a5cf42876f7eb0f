//! Congruences, orders, roots, logarithms and binomials, which go by the factors of the modulus,
//! and integers that carry their modulus in their type.

mod binomial;
mod crt;
mod discrete_log;
mod linear;
mod mod_int;
mod order;
mod root_mod;
mod sqrt_mod;
mod unit_roots;

pub use binomial::{binomial_mod, factorial_mod, BinomialTable};
pub use crt::{crt, Congruence, CrtError};
pub use discrete_log::{discrete_log, DiscreteLogTable};
pub use linear::solve_linear;
pub use mod_int::{
    convolve, ConstModulus, DynModInt, DynModulus, Factorials, ModInt, Modulus, ParseResidueError,
    Residue, Word,
};
pub use order::{carmichael, multiplicative_order, primitive_root};
pub use root_mod::root_mod;
pub use sqrt_mod::sqrt_mod;

pub(crate) use sqrt_mod::sqrt_as_if_prime;
