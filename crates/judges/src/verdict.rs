//! How a game ended, and why.

use std::fmt;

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
}

impl Outcome {
    pub(crate) fn new(ruling: Result<(), Fault>, questions: usize) -> Self {
        let (verdict, reason) = match ruling {
            Ok(()) => (Verdict::Accepted, "the answer is right".to_owned()),
            Err(fault) => (fault.verdict, fault.reason),
        };
        Self {
            verdict,
            reason,
            questions,
        }
    }

    /// Whether the contestant won.
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// Something that the contestant did wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub verdict: Verdict,
    pub reason: String,
}

impl Fault {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
        }
    }

    pub fn wrong(reason: impl Into<String>) -> Self {
        Self::new(Verdict::WrongAnswer, reason)
    }

    pub fn malformed(reason: impl Into<String>) -> Self {
        Self::new(Verdict::PresentationError, reason)
    }

    pub fn idle(reason: impl Into<String>) -> Self {
        Self::new(Verdict::IdlenessLimitExceeded, reason)
    }
}
