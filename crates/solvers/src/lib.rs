#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod contrived_intelligence;
pub mod digit_products;
pub mod guess_the_modulo;

mod error;
mod run;

pub use error::Error;
pub use run::run;
