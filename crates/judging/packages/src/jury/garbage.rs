//! Tries the output validator on worthless output.
//!
//! The runner does so only after a win that differs from the answer, and a package whose
//! submissions all print the answer would hide a validator that accepts anything.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use package_formats::worth::{points, Worth};
use package_formats::{Remark, Severity, Topic};
use runner::text::shown;
use runner::{CaseText, Outcome};

use super::checks::verdict_or_failure;
use super::Jury;

const GARBAGE: &[u8] = b"%garbage%\n";
const MAX_FLAG_LISTS: usize = 16;
/// A validator may loop at the end of its input, so it gets little time for each reply.
const REPLY_TIME: Duration = Duration::from_secs(3);

impl Jury {
    /// What is wrong with how the validator takes garbage, or else an empty output.
    pub(super) fn try_garbage(&self) -> Result<Option<Remark>> {
        if self.interactor.is_none() && self.checker.is_none() {
            return Ok(None);
        }
        let cases = self.cases_to_try();
        let remark = |severity: Severity, text| Ok(Some(severity.on(Topic::Audit, text)));
        let mut crash = None;
        for &case in &cases {
            let name = shown(&self.package.cases[case].name);
            match self.judge_output(case, GARBAGE)? {
                Ok(outcome) if self.is_full_reward(case, &outcome)? => {
                    let text = format!(
                        "the output validator accepts garbage on {name}, so its acceptance shows nothing"
                    );
                    return remark(Severity::Unchecked, text);
                }
                Ok(outcome) if self.scores_a_rejection(case, &outcome) => {
                    let text = format!(
                        "given garbage on {name}, the output validator rejects it, but writes a score file"
                    );
                    return remark(Severity::Broken, text);
                }
                Ok(_) => {}
                Err(failure) => crash = Some(format!("given garbage on {name}, {failure}")),
            }
        }
        if self.rewards_silence(&cases)? {
            let text =
                "the output validator accepts an empty output, so its acceptance shows little";
            return remark(Severity::Unchecked, text.to_owned());
        }
        crash.map_or(Ok(None), |text| remark(Severity::Warning, text))
    }

    /// The first case with each list of arguments, since a validator may act on those, and the last.
    fn cases_to_try(&self) -> Vec<usize> {
        let flags = |case: &&usize| &self.package.cases[**case].output_validator_flags;
        let firsts = self.selected.iter().unique_by(flags).take(MAX_FLAG_LISTS);
        let cases = firsts.chain(self.selected.last());
        cases.copied().dedup().collect()
    }

    /// The format forbids that, except where a scored problem ignores a case's score.
    pub(super) fn scores_a_rejection(&self, case: usize, outcome: &Outcome) -> bool {
        outcome.verdict == runner::Verdict::WrongAnswer
            && outcome.feedback.has_score_file
            && !(self.package.is_scored && self.package.cases[case].worth == Worth::Nothing)
    }

    /// Nothing may be a right output on some case, so it has to win on all of `cases`.
    fn rewards_silence(&self, cases: &[usize]) -> Result<bool> {
        let mut is_any_answer = false;
        for &case in cases {
            match self.judge_output(case, b"")? {
                Ok(outcome) if self.is_full_reward(case, &outcome)? => {}
                _ => return Ok(false),
            }
            is_any_answer |= !self.answer(case)?.trim_ascii().is_empty();
        }
        Ok(is_any_answer || self.interactor.is_some())
    }

    /// Whether `outcome` is as good as that of the answer. A validator that scores may accept
    /// anything, for fewer points.
    fn is_full_reward(&self, case: usize, outcome: &Outcome) -> Result<bool> {
        if !outcome.is_accepted() || outcome.score.is_none() {
            return Ok(outcome.is_accepted());
        }
        if points(outcome) == 0.0 || self.interactor.is_some() {
            return Ok(false);
        }
        let of_answer = self.judge_output(case, &self.answer(case)?)?;
        Ok(of_answer.is_ok_and(|it| it.score == outcome.score))
    }

    fn answer(&self, case: usize) -> Result<Vec<u8>> {
        Ok(CaseText::read(&self.files[case])?
            .answer
            .unwrap_or_default())
    }

    fn judge_output(&self, case: usize, output: &[u8]) -> Result<Result<Outcome, String>> {
        let limits = self.limits(REPLY_TIME).with_judge_time(REPLY_TIME);
        let judge = self.judge(&self.package.cases[case]);
        verdict_or_failure(judge.judge_output(&self.files[case], output, limits))
    }
}
