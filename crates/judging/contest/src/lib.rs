//! A contestant's cargo package: where each binary's samples are, and how problems get there from
//! the browser.
//!
//! | To | Use |
//! |---|---|
//! | Find a binary's cases and settings: ours, cargo-compete's or oj's | [`Solution`] |
//! | Take problems from Competitive Companion | [`Listener`] |
//! | Write one's solution file, samples and `problem.toml` | [`Package`] |
//!
//! ```no_run
//! let package = contest::Package::for_folder(".".as_ref())?;
//! for problem in contest::Listener::bind(contest::PORTS[0])?.flatten() {
//!     println!("{}", package.add(&problem, "2024")?.name);
//! }
//! # anyhow::Ok(())
//! ```

#![warn(missing_docs)]

mod browser;
mod compete;
mod package;
mod problem_file;
mod site;
mod solution;

pub use browser::{Batch, Listener, Problem, Refusal, Sample, MAX_BODY_MIB, PORTS};
pub use compete::{bash_checker, Matching, Suite, SuiteCase, SuiteKind};
pub use package::{Added, Package};
pub use problem_file::ProblemFile;
pub use site::site_of;
pub use solution::{Cases, Solution};

/// The folder, beside a package's manifest, that holds a folder for each problem.
const CASES_FOLDER: &str = "testcases";
