//! What there is to say of a package itself, apart from the labels of its submissions.

/// Something that is odd, wrong or unchecked in a package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// How much it matters.
    pub severity: Severity,
    /// What it is. It is safe to print, and any later lines are indented.
    pub text: String,
    /// What it bears on.
    pub topic: Topic,
}

/// How much a [`Remark`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It is odd, but allowed.
    Warning,
    /// A check that this machine or this package cannot make. The summary states it.
    LeftOut,
    /// The package breaks a rule of its format.
    Broken,
    /// A part of the package is not used as its author must have meant, so it cannot pass.
    Unchecked,
}

/// What a remark bears on, from what every run needs to what only a whole audit does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// How any one game is judged.
    Judging,
    /// Whether the cases are all there.
    Cases,
    /// The submissions, and the checks of the package's own files.
    Audit,
}

impl Severity {
    /// A remark of this severity.
    pub fn on(self, topic: Topic, text: impl Into<String>) -> Remark {
        Remark {
            severity: self,
            text: text.into(),
            topic,
        }
    }
}
