//! The one reader of cases: which files are cases, which answer goes with each, and what they hold.

mod finder;
mod listing;
mod names;
mod secrets;
#[cfg(test)]
mod tests;
mod text;

use std::path::{Path, PathBuf};

use crate::unjudged::Unjudged;

pub use finder::CaseFinder;
pub use secrets::case_secrets;
pub use text::CaseText;
pub(crate) use text::Snapshot;

/// The files of one case. The default has none, for an interactor that makes up its own case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaseFiles {
    /// What the contestant or the interactor reads.
    pub input: PathBuf,
    /// The expected output, or whatever else the judge needs to know.
    pub answer: Option<PathBuf>,
}

/// The cases that `path` names, as [`CaseFinder::find`] gives them.
pub fn find_cases(path: &Path) -> Result<Vec<CaseFiles>, Unjudged> {
    CaseFinder::default().find(path)
}
