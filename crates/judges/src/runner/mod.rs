//! Runs a contestant's program against a judge and rules on it. The runner knows no problem.

mod contestant;
mod interactor;
mod peer;
mod refereed;
mod relay;
mod screen;
mod sys;
mod transcript;

use std::ffi::OsString;
use std::fmt;
use std::io;
use std::process::Command;
use std::time::Duration;

use crate::verdict::Outcome;

pub use interactor::{Interactor, Style};
pub(crate) use refereed::run;
pub use transcript::Transcript;

/// What a contestant may use in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// CPU time, over all its threads and processes.
    pub cpu_time: Duration,
    /// Peak resident memory, in MiB.
    pub memory_mib: u64,
}

impl Limits {
    /// Limits on CPU time and on memory in MiB.
    pub const fn new(cpu_time: Duration, memory_mib: u64) -> Self {
        Self {
            cpu_time,
            memory_mib,
        }
    }

    pub(crate) const fn of_statement(seconds: u64, memory_mib: u64) -> Self {
        Self::new(Duration::from_secs(seconds), memory_mib)
    }

    /// The limit on wall-clock time: twice the CPU limit, and 2 s for a slow start.
    pub fn wall_time(&self) -> Duration {
        self.cpu_time
            .saturating_mul(2)
            .saturating_add(Duration::from_secs(2))
    }

    fn memory_kib(&self) -> u64 {
        self.memory_mib.saturating_mul(1024)
    }
}

/// A program to start, with its arguments. No shell reads them. It displays as its name.
#[derive(Clone, Debug)]
pub struct Program {
    executable: OsString,
    arguments: Vec<OsString>,
}

impl Program {
    /// A program by its path, or by a name to look up in `PATH`.
    pub fn new(executable: impl Into<OsString>) -> Self {
        Self {
            executable: executable.into(),
            arguments: Vec::new(),
        }
    }

    /// Adds arguments.
    #[must_use]
    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments);
        command
    }
}

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.executable.display().fmt(formatter)
    }
}

/// All that is known of a program's game.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The verdict, its reason and the number of questions.
    pub outcome: Outcome,
    /// The contestant's CPU time, on systems where it is measured.
    pub cpu_time: Option<Duration>,
    /// Wall-clock time, less the judge's thinking.
    pub wall_time: Duration,
    /// The contestant's peak resident memory, on systems where it is measured.
    pub peak_kib: Option<u64>,
    /// The whole dialogue.
    pub transcript: Transcript,
    /// The last lines of the contestant's standard error, made safe to print.
    pub stderr_tail: Vec<String>,
}

/// Why a game could not be judged. It is never a verdict on the contestant.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The contestant or the interactor did not start.
    #[error("cannot start `{program}`: {cause}")]
    CannotStart {
        /// The program's name.
        program: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The interactor crashed, hung or reported a failure of its own.
    #[error("could not judge: the interactor {0}")]
    Interactor(String),
    /// A signal told this process to end.
    #[error("interrupted")]
    Interrupted,
    /// A system call failed.
    #[error("could not judge: {0}")]
    System(io::Error),
}

impl From<io::Error> for RunError {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}
