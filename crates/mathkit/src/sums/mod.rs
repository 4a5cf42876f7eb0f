//! Sums and minima over a range, in far fewer steps than it has terms.

mod dirichlet;
mod floor_sum;
mod min_linear;
mod mobius_sums;
mod multiplicative;
mod odd_recurrence;
mod prime_powers;
mod prime_sums;
mod quotient_sums;
mod quotients;
mod totient_sums;

pub use floor_sum::{floor_sum, floor_sum_signed};
pub use min_linear::min_linear_mod;
pub use mobius_sums::{count_squarefree, mertens};
pub use multiplicative::sum_multiplicative;
pub use quotient_sums::QuotientSums;
pub use quotients::quotients;
pub use totient_sums::sum_totient;
