//! Plays a contestant's program against an opponent under [`Limits`], and rules on it. It knows no
//! problem and no protocol.
//!
//! | The opponent | Play it with |
//! |---|---|
//! | A judge in this process | [`play_embedded`] |
//! | A program that talks to the contestant | [`Interactor`] |
//! | An input file | [`Checker`], or [`capture`] for the bare output |
//!
//! ```no_run
//! use runner::{Checker, Comparison, Limits, Program};
//!
//! let (checker, solution) = (Checker::tokens(Comparison::default()), Program::new("./a.out"));
//! for case in runner::find_cases("samples".as_ref())? {
//!     let report = checker.play(&case, &solution, Limits::of_statement(2, 256))?;
//!     println!("{}: {}", report.outcome.verdict, report.outcome.reason);
//! }
//! # Ok::<(), runner::Unjudged>(())
//! ```

#![warn(missing_docs)]

mod blame;
mod cases;
mod compare;
mod external;
mod game;
mod limits;
mod remedy;
mod report;
mod running;
mod score;
pub mod text;
mod transcript;
mod unjudged;
mod verdict;

pub use blame::{blame, Ending, OutputState, Stop};
pub use cases::{case_secrets, find_cases, CaseFiles, CaseFinder, CaseText};
pub use compare::{BadTolerance, Comparison, Spacing, Tolerance};
pub use external::{Checker, FileJudge, Interactor, Style};
pub use game::{capture, capture_tool, play_embedded, Captured, EmbeddedJudge, Markers};
pub use limits::{Limits, JUDGE_MEMORY_MIB};
pub use process::{close_own_output, looks_denied, CannotConfine, Confinement, Program};
pub use remedy::Remedy;
pub use report::Report;
pub use score::{Score, ScoreKind};
pub use transcript::{Speaker, Transcript};
pub use unjudged::{JudgeFailure, JudgeRole, Unjudged};
pub use verdict::{Fault, Feedback, Outcome, Verdict};
