//! Runs rustc, or a tool that takes its arguments, and reads what it says.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

use crate::Task;

/// A running compiler, which is stopped when this is dropped.
pub struct Run {
    task: Task,
    /// A file, unlike a pipe, lets several compilers run while we wait for one.
    messages: PathBuf,
}

/// How a compiler ended.
pub struct Report {
    /// Its exit status.
    pub status: ExitStatus,
    /// All that it wrote to standard error.
    pub messages: String,
}

impl Run {
    /// Starts `command`, with its messages going to the given file.
    pub fn start(mut command: Command, messages: PathBuf) -> Result<Self> {
        command.arg("--error-format=json");
        command.stdin(Stdio::null()).stdout(Stdio::null());
        let task = Task::start(command.stderr(File::create(&messages)?))?;
        Ok(Self { task, messages })
    }

    /// Waits for it to end.
    pub fn finish(mut self) -> Result<Report> {
        let status = self.task.wait()?;
        let messages = String::from_utf8_lossy(&fs::read(&self.messages)?).into_owned();
        Ok(Report { status, messages })
    }
}

impl Report {
    /// Its errors and warnings.
    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> + '_ {
        self.messages.lines().flat_map(serde_json::from_str)
    }

    /// Its errors alone.
    pub fn errors(&self) -> impl Iterator<Item = Diagnostic> + '_ {
        let errors = self
            .diagnostics()
            .filter(|it| it.level == DiagnosticLevel::Error);
        errors.filter(|it| !it.message.starts_with("aborting due to"))
    }
}

/// For a span inside another crate's macro, that of its call in the file that was compiled.
pub fn span_in_root(span: &DiagnosticSpan) -> &DiagnosticSpan {
    let calls = || std::iter::successors(Some(span), |it| Some(&it.expansion.as_ref()?.span));
    let root = &calls().last().unwrap_or(span).file_name;
    calls().find(|it| it.file_name == *root).unwrap_or(span)
}
