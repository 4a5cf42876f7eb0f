//! Loads a binary and its crates into one [`tree`] of items, and resolves paths in it.

pub mod attributes;
pub mod environment;
pub mod load;
pub mod paths;
pub mod resolve;
pub mod tree;
