//! What an interactor and a checker share: their arguments, their files, and passes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf, MAIN_SEPARATOR_STR};
use std::process::ExitStatus;

use process::{Program, Scratch};

use super::convention::{self, Exit, Style, Unclear};
use crate::cases::{CaseFiles, Snapshot};
use crate::game::{self, Captured};
use crate::limits::Limits;
use crate::remedy::Remedy;
use crate::report::Report;
use crate::running::MESSAGE_BYTES;
use crate::score::ScoreKind;
use crate::text::printable_lines;
use crate::transcript::Transcript;
use crate::unjudged::{JudgeRole, Unjudged};
use crate::verdict::Outcome;

/// Stops a judge that asks for another pass for ever.
const USUAL_MAX_PASSES: usize = 100;

/// A program that judges, and how it is called.
#[derive(Clone, Debug)]
pub(super) struct JudgeProgram {
    role: JudgeRole,
    program: Program,
    pub style: Style,
    pub flags: Vec<OsString>,
    pub passes: Option<usize>,
}

/// The files that a judge's programs write during one case.
pub(super) struct JudgeFiles(Scratch);

impl JudgeFiles {
    pub fn new() -> io::Result<Self> {
        Scratch::new().map(Self)
    }

    /// testlib's output file, or the contestant's output on its way to a checker.
    pub fn output(&self) -> PathBuf {
        self.0.path("output")
    }

    /// The case's files, with `next_input` in any pass but the first.
    pub fn of_pass(&self, case: &Snapshot, next_input: Option<&Path>) -> io::Result<CaseFiles> {
        let mut files = case.files_for_judge(&self.0)?;
        files.input = next_input.map_or(files.input, Path::to_owned);
        Ok(files)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        self.0.write(name, bytes)
    }

    fn feedback(&self) -> PathBuf {
        self.0.path("feedback")
    }

    fn read_feedback(&self, name: &str) -> Option<String> {
        let path = self.feedback().join(name);
        // Opening a pipe that the judge left there would block.
        if !path.is_file() {
            return None;
        }
        let mut bytes = Vec::new();
        let mut start = File::open(path).ok()?.take(MESSAGE_BYTES as u64);
        start.read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl JudgeProgram {
    pub fn new(role: JudgeRole, program: Program, style: Style) -> Self {
        Self {
            role,
            program,
            style,
            flags: Vec::new(),
            passes: None,
        }
    }

    /// The program with the arguments of its style.
    pub fn call(&self, case: &CaseFiles, files: &JudgeFiles) -> io::Result<Program> {
        let (input, output) = (case.input.clone(), files.output());
        let answer = || {
            case.answer
                .clone()
                .map_or_else(|| files.write("empty.ans", b""), Ok)
        };
        let paths = match (self.style, self.role) {
            (Style::Testlib, JudgeRole::Interactor) if case.answer.is_none() => vec![input, output],
            (Style::Testlib, _) => vec![input, output, answer()?],
            (Style::Kattis, _) => {
                fs::create_dir_all(files.feedback())?;
                vec![input, answer()?, files.feedback()]
            }
            (Style::Tcframe, JudgeRole::Interactor) => vec![input],
            (Style::Tcframe, JudgeRole::Checker) => vec![input, answer()?, output],
            (Style::Plain, _) => Vec::new(),
        };
        let mut arguments = Vec::new();
        for path in paths {
            let mut argument = OsString::from(path::absolute(&path)?);
            if path == files.feedback() {
                argument.push(MAIN_SEPARATOR_STR);
            }
            arguments.push(argument);
        }
        let program = self.program.clone().writing([files.0.folder()]);
        Ok(program.args(arguments).args(&self.flags))
    }

    /// Runs the program to its end on the file `stdin`, for a contestant that has `limits`.
    pub fn run(
        &self,
        case: &CaseFiles,
        stdin: Option<&Path>,
        files: &JudgeFiles,
        limits: Limits,
    ) -> Result<Outcome, Unjudged> {
        let Captured {
            output,
            status,
            report,
        } = game::capture_tool(&self.call(case, files)?, stdin, limits.for_helper())?;
        let stdout = match self.role {
            JudgeRole::Interactor => Vec::new(),
            JudgeRole::Checker => {
                printable_lines(&output[..output.len().min(MESSAGE_BYTES)], MESSAGE_BYTES)
            }
        };
        let Some(status) = status else {
            let failure = self.role.failed(report.outcome.reason);
            return Err(failure
                .with_message([stdout, report.stderr_tail].concat())
                .into());
        };
        self.outcome(status, stdout, report.stderr_tail, files)
    }

    /// What the program's exit means.
    pub fn outcome(
        &self,
        status: ExitStatus,
        stdout: Vec<String>,
        stderr: Vec<String>,
        files: &JudgeFiles,
    ) -> Result<Outcome, Unjudged> {
        let mut exit = Exit {
            is_checker: self.role == JudgeRole::Checker,
            code: status.code(),
            stdout,
            stderr,
            command: self.program.words(),
            ..Exit::default()
        };
        let mut judge_message = String::new();
        if self.style == Style::Kattis {
            let names = ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"];
            let messages = names.map(|name| files.read_feedback(name).unwrap_or_default());
            exit.feedback = printable_lines(messages.join("\n").as_bytes(), MESSAGE_BYTES);
            [_, judge_message, _] = messages;
            for (kind, name) in [
                (ScoreKind::Points, "score.txt"),
                (ScoreKind::Multiplier, "score_multiplier.txt"),
            ] {
                exit.scores
                    .extend(files.read_feedback(name).map(|text| (kind, text)));
            }
        }
        let failure = |Unclear { remark, remedy }| {
            let failure = self.role.failed(process::describe_exit(status) + remark);
            let failure = failure.with_message(exit.all_said());
            let is_denied = self.program.seems_hindered(&failure.to_string());
            let remedy = if is_denied {
                Some(Remedy::Unconfined)
            } else {
                remedy
            };
            Unjudged::from(failure.with_remedy(remedy))
        };
        let mut outcome = convention::outcome(self.style, &exit).map_err(failure)?;
        let wants_another_pass =
            self.passes > Some(1) && files.feedback().join("nextpass.in").exists();
        if wants_another_pass && !outcome.is_accepted() {
            return Err(failure(", but asked for another pass".into()));
        }
        outcome.feedback.judge_message = judge_message;
        Ok(outcome)
    }

    /// Calls `play` until a pass fails or none follows. It is given the input of any pass but the
    /// first.
    pub fn play_passes(
        &self,
        files: &JudgeFiles,
        transcript: &mut Transcript,
        mut play: impl FnMut(Option<&Path>, &mut Transcript) -> Result<Report, Unjudged>,
    ) -> Result<Report, Unjudged> {
        let mut report = play(None, transcript)?;
        let most = self.passes.unwrap_or(USUAL_MAX_PASSES);
        for pass in 2.. {
            let next_input = match self.style {
                Style::Kattis => files.feedback().join("nextpass.in"),
                Style::Testlib if self.passes >= Some(pass) => files.output(),
                _ => break,
            };
            if !report.outcome.is_accepted()
                || (self.style == Style::Kattis && !next_input.exists())
            {
                break;
            }
            if pass > most {
                let problem = format!("asked for pass {pass}, but the limit is {most}");
                return Err(self.role.failed(problem).into());
            }
            // A link would lead the next pass to a file that the judge itself may not read.
            if !next_input.symlink_metadata().is_ok_and(|it| it.is_file()) {
                let problem = format!("left no plain file as the input of pass {pass}");
                return Err(self.role.failed(problem).into());
            }
            let input = files.0.path("pass.in");
            fs::rename(next_input, &input)?;
            transcript.begin_pass()?;
            report = play(Some(&input), transcript)?.after_pass(&report);
            if !report.outcome.is_accepted() {
                report
                    .outcome
                    .reason
                    .insert_str(0, &format!("pass {pass}: "));
            }
        }
        Ok(report)
    }
}
