//! The dialogue: a contestant's bytes go through one strict parser to a judge, whoever carries them.

mod contestant;
mod exchange;
pub(crate) mod in_memory;
mod parser;
pub(crate) mod serve;
mod syntax;
mod values;

pub use contestant::{Contestant, Judge};
pub(crate) use parser::Parser;
pub use values::{Integer, Word};
