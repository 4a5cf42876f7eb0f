//! Why a game has no verdict.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::remedy::Remedy;
use crate::report::Report;
use crate::text::{indented, shown};
use crate::transcript::Transcript;

/// Why a game could not be judged. It is never a verdict on the contestant.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unjudged {
    /// The contestant or one of the judge's programs did not start.
    #[error("cannot start `{}`: {cause}", shown(program))]
    CannotStart {
        /// The program's name.
        program: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The interactor or the checker crashed, hung or cannot be trusted.
    #[error("could not judge: {0}")]
    Judge(Box<JudgeFailure>),
    /// A generator or a reference solution failed.
    #[error("could not make a case: {problem}")]
    Generation {
        /// Which of them it was, and what it did.
        problem: String,
        /// What the user might do about it.
        remedy: Option<Remedy>,
    },
    /// A case's file or folder is missing or unfit.
    #[error("{}: {cause}", shown(path))]
    Case {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The contestant ended well on a case with no answer to compare with. The report has its output.
    #[error("there is no answer to compare with")]
    NoAnswer(Box<Report>),
    /// A signal told this process to end.
    #[error("interrupted")]
    Interrupted,
    /// A system call failed.
    #[error("could not judge: {0}")]
    System(io::Error),
}

impl Unjudged {
    /// The file or folder at `path` is unfit to be a case.
    pub fn case(path: &Path, cause: impl Into<String>) -> Self {
        Self::Case {
            path: path.to_owned(),
            cause: cause.into(),
        }
    }

    /// The case's file at `path` could not be read.
    pub fn unreadable(path: &Path, cause: io::Error) -> Self {
        Self::case(path, format!("cannot read the case: {cause}"))
    }

    /// What the user might do about it.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Judge(failure) => failure.remedy,
            Self::Generation { remedy, .. } => *remedy,
            _ => None,
        }
    }
}

impl From<io::Error> for Unjudged {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

impl From<JudgeFailure> for Unjudged {
    fn from(failure: JudgeFailure) -> Self {
        Self::Judge(Box::new(failure))
    }
}

/// What a program does for the judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JudgeRole {
    /// It talks to the contestant.
    Interactor,
    /// It reads an output.
    Checker,
}

impl JudgeRole {
    /// This program's failure. `problem` goes on from "the checker", as in "was killed".
    pub fn failed(self, problem: impl Into<String>) -> JudgeFailure {
        JudgeFailure {
            role: self,
            problem: problem.into(),
            remedy: None,
            message: Vec::new(),
            transcript: Transcript::new(),
        }
    }
}

/// How an interactor or a checker failed. It displays as a sentence, and then the message.
#[derive(Debug)]
pub struct JudgeFailure {
    /// Which of the two it was.
    pub role: JudgeRole,
    /// What it did.
    pub problem: String,
    /// What the user might do about it.
    pub remedy: Option<Remedy>,
    /// All that it had to say, made safe to print.
    pub message: Vec<String>,
    /// The dialogue up to then.
    pub transcript: Transcript,
}

impl JudgeFailure {
    pub(crate) fn with_remedy(self, remedy: impl Into<Option<Remedy>>) -> Self {
        Self {
            remedy: remedy.into(),
            ..self
        }
    }

    pub(crate) fn with_message(self, message: Vec<String>) -> Self {
        Self { message, ..self }
    }
}

impl fmt::Display for JudgeFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            JudgeRole::Interactor => "interactor",
            JudgeRole::Checker => "checker",
        };
        let message = indented(&self.message);
        write!(formatter, "the {role} {}{message}", self.problem)
    }
}
