//! What the commands tell the user on standard error.

use std::fmt::Display;

use report::Console;

/// Prints a line. Unlike `eprintln!`, it does not panic when the reader has gone.
pub fn tell(line: impl Display) {
    let _ = Console::default().tell(line);
}

pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    warnings.into_iter().for_each(report::warn);
}
