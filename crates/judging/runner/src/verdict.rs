//! How a game ended, and why.

use std::fmt;
use std::time::Duration;

use crate::score::Score;

/// The ruling on one game. It displays as its usual abbreviation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// `AC`: the right answer, nothing after it but white space, and exit 0.
    Accepted,
    /// `WA`: a wrong answer, a well-formed question out of range, or one question too many.
    WrongAnswer,
    /// `PE`: malformed output, output after the answer, or output that ends early with no crash.
    PresentationError,
    /// `RE`: a signal or a non-zero exit, with nothing wrong in the output so far.
    RuntimeError,
    /// `TLE`: the contestant's own CPU time is over the limit.
    TimeLimitExceeded,
    /// `MLE`: the contestant's own peak memory is over the limit.
    MemoryLimitExceeded,
    /// `ILE`: both sides wait, or the wall-clock limit passes within the CPU limit.
    IdlenessLimitExceeded,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::PresentationError => "PE",
            Self::RuntimeError => "RE",
            Self::TimeLimitExceeded => "TLE",
            Self::MemoryLimitExceeded => "MLE",
            Self::IdlenessLimitExceeded => "ILE",
        })
    }
}

/// The result of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The ruling.
    pub verdict: Verdict,
    /// One line that explains the ruling to a person.
    pub reason: String,
    /// How many questions the judge answered.
    pub questions: usize,
    /// What the judge gave an accepted output, if it gives scores.
    pub score: Option<Score>,
}

impl Outcome {
    /// The outcome of a game with this first fault, or with none.
    pub fn new(fault: Option<Fault>, questions: usize) -> Self {
        let Fault { verdict, reason } =
            fault.unwrap_or_else(|| Fault::new(Verdict::Accepted, "the answer is right"));
        Self {
            verdict,
            reason,
            questions,
            score: None,
        }
    }

    /// Whether the contestant won.
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// Something that the contestant did wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The verdict that it earns.
    pub verdict: Verdict,
    /// One line that explains it to a person.
    pub reason: String,
}

impl Fault {
    /// A fault that earns `verdict`.
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
        }
    }

    /// A fault that earns `WA`.
    pub fn wrong(reason: impl Into<String>) -> Self {
        Self::new(Verdict::WrongAnswer, reason)
    }

    /// A fault that earns `PE`.
    pub fn malformed(reason: impl Into<String>) -> Self {
        Self::new(Verdict::PresentationError, reason)
    }

    pub(crate) fn idle(reason: impl Into<String>) -> Self {
        Self::new(Verdict::IdlenessLimitExceeded, reason)
    }

    pub(crate) fn kept_asking(time: Duration) -> Self {
        Self::idle(format!(
            "was still asking after {time:?} of wall-clock time"
        ))
    }

    pub(crate) fn endless_output(limit_mib: u64) -> Self {
        Self::malformed(format!("endless output: it goes past {limit_mib} MiB"))
    }
}

/// What an interactor or a checker said of an output.
#[derive(Debug)]
pub(crate) struct Decision {
    pub verdict: Verdict,
    pub score: Option<Score>,
    /// The heart of the message, on one line. It may be empty.
    pub reason: String,
    pub message: Vec<String>,
}

impl Decision {
    pub fn fault(&self) -> Option<Fault> {
        let reason = match self.reason.as_str() {
            "" => "the judge rejected the output",
            reason => reason,
        };
        (self.verdict != Verdict::Accepted).then(|| Fault::new(self.verdict, reason))
    }
}
