//! The two conventions for an interactor that is a program of its own: how it is called, and what
//! its exit means.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, MAIN_SEPARATOR_STR};
use std::process::ExitStatus;

use itertools::Itertools;

use super::{relay, sys, Limits, Program, Report, RunError};
use crate::text::printable;
use crate::verdict::{Fault, Verdict};

const MESSAGE_CHARS: usize = 500;
/// A crash in Python, Java, Node.js or Go exits with 1 or 2, which are verdicts in testlib's style.
/// Lines of standard error that start like these tell the two apart.
const STACK_TRACE_SIGNS: [&str; 6] = [
    "Traceback (most recent",
    "  File \"",
    "Exception in thread",
    "\tat ",
    "Node.js v",
    "goroutine ",
];

/// A convention for calling an interactor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// `input output [answer]`; exit 0 accepts, 1 is a wrong answer and 2 is malformed output.
    Testlib,
    /// `input answer feedback_dir/`; exit 42 accepts and 43 rejects.
    Kattis,
}

/// A program that judges an interactive problem over its standard input and output.
#[derive(Clone, Debug)]
pub struct Interactor {
    program: Program,
    style: Style,
}

impl Interactor {
    /// An interactor that follows `style`.
    pub fn new(program: Program, style: Style) -> Self {
        Self { program, style }
    }

    /// Plays `contestant` on the case in the file `input`, as [`Case::run`](crate::Case::run) does.
    ///
    /// A file beside `input` with the extension `.ans` is passed as the answer.
    pub fn run(
        &self,
        input: &Path,
        contestant: &Program,
        limits: Limits,
    ) -> Result<Report, RunError> {
        // Declared first, so that Ctrl-C waits for the folder's removal.
        let _deferral = sys::SignalDeferral::begin();
        let scratch = tempfile::tempdir()?;
        let interactor = self
            .program
            .clone()
            .args(self.arguments(input, scratch.path())?);
        log::debug!("playing {contestant} against {interactor:?}");
        let ruling = |status, stderr: Vec<String>| self.ruling(status, &stderr, scratch.path());
        relay::run(&interactor, &ruling, contestant, limits)
    }

    fn arguments(&self, input: &Path, scratch: &Path) -> io::Result<Vec<OsString>> {
        let answer = Some(input.with_extension("ans")).filter(|answer| answer.is_file());
        let mut arguments = vec![input.into()];
        match self.style {
            Style::Testlib => {
                arguments.push(scratch.join("output").into());
                arguments.extend(answer.map(OsString::from));
            }
            Style::Kattis => {
                let empty = scratch.join("empty.ans");
                fs::write(&empty, "")?;
                let mut feedback_dir = OsString::from(scratch);
                feedback_dir.push(MAIN_SEPARATOR_STR);
                arguments.extend([answer.unwrap_or(empty).into(), feedback_dir]);
            }
        }
        Ok(arguments)
    }

    fn ruling(&self, status: ExitStatus, stderr: &[String], scratch: &Path) -> relay::Ruling {
        let crashed = stderr
            .iter()
            .any(|line| STACK_TRACE_SIGNS.iter().any(|sign| line.starts_with(sign)));
        let verdict = match (self.style, status.code()) {
            (Style::Testlib, Some(0)) | (Style::Kattis, Some(42)) => return Ok(None),
            (Style::Testlib, Some(1)) if !crashed => Verdict::WrongAnswer,
            (Style::Kattis, Some(43)) => Verdict::WrongAnswer,
            // testlib's 4 is output after the answer, and its 8 is an early end.
            (Style::Testlib, Some(2 | 4 | 8)) if !crashed => Verdict::PresentationError,
            (style, code) => {
                let remark = match (style, code) {
                    (Style::Testlib, Some(42 | 43)) => ", as in Kattis's style, not testlib's",
                    (Style::Kattis, Some(_)) => ", but Kattis's style asks for 42 or 43",
                    _ => "",
                };
                let said = feedback(scratch, "judgeerror.txt").into_iter();
                let said = said
                    .chain(feedback(scratch, "judgemessage.txt"))
                    .chain(stderr.to_vec());
                let said = said.map(|line| format!("\n    {line}")).join("");
                let exit = sys::describe_exit(status);
                return Err(RunError::Interactor(format!("{exit}{remark}{said}")));
            }
        };
        let message = feedback(scratch, "judgemessage.txt").or_else(|| stderr.last().cloned());
        let reason = message.unwrap_or_else(|| "the interactor rejected the output".to_owned());
        Ok(Some(Fault::new(verdict, reason)))
    }
}

/// The start of one of Kattis's feedback files, as one line.
fn feedback(folder: &Path, name: &str) -> Option<String> {
    let mut bytes = Vec::new();
    let file = File::open(folder.join(name)).ok()?;
    file.take(4 * MESSAGE_CHARS as u64 + 4)
        .read_to_end(&mut bytes)
        .ok()?;
    let line = String::from_utf8_lossy(&bytes).split_whitespace().join(" ");
    (!line.is_empty()).then(|| printable(line.as_bytes(), MESSAGE_CHARS))
}
