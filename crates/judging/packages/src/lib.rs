//! Reads a problem package, in Kattis's format or Polygon's, and judges by that format's rules.
//!
//! | Module | Job |
//! |---|---|
//! | `kattis`, `polygon` | a format's files into a [`Package`], which is the same for both |
//! | `grading` | the results of cases into those of groups |
//! | `label` | what a submission must get, and which cases it takes to tell |
//! | `jury` | one game, played by the runner |
//! | `record` | all the games of one submission |
//! | `audit` | all the submissions, and the time limit that follows from them |
//! | `table` | what is printed of them |
//! | `guest` | a solution from outside the package |
//!
//! ```no_run
//! use packages::{Jury, Options, Package};
//! use toolchains::{Compiler};
//! use trial::{Archive, Overall};
//!
//! let package = Package::read("problems/guess".as_ref())?;
//! let options = Options::new(Archive::new("failures"));
//! let jury = Jury::new(package, Compiler::in_user_cache(), options)?;
//! assert_eq!(jury.judge_submissions()?, Overall::Passed);
//! # anyhow::Ok(())
//! ```

#![warn(missing_docs)]

mod audit;
mod files;
mod grading;
mod guest;
mod jury;
mod kattis;
mod label;
mod package;
mod polygon;
mod record;
mod table;

pub use jury::{Jury, Options};
pub use package::{Package, TimeLimit};
