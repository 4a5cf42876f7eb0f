//! What comes of a game: its outcome, its figures and its dialogue.

use std::time::Duration;

use crate::remedy::Remedy;
use crate::transcript::Transcript;
use crate::unjudged::Unjudged;
use crate::verdict::Outcome;

/// All that is known of a program's game. Over several passes, each figure is the largest.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The verdict, its reason, the number of questions and the score.
    pub outcome: Outcome,
    /// The contestant's CPU time, on systems where it is measured.
    pub cpu_time: Option<Duration>,
    /// Wall-clock time, less the judge's thinking.
    pub wall_time: Duration,
    /// The contestant's peak resident memory, on systems where it is measured.
    pub peak_kib: Option<u64>,
    /// How much the contestant wrote to standard output.
    pub output_bytes: u64,
    /// The whole dialogue.
    pub transcript: Transcript,
    /// The last lines of the contestant's standard error, made safe to print.
    pub stderr_tail: Vec<String>,
    /// What the user might change, if the verdict may be owed to a setting.
    pub remedy: Option<Remedy>,
}

impl Report {
    /// A copy, but with an empty dialogue.
    pub fn without_transcript(&self) -> Self {
        Self {
            outcome: self.outcome.clone(),
            transcript: Transcript::new(),
            stderr_tail: self.stderr_tail.clone(),
            ..*self
        }
    }

    /// A whole copy. It can fail, since a long dialogue is in a file.
    pub fn try_clone(&mut self) -> std::io::Result<Self> {
        Ok(Self {
            transcript: self.transcript.try_clone()?,
            ..self.without_transcript()
        })
    }

    /// The report of a judge's `outcome` on an output that no program wrote.
    pub(crate) fn without_contestant(outcome: Outcome) -> Self {
        Self {
            outcome,
            cpu_time: None,
            wall_time: Duration::ZERO,
            peak_kib: None,
            output_bytes: 0,
            transcript: Transcript::new(),
            stderr_tail: Vec::new(),
            remedy: None,
        }
    }

    /// This pass's report, with the figures of the `earlier` passes.
    pub(crate) fn after_pass(mut self, earlier: &Self) -> Self {
        self.outcome.questions += earlier.outcome.questions;
        self.cpu_time = self.cpu_time.max(earlier.cpu_time);
        self.wall_time = self.wall_time.max(earlier.wall_time);
        self.peak_kib = self.peak_kib.max(earlier.peak_kib);
        self.output_bytes = self.output_bytes.max(earlier.output_bytes);
        self
    }

    /// Has `play` record into a new transcript, and puts that in the report or beside the error.
    pub(crate) fn recorded(
        play: impl FnOnce(&mut Transcript) -> Result<Self, Unjudged>,
    ) -> Result<Self, Unjudged> {
        let mut transcript = Transcript::new();
        match play(&mut transcript) {
            Ok(report) => Ok(Self {
                transcript,
                ..report
            }),
            Err(Unjudged::Judge(mut failure)) => {
                failure.transcript = transcript;
                Err(Unjudged::Judge(failure))
            }
            Err(other) => Err(other),
        }
    }
}
