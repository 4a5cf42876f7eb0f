//! Shows a panic where the user wrote it, and looks for one behind a wrong answer.
//!
//! ```text
//! thread 'main' panicked at bundle/a.rs:214:9:
//! thread 'main' panicked at ../library/src/dsu.rs:31:
//! ```

use bundler::Bundle;
use runner::text::shown;
use runner::Report;

use crate::messages::near;

const PANICKED_AT: &str = "panicked at ";
/// Lines that std prints after a panic's message, and that do not help here.
const BACKTRACE_NOTE: &str = "note: run with `RUST_BACKTRACE";
const MESSAGE_LINES: usize = 4;

/// Turns places in a bundle into places in its sources.
pub struct Places<'a> {
    bundle: &'a Bundle,
    /// The file's name as rustc knew it, and the colon before a line's number.
    prefix: String,
}

impl<'a> Places<'a> {
    pub fn new(bundle: &'a Bundle, binary_name: &str) -> Self {
        let prefix = format!("bundle{}{binary_name}.rs:", std::path::MAIN_SEPARATOR);
        Self { bundle, prefix }
    }

    pub fn rewrite(&self, report: &mut Report) {
        report
            .stderr_tail
            .retain(|line| !line.starts_with(BACKTRACE_NOTE));
        for line in report
            .stderr_tail
            .iter_mut()
            .chain([&mut report.outcome.reason])
        {
            *line = self.rewritten(line);
        }
    }

    /// The column is dropped, since a bundle has its own indentation.
    fn rewritten(&self, text: &str) -> String {
        let mut parts = text.split(&self.prefix);
        let mut whole = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (line, rest) = leading_number(part);
            let rest = match rest.strip_prefix(':').map(leading_number) {
                Some((Some(_column), after)) => after,
                _ => rest,
            };
            whole += &match line.and_then(|line| self.bundle.source_of(line)) {
                Some(origin) => format!("{}:{}{rest}", shown(near(&origin.file)), origin.line),
                None => format!("{}{part}", self.prefix),
            };
        }
        whole
    }
}

fn leading_number(text: &str) -> (Option<usize>, &str) {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    (text[..text.len() - rest.len()].parse().ok(), rest)
}

/// The first panic in a report, as its place and then its message.
pub fn panic_in(report: &Report) -> Option<String> {
    let mut lines = report.stderr_tail.iter();
    let place = lines
        .find_map(|line| line.strip_prefix("thread ")?.split_once(PANICKED_AT))?
        .1;
    let message = lines
        .take_while(|line| !line.contains(PANICKED_AT))
        .take(MESSAGE_LINES);
    Some(message.fold(place.to_owned(), |all, line| all + " " + line.trim()))
}
