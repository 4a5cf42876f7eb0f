//! The time limit against the times of the submissions: its inference, and its two margins.

use std::time::Duration;

use anyhow::Result;
use package_formats::label::Scope;
use package_formats::{Remark, Severity, Submission, TimeLimit, Topic};
use runner::text::shown;
use runner::Limits;

use super::record::{Record, Round};
use super::teller::Teller;
use super::{Depth, Jury, Lack};
use crate::event::Event;

/// The limit on the games that the real limit is inferred from.
const PROVISIONAL_TIME: Duration = Duration::from_secs(30);

impl Jury {
    /// The limits of the games. If the time limit has to be inferred, `time` is called on each of
    /// the `records` to play the games that it follows from. Those are within it, so they count.
    pub(super) fn settle_limits(
        &self,
        records: &mut [Record],
        teller: &mut Teller,
        time: impl Fn(&mut Record, &Round) -> Result<()> + Sync,
    ) -> Result<Limits> {
        let step = match self.time_limit() {
            TimeLimit::Given(time) => return Ok(self.limits(time)),
            TimeLimit::Inferred { step } => step,
        };
        self.builder.check_confinement()?;
        let limits = self.limits(PROVISIONAL_TIME);
        teller.during(|relay| {
            let round = Round { limits, relay };
            self.all(&mut *records, |record| time(record, &round))
        })?;
        if teller.is_over() {
            return Ok(limits);
        }
        let slowest = records.iter().filter_map(Record::slowest_fast_game).max();
        let (slowest, _) = slowest.ok_or(Lack::TimeLimit)?;
        let margin = self.package.limits.margins.map_or(1.0, |it| it.lower);
        let time = inferred_limit(slowest, margin, step);
        teller.tell(Event::Inferred(time))?;
        Ok(self.limits(time))
    }

    /// The limits for games other than those of a whole audit.
    pub(super) fn limits_alone(&self, teller: &mut Teller) -> Result<Limits> {
        let submissions = self.package.submissions.iter();
        let mut records = Vec::from_iter(submissions.map(|it| Record::unsaved(self, it)));
        self.settle_limits(&mut records, teller, |record, round| {
            record.play_fast_cases(round)
        })
    }

    /// How long a submission that has to time out must be seen to run, if that is checked.
    pub(super) fn upper_bound(&self, limit: Duration) -> Option<Duration> {
        if self.options.depth == Depth::Quick || !self.has_all_cases() {
            return None;
        }
        Some(limit.mul_f64(self.package.limits.margins?.upper))
    }

    /// Whether the `slowest` game that had to end in time, on this case, was too near the limit.
    pub(super) fn lower_margin(
        &self,
        submission: &Submission,
        (slowest, case): (Duration, usize),
        limit: Duration,
    ) -> Option<Remark> {
        let margin = self.package.limits.margins?.lower;
        if slowest.mul_f64(margin) <= limit {
            return None;
        }
        Some(self.on_margin(format!(
            "{} takes {slowest:.2?} on {}, but the time limit of {limit:?} has to be {margin} \
             times that",
            shown(&submission.path),
            shown(&self.package.cases[case].name),
        )))
    }

    /// That a submission's `slowest` game in `scope` did not reach the upper `bound`.
    pub(super) fn upper_margin(
        &self,
        submission: &Submission,
        scope: &Scope,
        slowest: Duration,
        bound: Duration,
    ) -> Remark {
        self.on_margin(format!(
            "{} takes at most {slowest:.2?}{}, but has to take {bound:.2?} to time out by a \
             safe margin",
            shown(&submission.path),
            scope.place(),
        ))
    }

    fn on_margin(&self, text: String) -> Remark {
        match self.options.time_limit {
            Some(_) => Severity::Warning.on(Topic::Audit, text),
            None => Severity::Broken.on(Topic::Audit, text),
        }
    }
}

fn inferred_limit(slowest: Duration, multiplier: f64, step: Duration) -> Duration {
    let steps = (slowest.div_duration_f64(step) * multiplier)
        .ceil()
        .max(1.0);
    step.saturating_mul(steps as u32)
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
