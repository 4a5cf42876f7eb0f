//! What comes of a game: its outcome, its figures and its dialogue.

use std::time::Duration;

use crate::remedy::Remedy;
use crate::transcript::Transcript;
use crate::unjudged::Unjudged;
use crate::verdict::{Decision, Outcome};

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
    /// All that the interactor and the checker had to say, made safe to print.
    pub message: Vec<String>,
    /// What the user might change, if the verdict may be owed to a setting.
    pub remedy: Option<Remedy>,
    /// The interactor accepted and wrote its output file, but there was no checker to read it.
    pub is_output_unchecked: bool,
}

impl Report {
    /// Adds a judge's message and, unless the game is lost already, its verdict and score.
    pub(crate) fn take_in(&mut self, decision: Decision) {
        let outcome = &mut self.outcome;
        match decision.fault() {
            _ if !outcome.is_accepted() => {}
            Some(fault) => *outcome = Outcome::new(Some(fault), outcome.questions),
            None => {
                outcome.score = decision.score.or(outcome.score);
                if !decision.reason.is_empty() {
                    outcome.reason = decision.reason;
                }
            }
        }
        self.message.extend(decision.message);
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
