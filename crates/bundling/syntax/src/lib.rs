//! Rust's syntax as the bundler needs it: the shapes of tokens, `macro_rules!`, and printing.
//!
//! Nothing here knows cargo, files or the other stages.

pub mod format_string;
pub mod limits;
pub mod macro_rules;
pub mod print;
pub mod tokens;
pub mod visible_impl;
