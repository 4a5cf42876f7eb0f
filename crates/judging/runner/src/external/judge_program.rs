//! What an interactor and a checker share: their arguments, their files, and passes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf, MAIN_SEPARATOR_STR};
use std::process::ExitStatus;

use super::convention::{self, Exit, Style};
use crate::report::Report;
use crate::running::MESSAGE_BYTES;
use crate::score::ScoreKind;
use crate::text::{indented, printable_lines};
use crate::transcript::Transcript;
use crate::unjudged::JudgeRole;
use crate::unjudged::Unjudged;
use crate::verdict::{Decision, Verdict};
use process::Program;
use process::Scratch;

/// Stops a judge that asks for another pass for ever.
const USUAL_MAX_PASSES: usize = 100;

/// A program that judges, and how it is called.
#[derive(Clone, Debug)]
pub(super) struct JudgeProgram {
    pub program: Program,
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

    pub fn answer_or_empty(&self, answer: Option<&Path>) -> io::Result<PathBuf> {
        answer.map_or_else(|| self.0.write("empty.ans", b""), |it| Ok(it.to_owned()))
    }

    fn feedback(&self) -> PathBuf {
        self.0.path("feedback")
    }

    fn read_feedback(&self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let file = File::open(self.feedback().join(name)).ok()?;
        file.take(MESSAGE_BYTES as u64)
            .read_to_end(&mut bytes)
            .ok()?;
        Some(bytes)
    }
}

impl JudgeProgram {
    pub fn new(program: Program, style: Style) -> Self {
        Self {
            program,
            style,
            flags: Vec::new(),
            passes: None,
        }
    }

    /// The program with the arguments of its style.
    pub fn call(
        &self,
        input: &Path,
        answer: Option<&Path>,
        files: &JudgeFiles,
    ) -> io::Result<Program> {
        let path = |file: &Path| self.program.path_to(file).map(OsString::from);
        let arguments = match self.style {
            Style::Testlib => {
                let output = files.output();
                [input, &output]
                    .into_iter()
                    .chain(answer)
                    .map(path)
                    .collect::<io::Result<_>>()?
            }
            Style::Kattis => {
                fs::create_dir_all(files.feedback())?;
                let mut feedback = path(&files.feedback())?;
                feedback.push(MAIN_SEPARATOR_STR);
                vec![
                    path(input)?,
                    path(&files.answer_or_empty(answer)?)?,
                    feedback,
                ]
            }
            Style::Tcframe => vec![path(input)?],
            Style::Plain => Vec::new(),
        };
        Ok(self.program.clone().args(arguments).args(&self.flags))
    }

    /// What the program's exit means. An error says how the program failed.
    pub fn decision(
        &self,
        status: ExitStatus,
        stderr: Vec<String>,
        files: &JudgeFiles,
    ) -> Result<Decision, String> {
        let mut exit = Exit {
            code: status.code(),
            stderr,
            command: self.program.words(),
            ..Exit::default()
        };
        if self.style == Style::Kattis {
            for name in ["judgeerror.txt", "judgemessage.txt", "teammessage.txt"] {
                exit.feedback.extend(printable_lines(
                    &files.read_feedback(name).unwrap_or_default(),
                    MESSAGE_BYTES,
                ));
            }
            for (kind, name) in [
                (ScoreKind::Points, "score.txt"),
                (ScoreKind::Multiplier, "score_multiplier.txt"),
            ] {
                let text = files.read_feedback(name);
                exit.scores
                    .extend(text.map(|text| (kind, String::from_utf8_lossy(&text).into_owned())));
            }
        }
        let failure = |remark: String| {
            let said = indented(exit.feedback.iter().chain(&exit.stderr));
            format!("{}{remark}{said}", process::describe_exit(status))
        };
        let decision = convention::decide(self.style, &exit).map_err(failure)?;
        let is_multi_pass = self.passes > Some(1);
        if is_multi_pass
            && decision.verdict != Verdict::Accepted
            && files.feedback().join("nextpass.in").exists()
        {
            return Err(failure(", but asked for another pass".to_owned()));
        }
        Ok(decision)
    }

    /// Calls `play` with each pass's number and input, until a pass fails or none follows.
    pub fn play_passes(
        &self,
        input: &Path,
        files: &JudgeFiles,
        transcript: &mut Transcript,
        role: JudgeRole,
        mut play: impl FnMut(usize, &Path, &mut Transcript) -> Result<Report, Unjudged>,
    ) -> Result<Report, Unjudged> {
        let mut report = play(1, input, transcript)?;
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
                return Err(role
                    .failed(format!("asked for pass {pass}, but the limit is {most}"))
                    .into());
            }
            let input = files.0.path("pass.in");
            fs::rename(next_input, &input)?;
            transcript.begin_pass()?;
            report = play(pass, &input, transcript)?.after_pass(&report);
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
