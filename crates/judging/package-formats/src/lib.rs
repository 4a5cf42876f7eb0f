//! Reads a problem package, in Kattis's format or Polygon's, into one model. It runs nothing.
//!
//! `package` is the model, and knows no format's files. `read` makes one of a folder or an
//! archive: it refuses what could not be judged rightly, and whatever it leaves unused becomes a
//! [`Remark`].

mod package;
mod read;
mod remark;

pub use package::{
    grading, label, worth, Case, Format, Package, Recipe, Submission, TimeLimit, ValidatorTest,
};
pub use read::files::source;
pub use remark::{Remark, Severity, Topic};
