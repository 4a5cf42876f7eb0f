//! Judges an ordinary output, by its tokens or with a program.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Instant;

use process::Program;

use super::convention::Style;
use super::judge_program::{JudgeFiles, JudgeProgram};
use super::trust::{Trust, Win};
use crate::cases::{CaseFiles, Snapshot};
use crate::compare::Comparison;
use crate::game::{self, Captured};
use crate::limits::Limits;
use crate::report::Report;
use crate::text::with_plain_line_ends;
use crate::transcript::Transcript;
use crate::unjudged::{JudgeRole, Unjudged};
use crate::verdict::{Fault, Outcome};

/// Says whether an output is right.
#[derive(Clone, Debug)]
pub struct Checker {
    method: Method,
    trust: Trust,
    shows_unanswered: bool,
}

#[derive(Clone, Debug)]
enum Method {
    Tokens(Comparison),
    Program(JudgeProgram),
}

impl Checker {
    /// Compares the output with the case's answer file.
    pub fn tokens(comparison: Comparison) -> Self {
        Self {
            method: Method::Tokens(comparison),
            trust: Trust::complete(),
            shows_unanswered: false,
        }
    }

    /// Asks a program that follows `style`. The plain style means testlib's.
    ///
    /// When it first accepts an output other than the answer, it is tried on garbage and on an
    /// empty output. If it rewards those alike, the case is [`Unjudged`]. Clones share what it has
    /// shown.
    pub fn program(program: Program, style: Style) -> Self {
        let style = match style {
            Style::Plain => Style::Testlib,
            other => other,
        };
        Self {
            method: Method::Program(JudgeProgram::new(JudgeRole::Checker, program, style)),
            trust: Trust::default(),
            shows_unanswered: false,
        }
    }

    /// Gives a checker's program these arguments after those of its style.
    #[must_use]
    pub fn with_flags(mut self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        if let Method::Program(judge) = &mut self.method {
            judge.flags.extend(flags.into_iter().map(Into::into));
        }
        self
    }

    /// Lets a program in Kattis's style ask for at most this many passes, rather than 100.
    #[must_use]
    pub fn with_passes(mut self, passes: usize) -> Self {
        match &mut self.method {
            Method::Program(judge) if judge.style == Style::Kattis => judge.passes = Some(passes),
            _ => {}
        }
        self
    }

    /// Does not try the program on garbage, for a caller that does so itself.
    #[must_use]
    pub fn trusted(mut self) -> Self {
        self.trust = Trust::complete();
        self
    }

    /// Plays a case that has no answer to compare with, for its output in [`Unjudged::NoAnswer`].
    #[must_use]
    pub fn showing_unanswered(mut self) -> Self {
        self.shows_unanswered = true;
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
        let contestant = &contestant.clone().hiding(case.paths());
        let case = Snapshot::take(case)?;
        let has_oracle = matches!(self.method, Method::Program(_)) || case.text.answer.is_some();
        if !has_oracle && !self.shows_unanswered {
            return Err(no_answer(&case));
        }
        let run = |next_input: Option<&Path>, transcript: &mut Transcript| {
            let next_input = next_input.map(fs::read).transpose()?;
            let input = next_input.as_ref().unwrap_or(&case.text.input);
            game::play_input_file(contestant, input, limits, transcript)
        };
        if !has_oracle {
            let report = Report::recorded(|transcript| Ok(run(None, transcript)?.report))?;
            if report.outcome.is_accepted() {
                return Err(Unjudged::NoAnswer(Box::new(report)));
            }
            return Ok(report);
        }
        Report::recorded(|transcript| {
            let (started, mut last_output) = (Instant::now(), Vec::new());
            let report = self.play_passes(&case, limits, transcript, |input, transcript| {
                let Captured { output, report, .. } = run(input, transcript)?;
                last_output.clone_from(&output);
                Ok((output, report))
            })?;
            if case.text.is_answered_by(&last_output) {
                // That is evidence enough, whatever the checker is worth.
                return Ok(report);
            }
            let win = Win {
                role: JudgeRole::Checker,
                outcome: &report.outcome,
                limits,
                duration: started.elapsed(),
                is_by_default: self.accepts_by_default(),
            };
            let judge = |output: &[u8], limits| self.judge_snapshot(&case, output, limits);
            self.trust.check(win, || Ok(last_output), judge)?;
            Ok(report)
        })
    }

    /// What it makes of a contestant that prints `output` in each pass.
    pub fn judge_output(
        &self,
        case: &CaseFiles,
        output: &[u8],
        limits: Limits,
    ) -> Result<Outcome, Unjudged> {
        self.judge_snapshot(&Snapshot::take(case)?, output, limits)
    }

    /// Checks the output file that an interactor's game left in `files`.
    pub(super) fn check_file(
        &self,
        case: &Snapshot,
        next_input: Option<&Path>,
        files: &JudgeFiles,
        limits: Limits,
    ) -> Result<Outcome, Unjudged> {
        match &self.method {
            Method::Tokens(comparison) => compare(comparison, case, fs::read(files.output())?),
            Method::Program(judge) => {
                let stdin = files.output();
                let stdin = match judge.style {
                    Style::Kattis => Some(stdin.as_path()),
                    _ => None,
                };
                judge.run(&files.of_pass(case, next_input)?, stdin, files, limits)
            }
        }
    }

    pub(super) fn accepts_by_default(&self) -> bool {
        matches!(&self.method, Method::Program(judge) if judge.style == Style::Testlib)
    }

    fn judge_snapshot(
        &self,
        case: &Snapshot,
        output: &[u8],
        limits: Limits,
    ) -> Result<Outcome, Unjudged> {
        let report = self.play_passes(case, limits, &mut Transcript::new(), |_, _| {
            let ended_well = Report::without_contestant(Outcome::new(None, 0));
            Ok((output.to_vec(), ended_well))
        })?;
        Ok(report.outcome)
    }

    /// Checks what `run` prints in each pass. It is given the input of any pass but the first.
    fn play_passes(
        &self,
        case: &Snapshot,
        limits: Limits,
        transcript: &mut Transcript,
        mut run: impl FnMut(Option<&Path>, &mut Transcript) -> Result<(Vec<u8>, Report), Unjudged>,
    ) -> Result<Report, Unjudged> {
        match &self.method {
            Method::Tokens(comparison) => {
                let (output, mut report) = run(None, transcript)?;
                if report.outcome.is_accepted() {
                    report.outcome.take_in(compare(comparison, case, output)?);
                }
                Ok(report)
            }
            Method::Program(judge) => {
                let files = JudgeFiles::new()?;
                judge.play_passes(&files, transcript, |next_input, transcript| {
                    let (output, mut report) = run(next_input, transcript)?;
                    if report.outcome.is_accepted() {
                        fs::write(files.output(), output)?;
                        let judged = self.check_file(case, next_input, &files, limits)?;
                        report.outcome.take_in(judged);
                    }
                    Ok(report)
                })
            }
        }
    }
}

fn no_answer(case: &Snapshot) -> Unjudged {
    let cause = "there is no .ans, .a or .out file beside it to compare with";
    Unjudged::case(&case.files.input, cause)
}

fn compare(
    comparison: &Comparison,
    case: &Snapshot,
    mut output: Vec<u8>,
) -> Result<Outcome, Unjudged> {
    let expected = case.text.answer.as_ref().ok_or_else(|| no_answer(case))?;
    if cfg!(windows) {
        // There, C and Python write CRLF for a line break.
        output = with_plain_line_ends(output);
    }
    let difference = comparison.first_difference(expected, &output);
    Ok(Outcome::new(difference.map(Fault::wrong), 0))
}
