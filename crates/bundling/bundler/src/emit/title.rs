//! The bundle's first line, by which it is also recognised.

use cargo_metadata::Edition;
use syntax::print::line_comment;

const SIGNATURE: &str = ", bundled by xtask";

/// The program that a bundle's title names, if `text` starts with one.
pub fn program_in_title(text: &str) -> Option<&str> {
    let title = text.lines().next()?.strip_prefix("// ")?;
    Some(title.split_once(SIGNATURE)?.0)
}

pub fn title(program: &str, edition: Edition) -> String {
    line_comment(&format!("{program}{SIGNATURE} for Rust edition {edition}."))
}
