//! Judges an ordinary output, by its tokens or with a program.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::convention::Style;
use super::judge_program::{JudgeFiles, JudgeProgram};
use crate::case_files::CaseFiles;
use crate::compare::Comparison;
use crate::game::{self, Captured};
use crate::limits::Limits;
use crate::report::Report;
use crate::running::MESSAGE_BYTES;
use crate::text::printable_lines;
use crate::unjudged::JudgeRole;
use crate::unjudged::Unjudged;
use crate::verdict::{Decision, Verdict};
use process::Program;

/// Says whether an output is right.
#[derive(Clone, Debug)]
pub struct Checker(Method);

#[derive(Clone, Debug)]
enum Method {
    Tokens(Comparison),
    Program(JudgeProgram),
}

impl Checker {
    /// Compares the output with the case's answer file.
    pub fn tokens(comparison: Comparison) -> Self {
        Self(Method::Tokens(comparison))
    }

    /// Asks a program. In Kattis's style it gets `input answer feedback_dir/`, and the output on
    /// standard input. Any other `style` means testlib's `input output answer`.
    pub fn program(program: Program, style: Style) -> Self {
        let style = if style == Style::Kattis {
            style
        } else {
            Style::Testlib
        };
        Self(Method::Program(JudgeProgram::new(program, style)))
    }

    /// Gives a checker's program these arguments after those of its style.
    #[must_use]
    pub fn with_flags(mut self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        if let Method::Program(judge) = &mut self.0 {
            judge.flags.extend(flags.into_iter().map(Into::into));
        }
        self
    }

    /// Lets a program in Kattis's style ask for at most this many passes, rather than 100.
    #[must_use]
    pub fn with_passes(mut self, passes: usize) -> Self {
        match &mut self.0 {
            Method::Program(judge) if judge.style == Style::Kattis => judge.passes = Some(passes),
            _ => {}
        }
        self
    }

    /// Runs `contestant` on the case's input and, if it exits with 0 within `limits`, checks its
    /// output.
    pub fn play(
        &self,
        case: &CaseFiles,
        contestant: &Program,
        limits: Limits,
    ) -> Result<Report, Unjudged> {
        Report::recorded(|transcript| match &self.0 {
            Method::Tokens(comparison) => {
                answer_file(case)?;
                let played = game::play_input_file(contestant, &case.input, limits, transcript)?;
                checked(played, |output| compare(comparison, case, output))
            }
            Method::Program(judge) => {
                let files = JudgeFiles::new()?;
                let play = |_, input: &Path, transcript: &mut _| {
                    checked(
                        game::play_input_file(contestant, input, limits, transcript)?,
                        |output| {
                            fs::write(files.output(), output)?;
                            ask(judge, input, case, &files, limits)
                        },
                    )
                };
                judge.play_passes(&case.input, &files, transcript, JudgeRole::Checker, play)
            }
        })
    }

    /// Checks the output file in `files`.
    pub(super) fn check(
        &self,
        input: &Path,
        case: &CaseFiles,
        files: &JudgeFiles,
        limits: Limits,
    ) -> Result<Decision, Unjudged> {
        match &self.0 {
            Method::Tokens(comparison) => compare(comparison, case, &fs::read(files.output())?),
            Method::Program(judge) => ask(judge, input, case, files, limits),
        }
    }
}

fn checked(
    played: Captured,
    check: impl FnOnce(&[u8]) -> Result<Decision, Unjudged>,
) -> Result<Report, Unjudged> {
    let mut report = played.report;
    if report.outcome.is_accepted() {
        report.take_in(check(&played.output)?);
    }
    Ok(report)
}

fn answer_file(case: &CaseFiles) -> Result<&Path, Unjudged> {
    let cause = "there is no .ans, .a or .out file beside it to compare with";
    case.answer
        .as_deref()
        .ok_or_else(|| Unjudged::case(&case.input, cause))
}

fn compare(comparison: &Comparison, case: &CaseFiles, output: &[u8]) -> Result<Decision, Unjudged> {
    let path = answer_file(case)?;
    let expected = fs::read(path).map_err(|cause| Unjudged::unreadable(path, cause))?;
    let difference = comparison.first_difference(&expected, output);
    Ok(Decision {
        verdict: difference
            .as_ref()
            .map_or(Verdict::Accepted, |_| Verdict::WrongAnswer),
        score: None,
        reason: difference.unwrap_or_default(),
        message: Vec::new(),
    })
}

fn ask(
    judge: &JudgeProgram,
    input: &Path,
    case: &CaseFiles,
    files: &JudgeFiles,
    limits: Limits,
) -> Result<Decision, Unjudged> {
    let answer = files.answer_or_empty(case.answer.as_deref())?;
    let program = judge.call(input, Some(&answer), files)?;
    let stdin = (judge.style == Style::Kattis).then(|| files.output());
    let Captured {
        output,
        status,
        report,
    } = game::capture_tool(&program, stdin.as_deref(), limits.for_helper())?;
    let printed = printable_lines(&output[..output.len().min(MESSAGE_BYTES)], MESSAGE_BYTES);
    let said = [printed.as_slice(), &report.stderr_tail].concat();
    let failure =
        |what: &str| Unjudged::from(JudgeRole::Checker.failed(what).with_message(said.clone()));
    let status = status.ok_or_else(|| failure(&report.outcome.reason))?;
    if status.success() && is_printed_verdict(&printed) {
        return Err(failure(
            "printed a verdict, but has to give it by its exit code",
        ));
    }
    judge
        .decision(status, said, files)
        .map_err(|problem| JudgeRole::Checker.failed(problem).into())
}

/// The checkers of CMS and tcframe always exit with 0, and print anything less than full marks.
fn is_printed_verdict(printed: &[String]) -> bool {
    match printed {
        [verdict, ..] if verdict == "WA" => true,
        [verdict, points, ..] => {
            verdict == "OK" && points.starts_with(|it: char| it.is_ascii_digit())
        }
        [share] => share
            .parse()
            .is_ok_and(|share: f64| (0.0..1.0).contains(&share)),
        [] => false,
    }
}
