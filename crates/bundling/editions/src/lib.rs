//! Carries code from its crate's edition to the bundle's, with its meaning unchanged.
//!
//! What needs types comes from rustc's migration lints, the ones behind `cargo fix --edition`. They
//! see only the code that a crate itself compiles, so whatever syntax alone decides is rewritten
//! here, which reaches exported macros and code under any `cfg` as well.

mod drops;
mod lints;
mod migration;
mod old_forms;
mod old_paths;
mod reports;

pub use drops::{with_same_drops, Destructors, Doubt, Move};
pub use lints::{lints_into, BOXED_SLICES};
pub use migration::{Hazard, Migration};
pub use old_forms::{is_array_at, OldForms};
