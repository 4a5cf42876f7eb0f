//! Judges with a program that talks to the contestant.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use super::checker::Checker;
use super::convention::Style;
use super::judge_program::{JudgeFiles, JudgeProgram};
use crate::case_files::CaseFiles;
use crate::game::{self, LimitedProgram, Markers, OutputChecks, Relay};
use crate::limits::Limits;
use crate::report::Report;
use crate::transcript::Transcript;
use crate::unjudged::JudgeRole;
use crate::unjudged::Unjudged;
use process::Input;
use process::Program;

/// A program that judges an interactive problem over its standard input and output.
#[derive(Clone, Debug)]
pub struct Interactor {
    judge: JudgeProgram,
    checker: Option<Checker>,
    markers: Option<Markers>,
    is_sole_judge: bool,
    kept_output: Option<PathBuf>,
}

impl Interactor {
    /// An interactor that follows `style`.
    pub fn new(program: Program, style: Style) -> Self {
        Self {
            judge: JudgeProgram::new(program, style),
            checker: None,
            markers: None,
            is_sole_judge: false,
            kept_output: None,
        }
    }

    /// Gives it these arguments after those of its style.
    #[must_use]
    pub fn with_flags(mut self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.judge.flags.extend(flags.into_iter().map(Into::into));
        self
    }

    /// Has `checker` rule on a game that the interactor accepts. It checks testlib's output file,
    /// or in other styles the contestant's own output.
    #[must_use]
    pub fn with_checker(mut self, checker: Checker) -> Self {
        self.checker = Some(checker);
        self
    }

    /// In Kattis's style, lets it ask for at most this many passes, rather than 100. In testlib's,
    /// plays just this many, each on the output file of the one before.
    #[must_use]
    pub fn with_passes(mut self, passes: usize) -> Self {
        self.judge.passes = Some(passes);
        self
    }

    /// Counts questions by `markers`. Without them, every line that is not blank is a question.
    #[must_use]
    pub fn with_markers(mut self, markers: Markers) -> Self {
        self.markers = Some(markers);
        self
    }

    /// Leaves the output to the interactor alone, as contest systems do. The runner then finds no
    /// fault of its own in output that is left unread, is not UTF-8, ends early or has long lines.
    #[must_use]
    pub fn as_sole_judge(mut self) -> Self {
        self.is_sole_judge = true;
        self
    }

    /// Copies what a checker would read to `file`, after a game that the interactor accepts.
    #[must_use]
    pub fn keeping_output_in(mut self, file: impl Into<PathBuf>) -> Self {
        self.kept_output = Some(file.into());
        self
    }

    /// `input`, with `NAME.ans` or `NAME.a` beside it or, for a checker's sake, `NAME.out`.
    pub fn case(&self, input: PathBuf) -> CaseFiles {
        match self.checker {
            Some(_) => CaseFiles::beside(input),
            None => CaseFiles::with_answer_among(input, &["ans", "a"]),
        }
    }

    /// Plays `contestant` on `case`, through all its passes, and ends every process that it starts.
    pub fn play(
        &self,
        case: &CaseFiles,
        contestant: &Program,
        limits: Limits,
    ) -> Result<Report, Unjudged> {
        Report::recorded(|transcript| {
            let files = JudgeFiles::new()?;
            let mut last_input = case.input.clone();
            let play = |pass, input: &Path, transcript: &mut _| {
                last_input = input.to_owned();
                let interactor = self.judge.call(input, case.answer.as_deref(), &files)?;
                log::debug!("playing {contestant} against {interactor:?}");
                let read_decision = |status, stderr| {
                    self.judge
                        .decision(status, stderr, &files)
                        .map_err(|problem| JudgeRole::Interactor.failed(problem).into())
                };
                let mut relay =
                    Relay::start(&interactor, &read_decision, self.checks(pass), limits)?;
                game::play(
                    &mut relay,
                    LimitedProgram::start(contestant, Input::Pipe, limits)?,
                    transcript,
                )
            };
            let mut report = self.judge.play_passes(
                &case.input,
                &files,
                transcript,
                JudgeRole::Interactor,
                play,
            )?;
            if !report.outcome.is_accepted() {
                return Ok(report);
            }
            if self.checker.is_some() || self.kept_output.is_some() {
                self.complete_output(&files, transcript)?;
            }
            if let Some(file) = &self.kept_output {
                fs::copy(files.output(), file)?;
            }
            match &self.checker {
                Some(checker) => {
                    report.take_in(checker.check(&last_input, case, &files, limits)?)
                }
                None => {
                    report.is_output_unchecked =
                        files.output().metadata().is_ok_and(|it| it.len() > 0)
                }
            }
            Ok(report)
        })
    }

    fn checks(&self, pass: usize) -> OutputChecks {
        OutputChecks {
            is_strict: !self.is_sole_judge,
            // A later pass may be lost on what the one before it wrote.
            must_read_to_reject: !self.is_sole_judge && pass == 1,
            markers: self.markers,
        }
    }

    /// Makes sure that there is an output file for the checker.
    fn complete_output(
        &self,
        files: &JudgeFiles,
        transcript: &mut Transcript,
    ) -> Result<(), Unjudged> {
        let file = File::options()
            .create(true)
            .append(true)
            .open(files.output())?;
        if self.judge.style != Style::Testlib {
            transcript.write_output_to(BufWriter::new(file))?;
        }
        Ok(())
    }
}
