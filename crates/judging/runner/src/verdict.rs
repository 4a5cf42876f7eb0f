//! How a game ended, and why.

use std::fmt;
use std::time::Duration;

use crate::score::Score;

const RIGHT_ANSWER: &str = "the answer is right";

/// The word for how a game went. It displays as its usual abbreviation.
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
    /// `AC`, or the first fault's verdict.
    pub verdict: Verdict,
    /// One line that explains the verdict to a person.
    pub reason: String,
    /// How many questions the judge answered.
    pub questions: usize,
    /// What the judge gave an accepted output, if it gives scores.
    pub score: Option<Score>,
    /// What an interactor or a checker had to say.
    pub feedback: Feedback,
}

/// What an interactor or a checker says besides its verdict, over all passes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Feedback {
    /// All of it, made safe to print.
    pub lines: Vec<String>,
    /// Kattis's `judgemessage.txt` alone, as it was written.
    pub judge_message: String,
    /// Whether it wrote one of Kattis's score files, even with a rejection.
    pub has_score_file: bool,
}

impl Outcome {
    /// The outcome of a game with this first fault, or with none.
    pub fn new(fault: Option<Fault>, questions: usize) -> Self {
        let Fault { verdict, reason } =
            fault.unwrap_or_else(|| Fault::new(Verdict::Accepted, RIGHT_ANSWER));
        Self {
            verdict,
            reason,
            questions,
            score: None,
            feedback: Feedback::default(),
        }
    }

    /// Whether the contestant won.
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub(crate) fn fault(&self) -> Option<Fault> {
        if self.is_accepted() {
            return None;
        }
        Some(Fault::new(self.verdict, &self.reason))
    }

    /// Adds a judge's feedback and, unless the game is lost already, its verdict and score.
    pub(crate) fn take_in(&mut self, judged: Self) {
        if !self.is_accepted() {
            self.score = None;
        } else if !judged.is_accepted() {
            (self.verdict, self.reason, self.score) = (judged.verdict, judged.reason, None);
        } else {
            self.score = judged.score.or(self.score);
            if judged.reason != RIGHT_ANSWER {
                self.reason = judged.reason;
            }
        }
        self.feedback.lines.extend(judged.feedback.lines);
        self.feedback.judge_message += &judged.feedback.judge_message;
        self.feedback.has_score_file |= judged.feedback.has_score_file;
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
