//! Reads from the debugging information where in the bundle an instruction comes from.

use super::{Build, CRATE_NAME};

/// A place in the bundle. Both count from 1; the column is in characters, and 0 if unknown.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl<'t> Build<'t> {
    /// `None` for code from another crate's macro.
    pub(super) fn position_of(&self, instruction: &str) -> Option<Position> {
        let location = self.node(instruction, "!dbg ")?;
        let file = self.node(self.node(location, "scope: ")?, "file: ")?;
        if !file.contains(&format!("{CRATE_NAME}.rs\"")) {
            return None;
        }
        Some(Position {
            line: field(location, "line: ")?.parse().ok()?,
            column: field(location, "column: ").map_or(Ok(0), str::parse).ok()?,
        })
    }

    pub(super) fn line_of_function(&self, header: &str) -> Option<usize> {
        field(self.node(header, "!dbg ")?, " line: ")?.parse().ok()
    }

    /// The metadata that `text` refers to after `key`.
    fn node(&self, text: &str, key: &str) -> Option<&'t str> {
        let by_id = || self.metadata.iter().filter_map(|it| it.split_once(" = "));
        let nodes = self.metadata_by_id.get_or_init(|| by_id().collect());
        nodes.get(field(text, key)?).copied()
    }
}

fn field<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    text.split_once(key)?.1.split([',', ' ', ')']).next()
}
