//! Holds every submission to its label, under a time limit that may first have to be inferred.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{ensure, Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use runner::Limits;
use trial::Overall;

use crate::jury::Jury;
use crate::package::TimeLimit;
use crate::record::{Record, Round};
use crate::table::Table;

/// The limit on the games that the real limit is inferred from.
const PROVISIONAL_TIME: Duration = Duration::from_secs(30);

impl Jury {
    /// Judges the package's submissions side by side, and prints a row for each, in order.
    ///
    /// The standing is `Won` if each that could be run gets what its label allows.
    pub fn judge_submissions(&self) -> Result<Overall> {
        ensure!(
            !self.package.submissions.is_empty(),
            "the package has no submissions; give a COMMAND after `--` to judge that"
        );
        let mut records = self.records();
        let progress = progress_bar(records.len() * self.package.cases.len())?;
        let limits = self.settle_limits(&mut records, &progress)?;
        let round = Round {
            jury: self,
            limits,
            progress: &progress,
        };
        let mut table = Table::new(self);
        progress.suspend(|| table.heading(limits))?;
        let judge = |mut record| Ok((Record::judge(&mut record, &round)?, record));
        self.in_order(records, judge, |(finding, record)| {
            progress.inc(record.games.iter().filter(|game| game.is_none()).count() as u64);
            progress.suspend(|| table.row(&record, &finding))?;
            Ok(
                match self.options.fails_fast && table.standing() != Overall::Passed {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                },
            )
        })?;
        progress.finish_and_clear();
        table.finish()
    }

    /// The limits for a solution from outside the package.
    pub(crate) fn guest_limits(&self) -> Result<Limits> {
        let timed = self
            .package
            .submissions
            .iter()
            .map(|it| it.timed_cases.len());
        self.settle_limits(&mut self.records(), &progress_bar(timed.sum())?)
    }

    fn records(&self) -> Vec<Record<'_>> {
        let submissions = self.package.submissions.iter();
        submissions
            .map(|it| Record::new(it, self.package.cases.len()))
            .collect()
    }

    /// The games that an inference takes stay in `records`, as they are within the limit it gives.
    fn settle_limits(&self, records: &mut [Record], progress: &ProgressBar) -> Result<Limits> {
        let (multiplier, step) = match self.package.time_limit {
            TimeLimit::Given(time) => return Ok(self.limits(time)),
            TimeLimit::Inferred { multiplier, step } => (multiplier, step),
        };
        let round = Round {
            jury: self,
            limits: self.limits(PROVISIONAL_TIME),
            progress,
        };
        let mut slowest = None;
        self.in_order(
            records,
            |record| record.time(&round),
            |time| {
                slowest = slowest.max(time);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        let slowest = slowest.context(
            "the package states no time limit, and no submission that would set it could be \
             judged; give one with --time-limit",
        )?;
        Ok(self.limits(inferred_limit(slowest, multiplier, step)))
    }
}

fn inferred_limit(slowest: Duration, multiplier: f64, step: Duration) -> Duration {
    let steps = (slowest.div_duration_f64(step) * multiplier)
        .ceil()
        .max(1.0);
    step.saturating_mul(steps as u32)
}

/// It shows only on a terminal.
fn progress_bar(games: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?;
    let bar = ProgressBar::new(games as u64).with_style(style);
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inferred_limit_is_the_least_multiple_of_the_step_that_is_enough() {
        let millis = Duration::from_millis;
        for (slowest, multiplier, step, limit) in [
            (0, 5.0, 1000, 1000),
            (500, 2.0, 1000, 1000),
            (501, 2.0, 1000, 2000),
            (410, 5.0, 1000, 3000),
            (310, 2.0, 250, 750),
        ] {
            assert_eq!(
                inferred_limit(millis(slowest), multiplier, millis(step)),
                millis(limit)
            );
        }
    }
}
