//! Shows a trial's and a package's events as text or JSON. No other library prints.
//!
//! Results go to standard output, and progress, warnings and errors to standard error. With JSON,
//! standard output has nothing else.

#![warn(missing_docs)]

mod console;
mod json;
mod package;
mod table;
mod trial;

pub use console::{warn, Console, Format, Line, Tone};
pub use package::{PackagePrinter, PackageWording};
pub use table::{Column, Table};
pub use trial::{TrialPrinter, Wording};
