//! What the runner can tell about a contestant's output without knowing the protocol.

use crate::verdict::Fault;

const MAX_LINE_BYTES: usize = 8 << 20;
pub(super) const MAX_OUTPUT_BYTES: usize = 64 << 20;

/// Stands between a contestant and an interactor, and stops output that no problem could want.
#[derive(Default)]
pub(super) struct Screen {
    pub fault: Option<Fault>,
    /// The start of a character whose end has not come yet.
    unfinished: Vec<u8>,
    passed_bytes: usize,
    line_bytes: usize,
    line_has_text: bool,
    /// The first byte of the last line that is not blank.
    last_marker: u8,
    white_space_at_end: usize,
    marked_questions: usize,
    unmarked_lines: usize,
}

impl Screen {
    /// The part of the output that comes before the first fault.
    pub fn pass(&mut self, output: &[u8]) -> Vec<u8> {
        if self.fault.is_some() {
            return Vec::new();
        }
        let mut bytes = std::mem::take(&mut self.unfinished);
        bytes.extend(output);
        if let Err(error) = std::str::from_utf8(&bytes) {
            self.unfinished = bytes.split_off(error.valid_up_to());
            self.fault = error.error_len().map(|_| not_utf8());
        }
        bytes.iter().for_each(|&byte| self.count(byte));
        if self.line_bytes > MAX_LINE_BYTES {
            self.fault = Some(Fault::malformed("an endless line: it goes past 8 MiB"));
        } else if self.passed_bytes > MAX_OUTPUT_BYTES {
            self.fault = Some(Fault::malformed("endless output: it goes past 64 MiB"));
        }
        bytes
    }

    /// The contestant ended its output on purpose.
    pub fn hear_end(&mut self) {
        if !self.unfinished.is_empty() {
            self.fault.get_or_insert_with(not_utf8);
        }
    }

    pub fn passed_bytes(&self) -> usize {
        self.passed_bytes
    }

    /// Whether the last `count` bytes that passed hold more than white space.
    pub fn has_text_in_last(&self, count: usize) -> bool {
        count > self.white_space_at_end
    }

    /// Whether the last line is unfinished or starts with `!`.
    pub fn may_end_in_answer(&self) -> bool {
        self.line_has_text || self.last_marker == b'!'
    }

    /// The lines that start with `?`, or in a protocol that has none, those without a `!`.
    pub fn questions(&self) -> usize {
        match self.marked_questions {
            0 => self.unmarked_lines,
            marked => marked,
        }
    }

    fn count(&mut self, byte: u8) {
        self.passed_bytes += 1;
        self.line_bytes += 1;
        if byte.is_ascii_whitespace() {
            self.white_space_at_end += 1;
            if byte == b'\n' {
                (self.line_bytes, self.line_has_text) = (0, false);
            }
            return;
        }
        self.white_space_at_end = 0;
        if !std::mem::replace(&mut self.line_has_text, true) {
            self.last_marker = byte;
            match byte {
                b'?' => self.marked_questions += 1,
                b'!' => {}
                _ => self.unmarked_lines += 1,
            }
        }
    }
}

fn not_utf8() -> Fault {
    Fault::malformed("the output is not UTF-8")
}
