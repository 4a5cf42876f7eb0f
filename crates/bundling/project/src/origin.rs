//! Where a piece of the bundle was written, and the diagnostics that point there.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Diagnostic;

/// A line of an original source file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The file.
    pub file: Arc<Path>,
    /// The line, from 1.
    pub line: usize,
}

impl Origin {
    /// Another line of the same file.
    pub fn at_line(&self, line: usize) -> Self {
        let file = self.file.clone();
        Self { file, line }
    }

    /// A problem here.
    pub fn diagnostic(&self, problem: impl Display) -> Diagnostic {
        Diagnostic::new(problem).at(self.clone())
    }

    /// The error for a form that cannot be bundled: where it is, what it is, and what to change.
    pub fn refusal(&self, problem: impl Display, edit: impl Display) -> anyhow::Error {
        self.diagnostic(problem).with_edit(edit).into()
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
