//! The number that a judge gives to an accepted output.

use std::fmt;

/// A finite number from a judge. It displays as that number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    value: f64,
    kind: ScoreKind,
}

// A score is never NaN.
impl Eq for Score {}

/// What a [`Score`] measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScoreKind {
    /// Points: `score.txt`, testlib's `quitp`, or tcframe's `OK`.
    Points,
    /// A share of the case's points, from 0 to 1: `score_multiplier.txt`.
    Multiplier,
    /// A share of the case's points, from 0 to 100: tcframe's `OK` with `%`.
    Percent,
    /// The grade in testlib's `_pc`, whose worth the contest decides.
    Partial,
}

impl Score {
    /// A score, unless `value` is infinite or NaN.
    pub fn new(value: f64, kind: ScoreKind) -> Option<Self> {
        value.is_finite().then_some(Self { value, kind })
    }

    pub(crate) fn parse(text: &str, kind: ScoreKind) -> Option<Self> {
        Self::new(text.trim().parse().ok()?, kind)
    }

    /// The number as the judge gave it.
    pub fn value(self) -> f64 {
        self.value
    }

    /// What the number measures.
    pub fn kind(self) -> ScoreKind {
        self.kind
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(formatter)
    }
}
