//! Tries one contestant on many cases: plays them, saves the failures, and tells each step as an
//! [`Event`].
//!
//! ```no_run
//! use std::sync::Arc;
//!
//! use runner::{Checker, Comparison, FileJudge, Limits, Program};
//! use trial::{Archive, Event, FileCase, Playable, Trial, TrialOptions};
//!
//! let judge = Arc::new(FileJudge::Ordinary(Checker::tokens(Comparison::default())));
//! let mut cases: Vec<Box<dyn Playable>> = Vec::new();
//! for files in runner::find_cases("samples".as_ref())? {
//!     cases.push(Box::new(FileCase::open(&judge, files)?));
//! }
//! let options = TrialOptions::new(Limits::of_statement(2, 256), Archive::new("failures"));
//! let mut sink = |event| {
//!     if let Event::Played(game) = event {
//!         println!("{}: {}", game.name, game.result.outcome.verdict);
//!     }
//!     Ok(())
//! };
//! let solution = Program::new("./a.out");
//! let mut trial = Trial::new(&solution, &options, &mut sink);
//! trial.play(&cases)?;
//! println!("{}", trial.finish()?);
//! # Ok::<(), runner::Unjudged>(())
//! ```

#![warn(missing_docs)]

mod archive;
mod event;
mod generator;
mod parallel;
mod playable;
mod shrink;
mod summary;
mod trial;

pub use archive::{Archive, Extent, Saved};
pub use event::{Event, Game, Origin, Sink};
pub use generator::Generator;
pub use parallel::in_order;
pub use playable::{FileCase, MemoryCase, Playable};
pub use summary::{Overall, Summary};
pub use trial::{Trial, TrialOptions};
