//! Totals over the reports of several games.

use std::fmt;
use std::time::Duration;

use runner::Report;

/// How a whole run went, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overall {
    /// All that was judged holds.
    Passed,
    /// Something does not.
    Failed,
    /// Something could not be judged.
    Unjudged,
}

/// Totals over several games. It displays as one line.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// How many cases got a verdict.
    pub played: usize,
    /// How many of them were accepted.
    pub won: usize,
    /// How many more could not be judged.
    pub unjudged: usize,
    /// How many more were only shown, having no answer to compare with.
    pub unanswered: usize,
    /// The most questions in one game.
    pub most_questions: usize,
    /// The most CPU time in one game, or wall-clock time where CPU time is not measured.
    pub slowest: Duration,
    /// The most memory in one game, where it is measured.
    pub peak_kib: Option<u64>,
    total_questions: usize,
    total_score: Option<f64>,
    /// The games were ordinary ones, which have no questions.
    pub(crate) hides_questions: bool,
}

impl Summary {
    /// Counts one more game.
    pub fn add(&mut self, report: &Report) {
        self.played += 1;
        self.won += usize::from(report.outcome.is_accepted());
        self.most_questions = self.most_questions.max(report.outcome.questions);
        self.total_questions += report.outcome.questions;
        self.slowest = self
            .slowest
            .max(report.cpu_time.unwrap_or(report.wall_time));
        if let Some(score) = report.outcome.score {
            *self.total_score.get_or_insert(0.0) += score.value();
        }
        self.peak_kib = self.peak_kib.max(report.peak_kib);
    }

    /// How the games went. A case with no answer counts for nothing.
    pub fn overall(&self) -> Overall {
        if self.unjudged > 0 {
            Overall::Unjudged
        } else if self.won < self.played {
            Overall::Failed
        } else {
            Overall::Passed
        }
    }

    /// The mean number of questions in a game, or 0 before the first.
    pub fn mean_questions(&self) -> f64 {
        self.total_questions as f64 / self.played.max(1) as f64
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} of {} cases won", self.won, self.played)?;
        if let Some(total) = self.total_score {
            // Rounding hides the noise of adding binary fractions.
            write!(formatter, "; total score {}", (total * 1e6).round() / 1e6)?;
        }
        if !self.hides_questions && self.played > 0 {
            let (most, mean) = (self.most_questions, self.mean_questions());
            write!(formatter, "; questions: most {most}, mean {mean:.2}")?;
        }
        if self.played > 0 {
            write!(formatter, "; slowest {} ms", self.slowest.as_millis())?;
        }
        if let Some(kib) = self.peak_kib {
            write!(formatter, "; peak memory {:.1} MiB", kib as f64 / 1024.0)?;
        }
        if self.unanswered > 0 {
            write!(
                formatter,
                "; {} more with no answer to compare with",
                self.unanswered
            )?;
        }
        if self.unjudged > 0 {
            write!(formatter, "; {} more could not be judged", self.unjudged)?;
        }
        Ok(())
    }
}
