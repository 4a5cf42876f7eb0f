//! Loads a binary and its crates into one [`tree`] of items, and resolves paths in it.
//!
//! The tree holds no environment: what reads cfgs, variables or files is handed out beside it.
//! Code that cannot be loaded is noted on its node, and refused only if that node is kept.

pub mod attributes;
pub mod environment;
pub mod load;
pub mod paths;
pub mod resolve;
pub mod tree;
