//! Carries code from its crate's edition to the bundle's, with its meaning unchanged.
//!
//! 1. A [`Migration`] applies rustc's own fixes, those of `cargo fix --edition`, to an older crate's
//!    files as they are read.
//! 2. [`OldForms`] rewrites what syntax alone decides, which reaches exported macros too.
//! 3. [`align`] has rustc compile the finished bundle twice, as the judge will and with each token
//!    in the edition that it was written in. It rewrites what runs differently, or reports it.
//!
//! Only the last step is trusted: nothing here guesses a type from a name.

mod alignment;
mod drops;
mod ir;
mod lints;
mod migration;
mod mixed;
mod old_forms;
mod old_paths;
mod probe;
mod reports;

pub use alignment::{align, Alignment, Cause, Difference};
pub use lints::lints_into;
pub use migration::{Migration, RAW_KEYWORDS};
pub use mixed::MixedText;
pub use old_forms::OldForms;
pub use probe::Rustc;
