//! Changes to a text that may nest, and that leave every line at its number.

use std::ops::Range;

/// Of several changes around the same range, a later layer lies outside an earlier one.
#[derive(Clone, Copy)]
pub enum Layer {
    Construct,
    Value,
    Operand,
    Scope,
}

#[derive(Default)]
pub struct Edits {
    /// What is replaced, the rank among the edits that start there, and the new text.
    edits: Vec<(Range<usize>, (u8, isize), String)>,
}

impl Edits {
    pub fn wrap(&mut self, range: &Range<usize>, layer: Layer, before: &str, after: &str) {
        let size = range.len() as isize * 4 + layer as isize;
        let (start, end) = (range.start, range.end);
        self.edits.push((start..start, (1, -size), before.into()));
        self.edits.push((end..end, (0, size), after.into()));
    }

    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.edits.push((range, (2, 0), text.into()));
    }

    pub fn applied_to(mut self, text: &str) -> String {
        self.edits
            .sort_by_key(|(range, rank, _)| (range.start, *rank));
        let (mut output, mut copied) = (String::new(), 0);
        for (range, _, new) in self.edits {
            // An edit inside replaced text has gone with it.
            if let Some(unchanged) = text.get(copied..range.start) {
                output.extend([unchanged, &new]);
                copied = range.end;
            }
        }
        output + &text[copied..]
    }
}
