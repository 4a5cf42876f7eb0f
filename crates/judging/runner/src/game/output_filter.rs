//! What the runner can tell about a contestant's output without knowing the protocol.

use std::collections::VecDeque;

use crate::limits::Limits;
use crate::verdict::Fault;

const MAX_LINE_BYTES: usize = 8 << 20;
/// How many different lines a loop may go through and still be seen to repeat.
const REMEMBERED_LINES: usize = 32;

/// The first bytes by which a protocol tells a question's line from an answer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Markers {
    /// Starts a question. If no line does, every line but an answer counts as one.
    pub question: u8,
    /// Starts an answer.
    pub answer: u8,
}

impl Markers {
    /// `?` and `!`, as most problems have.
    pub const USUAL: Self = Self {
        question: b'?',
        answer: b'!',
    };
}

/// Stands between a contestant and an interactor: counts lines, and stops output that no problem
/// could want.
pub(super) struct OutputFilter {
    pub fault: Option<Fault>,
    limits: Limits,
    /// Whether the output has to be UTF-8, in lines of bounded length.
    wants_text: bool,
    markers: Option<Markers>,
    /// The start of a character whose end has not come yet.
    unfinished: Vec<u8>,
    passed_bytes: usize,
    line_bytes: usize,
    line_has_text: bool,
    is_last_line_an_answer: bool,
    white_space_at_end: usize,
    marked_questions: usize,
    unmarked_lines: usize,
    line_hash: u64,
    recent_hashes: VecDeque<u64>,
    repeated_lines: usize,
}

impl OutputFilter {
    pub fn new(limits: Limits, wants_text: bool, markers: Option<Markers>) -> Self {
        Self {
            fault: None,
            limits,
            wants_text,
            markers,
            unfinished: Vec::new(),
            passed_bytes: 0,
            line_bytes: 0,
            line_has_text: false,
            is_last_line_an_answer: false,
            white_space_at_end: 0,
            marked_questions: 0,
            unmarked_lines: 0,
            line_hash: 0,
            recent_hashes: VecDeque::new(),
            repeated_lines: 0,
        }
    }

    /// The part of the output that comes before the first fault.
    pub fn pass(&mut self, output: &[u8]) -> Vec<u8> {
        let mut bytes = std::mem::take(&mut self.unfinished);
        bytes.extend(output);
        if let Some(error) = str::from_utf8(&bytes).err().filter(|_| self.wants_text) {
            self.unfinished = bytes.split_off(error.valid_up_to());
            self.fault = error.error_len().map(|_| not_utf8());
        }
        bytes.iter().for_each(|&byte| self.count(byte));
        if self.wants_text && self.line_bytes > MAX_LINE_BYTES {
            self.fault = Some(Fault::malformed("an endless line: it goes past 8 MiB"));
        } else if self.passed_bytes as u64 > self.limits.output_bytes() {
            self.fault = Some(Fault::endless_output(self.limits.output_mib));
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

    /// Whether the last line is unfinished or marked as an answer.
    pub fn may_end_in_answer(&self) -> bool {
        self.line_has_text || self.is_last_line_an_answer
    }

    pub fn questions(&self) -> usize {
        match self.marked_questions {
            0 => self.unmarked_lines,
            marked => marked,
        }
    }

    /// How many lines have come since the last one that was new.
    pub fn repeated_lines(&self) -> usize {
        self.repeated_lines
    }

    fn end_line(&mut self) {
        (self.line_bytes, self.line_has_text) = (0, false);
        let hash = std::mem::take(&mut self.line_hash);
        if self.recent_hashes.contains(&hash) {
            self.repeated_lines += 1;
        } else {
            self.repeated_lines = 0;
            self.recent_hashes.truncate(REMEMBERED_LINES - 1);
            self.recent_hashes.push_front(hash);
        }
    }

    fn count(&mut self, byte: u8) {
        self.line_hash = self.line_hash.wrapping_mul(257).wrapping_add(byte.into());
        self.passed_bytes += 1;
        self.line_bytes += 1;
        if byte.is_ascii_whitespace() {
            self.white_space_at_end += 1;
            if byte == b'\n' {
                self.end_line();
            }
            return;
        }
        self.white_space_at_end = 0;
        if !std::mem::replace(&mut self.line_has_text, true) {
            self.is_last_line_an_answer = self.markers.is_some_and(|it| it.answer == byte);
            if self.markers.is_some_and(|it| it.question == byte) {
                self.marked_questions += 1;
            } else if !self.is_last_line_an_answer {
                self.unmarked_lines += 1;
            }
        }
    }
}

fn not_utf8() -> Fault {
    Fault::malformed("the output is not UTF-8")
}
