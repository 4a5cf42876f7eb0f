//! What surrounds the code to bundle: cargo's view of it, the site that it goes to, and its files.
//!
//! Nothing here parses Rust source.

pub mod cargo;
mod diagnostic;
pub mod origin;
pub mod rustc;
pub mod site;
mod task;
pub mod work_folder;

pub use diagnostic::{CrateSize, Diagnostic, Remedy};
pub use task::{on_progress, Progress, Task, Waiting};
