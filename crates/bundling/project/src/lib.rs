//! What surrounds the code to bundle: cargo's view of it, the site that it goes to, and its files.
//!
//! Nothing here reads Rust source.

pub mod cargo;
pub mod origin;
pub mod site;
pub mod work_folder;
