//! Where a piece of the bundle was written, and the errors that point there.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::anyhow;

/// A line of an original source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub file: Rc<Path>,
    pub line: usize,
}

impl Origin {
    pub fn at_line(&self, line: usize) -> Self {
        let file = self.file.clone();
        Self { file, line }
    }

    /// The error for a form that cannot be bundled: where it is, what it is, and what to do.
    pub fn refusal(&self, problem: impl Display, remedy: impl Display) -> anyhow::Error {
        anyhow!("{self}: {problem}\n  help: {remedy}")
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

/// One spelling for all the paths of a file.
pub fn identity_of(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}
