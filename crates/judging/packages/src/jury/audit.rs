//! Checks a whole package: its own files, and every submission against its label.

use anyhow::{ensure, Result};
use package_formats::{Format, Remark, Severity, TimeLimit, Topic};
use trial::{Overall, Sink};

use super::checks::Checks;
use super::record::{Record, Round};
use super::teller::Teller;
use super::{Depth, Jury, Lack};
use crate::event::{Event, LabelStatus};

impl Jury {
    /// Checks the package, and holds its submissions to their labels side by side.
    ///
    /// It passes if nothing failed, and nothing went unchecked but what the summary states.
    pub fn judge_submissions(&self, sink: Sink<Event>) -> Result<Overall> {
        let submissions = &self.package.submissions;
        ensure!(!submissions.is_empty(), Lack::Submissions);
        self.builder.check_confinement()?;
        let mut teller = Teller::new(sink, self.options.fails_fast);
        teller.summary.shortcuts = self.shortcuts();
        if self.has_all_cases() {
            teller.tell_remarks(&self.package, &[Topic::Judging, Topic::Cases, Topic::Audit])?;
        } else {
            teller.tell_remarks(&self.package, &[Topic::Judging])?;
        }
        let rows = submissions.iter();
        let rows = rows.map(|it| [it.path.clone(), it.label.name.clone()]);
        teller.tell(Event::Planned(self.plan(rows.collect())))?;
        if let Some(remark) = self.try_garbage()? {
            teller.tell(Event::Remarked(remark))?;
        }
        if self.checks_files() && !teller.is_over() {
            teller.during(|relay| Checks { jury: self, relay }.run())?;
        }

        let mut records = Vec::from_iter(submissions.iter().map(|it| Record::new(self, it)));
        let limits = if self.has_all_cases() {
            self.settle_limits(&mut records, &mut teller, |record, round| {
                record.play_fast_cases(round)?;
                record.settle_if_all_fast(round)
            })?
        } else {
            self.limits_alone(&mut teller)?
        };
        teller.during(|relay| {
            let round = Round { limits, relay };
            self.all(&mut records, |record| record.settle(&round))
        })?;
        if !teller.is_over() {
            for remark in self.closing_remarks(&records) {
                teller.tell(Event::Remarked(remark))?;
            }
        }
        Ok(teller.finish()?)
    }

    fn checks_files(&self) -> bool {
        self.options.depth != Depth::Quick && self.has_all_cases()
    }

    fn shortcuts(&self) -> Vec<&'static str> {
        let (validation, submissions) = (&self.package.validation, &self.package.submissions);
        let has_upper_margin = submissions.iter().any(|it| !it.slow_cases.is_empty());
        let checks = [
            (true, "the input validators"),
            (!validation.tests.is_empty(), "the validators' tests"),
            (has_upper_margin, "the time limit's upper margin"),
        ];
        let left_out = checks.into_iter().filter(|it| it.0 && !self.checks_files());
        left_out.map(|(_, name)| name).collect()
    }

    /// What only all the submissions together show.
    fn closing_remarks(&self, records: &[Record]) -> Vec<Remark> {
        let mut remarks = Vec::new();
        let models = Vec::from_iter(records.iter().filter(|it| it.submission.is_model));
        let is_skipped = |record: &&Record| matches!(record.status, Some(LabelStatus::Skipped(_)));
        if models.is_empty() {
            let text = "the package has no accepted submission";
            remarks.push(Severity::Broken.on(Topic::Audit, text));
        } else if models.iter().all(is_skipped) {
            let text = "every accepted submission was skipped";
            remarks.push(Severity::Unchecked.on(Topic::Audit, text));
        }
        if self.package.validation.forbids_scores && records.iter().any(|it| it.has_score_file) {
            let text = match self.package.format {
                Format::KattisLegacy => "`validation` in problem.yaml lacks `score`",
                _ => "`type` in problem.yaml lacks `scoring`",
            };
            let text = format!("the validator writes a score, but {text}");
            remarks.push(Severity::Broken.on(Topic::Audit, text));
        }
        let slowest = records
            .iter()
            .filter_map(|it| Some((it.slowest_fast_game()?, it.submission)));
        let slowest = slowest.max_by_key(|(game, _)| *game);
        if let (Some((game, submission)), TimeLimit::Given(limit)) = (slowest, self.time_limit()) {
            remarks.extend(self.lower_margin(submission, game, limit));
        }
        remarks
    }
}
