//! Checks a problem package, in Kattis's format or Polygon's, and judges by that format's rules.
//! It prints nothing: a [`Jury`] tells each step as an [`Event`].
//!
//! ```no_run
//! use packages::{Event, Jury, Options, Package};
//! use toolchains::Compiler;
//! use trial::{Archive, Overall};
//!
//! let package = Package::read("problems/guess".as_ref())?;
//! let options = Options::new(Archive::new("failures"));
//! let jury = Jury::new(package, Compiler::in_user_cache(), options)?;
//! let overall = jury.judge_submissions(&mut |event| {
//!     if let Event::Settled(row) = event {
//!         println!("{}: {:?}", row.path, row.status);
//!     }
//!     Ok(())
//! })?;
//! assert_eq!(overall, Overall::Passed);
//! # anyhow::Ok(())
//! ```

#![warn(missing_docs)]

mod event;
mod jury;

pub use event::{Event, Game, LabelStatus, Plan, Row, Summary};
pub use jury::{Depth, Jury, Lack, Options};
pub use package_formats::{Package, Remark, Severity};
