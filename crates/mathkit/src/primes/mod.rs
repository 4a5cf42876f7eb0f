//! Testing, listing, counting and adding up primes.

mod count;
mod descent;
mod neighbours;
mod nth;
mod primality;
mod range;
mod short;
mod sieving;
mod trial_division;
mod two_bases;

pub use count::{count_primes, sum_primes};
pub use neighbours::{next_prime, prev_prime};
pub use nth::nth_prime;
pub use primality::is_prime;
pub use range::primes;

pub(crate) use primality::is_rough_prime;
pub(crate) use trial_division::{least_cofactor, SMALL_PRIMES, TRIAL_BOUND};
