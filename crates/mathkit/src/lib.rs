//! Number theory on `u64`: exact at every width, and fast.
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
//! The feature `generic`, on by default, adds the module of that name and depends on
//! num-traits. The feature `big`, off by default, does the same with num-bigint. Without features
//! there is no dependency. The feature `simd`, on by default, uses AVX2 and `popcnt` if the processor
//! that runs the program has them. One small module holds `unsafe` code for that, and without the
//! feature there is none.

#![cfg_attr(feature = "simd", deny(unsafe_code))]
#![cfg_attr(not(feature = "simd"), forbid(unsafe_code))]
#![warn(missing_docs)]

#[cfg(feature = "big")]
pub mod big;
#[cfg(feature = "generic")]
pub mod generic;

// A topic uses only those before it: cpu, arithmetic, primes, factor, sums, convolution, modular,
// polynomial. Each lists its own exports. The two optional modules use them all.
mod arithmetic;
mod convolution;
mod cpu;
mod factor;
mod modular;
mod polynomial;
mod primes;
mod sums;

pub use arithmetic::*;
pub use factor::*;
pub use modular::*;
pub use polynomial::*;
pub use primes::*;
pub use sums::*;

#[cfg(all(doctest, feature = "generic"))]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
