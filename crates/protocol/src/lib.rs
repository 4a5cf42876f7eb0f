#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod channel;
mod error;
mod tokens;

pub use channel::{Channel, StdioChannel, MAX_BATCH_BYTES};
pub use error::Error;
pub use tokens::MAX_TOKEN_BYTES;
