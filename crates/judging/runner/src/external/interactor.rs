//! Judges with a program that talks to the contestant.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Instant;

use process::{Input, Program};

use super::checker::Checker;
use super::convention::Style;
use super::judge_program::{JudgeFiles, JudgeProgram};
use super::trust::{Trust, Win};
use crate::cases::{CaseFiles, Snapshot};
use crate::game::{self, LimitedProgram, Markers, OutputChecks, Relay};
use crate::limits::Limits;
use crate::remedy::Remedy;
use crate::report::Report;
use crate::transcript::{Speaker, Transcript};
use crate::unjudged::{JudgeRole, Unjudged};
use crate::verdict::Outcome;

/// A program that judges an interactive problem over its standard input and output.
#[derive(Clone, Debug)]
pub struct Interactor {
    judge: JudgeProgram,
    checker: Option<Checker>,
    markers: Option<Markers>,
    is_sole_judge: bool,
    needs_no_checker: bool,
    trust: Trust,
    kept_output: Option<PathBuf>,
}

impl Interactor {
    /// An interactor that follows `style`.
    ///
    /// When it first accepts a game, it is tried on garbage and on an empty output. If it rewards
    /// those alike, the case is [`Unjudged`]. Clones share what it has shown.
    pub fn new(program: Program, style: Style) -> Self {
        Self {
            judge: JudgeProgram::new(JudgeRole::Interactor, program, style),
            checker: None,
            markers: None,
            is_sole_judge: false,
            needs_no_checker: false,
            trust: Trust::default(),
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

    /// Lets its verdict stand even if it writes its output file, which is otherwise [`Unjudged`].
    #[must_use]
    pub fn without_checker(mut self) -> Self {
        self.needs_no_checker = true;
        self
    }

    /// Does not try it on garbage, for a caller that does so itself.
    #[must_use]
    pub fn trusted(mut self) -> Self {
        self.trust = Trust::complete();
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
        self.without_checker()
    }

    /// Copies what a checker would read to `file`, after a game that the interactor accepts.
    #[must_use]
    pub fn keeping_output_in(mut self, file: impl Into<PathBuf>) -> Self {
        self.kept_output = Some(file.into());
        self
    }

    /// `case` as this interactor takes it: with no checker, an `.out` file is not an answer, since
    /// tools save a sample's dialogue under that name.
    pub fn case(&self, mut case: CaseFiles) -> CaseFiles {
        let is_output = |file: &mut PathBuf| {
            file.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("out"))
        };
        if self.checker.is_none() {
            case.answer.take_if(is_output);
        }
        case
    }

    /// Plays `contestant` on `case`, through all its passes, and ends every process that it starts.
    pub fn play(
        &self,
        case: &CaseFiles,
        contestant: &Program,
        limits: Limits,
    ) -> Result<Report, Unjudged> {
        let contestant = &contestant.clone().hiding(case.paths());
        let case = Snapshot::take(case)?;
        Report::recorded(|transcript| {
            let (started, files) = (Instant::now(), JudgeFiles::new()?);
            let play = |pass: &CaseFiles, is_first, transcript: &mut _| {
                let interactor = self.judge.call(pass, &files)?;
                log::debug!("playing {contestant} against {interactor:?}");
                let read_outcome =
                    |status, stderr| self.judge.outcome(status, vec![], stderr, &files);
                let checks = self.output_checks(is_first);
                let mut relay = Relay::start(&interactor, &read_outcome, checks, limits)?;
                let contestant = LimitedProgram::start(contestant, Input::Pipe, limits)?;
                game::play(&mut relay, contestant, transcript)
            };
            let report = self.play_passes(&case, &files, limits, transcript, play)?;
            if !report.outcome.is_accepted() {
                return Ok(report);
            }
            if let Some(file) = &self.kept_output {
                fs::copy(files.output(), file)?;
                return Ok(report);
            }
            self.refuse_unchecked_output(&files)?;
            let win = Win {
                role: self.last_role(),
                outcome: &report.outcome,
                limits,
                duration: started.elapsed(),
                is_by_default: self.accepts_by_default(),
            };
            let output = || {
                let mut output = Vec::new();
                transcript.write_output_to(&mut output)?;
                Ok(output)
            };
            let judge = |output: &[u8], limits| self.judge_snapshot(&case, output, limits);
            self.trust.check(win, output, judge)?;
            Ok(report)
        })
    }

    /// What it makes of a contestant that prints `output` in each pass, and reads nothing.
    pub fn judge_output(
        &self,
        case: &CaseFiles,
        output: &[u8],
        limits: Limits,
    ) -> Result<Outcome, Unjudged> {
        self.judge_snapshot(&Snapshot::take(case)?, output, limits)
    }

    fn judge_snapshot(
        &self,
        case: &Snapshot,
        output: &[u8],
        limits: Limits,
    ) -> Result<Outcome, Unjudged> {
        let files = JudgeFiles::new()?;
        let stdin = files.write("stdin", output)?;
        let play = |pass: &CaseFiles, _, transcript: &mut Transcript| {
            transcript.record(Speaker::Contestant, output)?;
            let outcome = self.judge.run(pass, Some(&stdin), &files, limits)?;
            Ok(Report::without_contestant(outcome))
        };
        let report = self.play_passes(case, &files, limits, &mut Transcript::new(), play)?;
        Ok(report.outcome)
    }

    /// Calls `play` with each pass's files and whether it is the first, and then asks the checker.
    fn play_passes(
        &self,
        case: &Snapshot,
        files: &JudgeFiles,
        limits: Limits,
        transcript: &mut Transcript,
        play: impl Fn(&CaseFiles, bool, &mut Transcript) -> Result<Report, Unjudged>,
    ) -> Result<Report, Unjudged> {
        let mut last_input = None;
        let mut report = self
            .judge
            .play_passes(files, transcript, |input, transcript| {
                last_input = input.map(Path::to_owned);
                play(&files.of_pass(case, input)?, input.is_none(), transcript)
            })?;
        if !report.outcome.is_accepted() {
            return Ok(report);
        }
        if self.checker.is_some() || self.kept_output.is_some() {
            self.complete_output(files, transcript)?;
        }
        if let Some(checker) = &self.checker {
            let judged = checker.check_file(case, last_input.as_deref(), files, limits)?;
            report.outcome.take_in(judged);
        }
        Ok(report)
    }

    fn output_checks(&self, is_first_pass: bool) -> OutputChecks {
        OutputChecks {
            is_strict: !self.is_sole_judge,
            // A later pass may be lost on what the one before it wrote.
            must_read_to_reject: !self.is_sole_judge && is_first_pass,
            markers: self.markers,
        }
    }

    /// Makes sure that there is an output file for the checker.
    fn complete_output(
        &self,
        files: &JudgeFiles,
        transcript: &mut Transcript,
    ) -> Result<(), Unjudged> {
        if files
            .output()
            .symlink_metadata()
            .is_ok_and(|it| !it.is_file())
        {
            return Err(JudgeRole::Interactor
                .failed("left no plain file as its output")
                .into());
        }
        let file = File::options()
            .create(true)
            .append(true)
            .open(files.output())?;
        if self.judge.style != Style::Testlib {
            transcript.write_output_to(BufWriter::new(file))?;
        }
        Ok(())
    }

    fn refuse_unchecked_output(&self, files: &JudgeFiles) -> Result<(), Unjudged> {
        let has_written = files.output().metadata().is_ok_and(|it| it.len() > 0);
        if has_written && self.checker.is_none() && !self.needs_no_checker {
            let problem = "wrote its output file, but there is no checker to read it";
            let failure = JudgeRole::Interactor.failed(problem);
            return Err(failure.with_remedy(Remedy::NameChecker).into());
        }
        Ok(())
    }

    /// Which program has the last word.
    fn last_role(&self) -> JudgeRole {
        match self.checker {
            Some(_) => JudgeRole::Checker,
            None => JudgeRole::Interactor,
        }
    }

    fn accepts_by_default(&self) -> bool {
        match &self.checker {
            Some(checker) => checker.accepts_by_default(),
            None => matches!(self.judge.style, Style::Testlib | Style::Plain),
        }
    }
}
