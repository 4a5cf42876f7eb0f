//! What the commands tell the user on standard error.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use report::Console;

/// Prints a line. Unlike `eprintln!`, it does not panic when the reader has gone.
pub fn tell(line: impl Display) {
    let _ = Console::default().tell(line);
}

pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    warnings.into_iter().for_each(report::warn);
}

/// `path` from the current folder, if it lies below that.
pub fn near(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).to_owned()
}
