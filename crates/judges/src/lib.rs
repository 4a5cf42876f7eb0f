//! Judges for interactive problems.
//!
//! A [`Problem`] supplies [`Case`]s. A case plays a closure in memory ([`Case::play`]), a program
//! ([`Case::run`]) or whoever is at the other end of two streams ([`Case::serve`]).
//! [`author`] has what a new problem needs.
//!
//! ```
//! use judges::Verdict;
//!
//! let case = judges::find("guess-the-modulo")?.parse_case("2 7\n5\n")?;
//! let outcome = case.play(|_input, output| writeln!(output, "! 8"));
//! assert_eq!(outcome.verdict, Verdict::WrongAnswer);
//! assert_eq!(outcome.reason, "answered 8, but M is 7");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

pub mod author;
mod dialogue;
mod problems;

pub use author::{Case, CaseError, Problem};
pub use problems::{find, UnknownProblem, PROBLEMS};
pub use runner::{Limits, Outcome, Program, Report, Unjudged, Verdict};
