//! Tries a judge on worthless output before its acceptance is believed.
//!
//! Exit code 0 is also what a program gives when it takes its files in another order, or prints
//! its verdict. No list of conventions is complete, but a judge that is misread accepts anything.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use itertools::Itertools;

use crate::compare::Comparison;
use crate::limits::Limits;
use crate::remedy::Remedy;
use crate::unjudged::{JudgeRole, Unjudged};
use crate::verdict::Outcome;

const GARBAGE: &str = "%garbage%";
/// Far apart, of both signs and both parities, so that no real condition holds for both.
const WILD_NUMBERS: [&str; 2] = ["1987654321", "-1876543210"];
/// Garbage follows the layout of this much of the contestant's output.
const MAX_LAYOUT_BYTES: usize = 1 << 16;
/// A judge may loop at the end of its input, so a try gets only twice the game's time and this.
const SPARE_TIME: Duration = Duration::from_secs(1);
const MAX_TIME: Duration = Duration::from_secs(10);

/// What a judge has yet to show in this run. Clones share it.
#[derive(Clone, Debug, Default)]
pub(super) struct Trust(Arc<Mutex<Shown>>);

#[derive(Debug, Default)]
struct Shown {
    rejects_garbage: bool,
    rejects_wild_numbers: bool,
}

/// A game that the judge accepted.
pub(super) struct Win<'a> {
    pub role: JudgeRole,
    pub outcome: &'a Outcome,
    pub limits: Limits,
    pub duration: Duration,
    /// Whether the judge accepted by no more than an exit with 0.
    pub is_by_default: bool,
}

impl Trust {
    /// For a judge that needs no trying.
    pub fn complete() -> Self {
        Self(Arc::new(Mutex::new(Shown {
            rejects_garbage: true,
            rejects_wild_numbers: true,
        })))
    }

    /// Fails if `judge` rewards a worthless output as it did the contestant's different `output`.
    pub fn check(
        &self,
        win: Win,
        output: impl FnOnce() -> Result<Vec<u8>, Unjudged>,
        judge: impl Fn(&[u8], Limits) -> Result<Outcome, Unjudged>,
    ) -> Result<(), Unjudged> {
        let is_reward = win.outcome.score.is_none_or(|score| score.value() != 0.0);
        if !win.outcome.is_accepted() || !is_reward {
            return Ok(());
        }
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // A judge that prints its verdict may crash on garbage, and so seem to reject it.
        let needs_numbers = !shown.rejects_wild_numbers && may_hold_a_verdict(&win);
        if shown.rejects_garbage && !needs_numbers {
            return Ok(());
        }
        let output = output()?;
        let time = (2 * win.duration + SPARE_TIME).min(MAX_TIME);
        let limits = win.limits.with_judge_time_in_all(time);
        let rewards = |worthless: &[u8]| match judge(worthless, limits) {
            Ok(it) if it.is_accepted() && it.score == win.outcome.score => Ok(Some(it)),
            Ok(_) | Err(Unjudged::Judge(_)) => Ok(None),
            Err(other) => Err(other),
        };
        if !shown.rejects_garbage {
            let mut is_each_tried = true;
            for (name, worthless) in [("garbage", garbage(&output)), ("an empty output", vec![])] {
                if Comparison::default()
                    .first_difference(&worthless, &output)
                    .is_none()
                {
                    is_each_tried = false;
                } else if let Some(reward) = rewards(&worthless)? {
                    return Err(untrustworthy(win.role, name, reward));
                }
            }
            shown.rejects_garbage = is_each_tried;
        }
        if let (true, Some(start)) = (needs_numbers, before_last_number(&output)) {
            let [high, low] = WILD_NUMBERS.map(|it| [start, it.as_bytes(), b"\n"].concat());
            if rewards(&high)?.is_some() {
                if let Some(reward) = rewards(&low)? {
                    return Err(untrustworthy(win.role, "any last number", reward));
                }
            }
            shown.rejects_wild_numbers = true;
        }
        Ok(())
    }
}

/// Whether the judge said something other than testlib's `ok`, and exited with 0.
fn may_hold_a_verdict(win: &Win) -> bool {
    let said = &win.outcome.feedback.lines;
    let is_testlib = |line: &String| line == "ok" || line.starts_with("ok ");
    win.is_by_default
        && win.outcome.score.is_none()
        && !said.is_empty()
        && !said.iter().any(is_testlib)
}

/// Garbage in place of each token, so that a judge finds as many lines and tokens as it reads.
fn garbage(output: &[u8]) -> Vec<u8> {
    let layout = String::from_utf8_lossy(&output[..output.len().min(MAX_LAYOUT_BYTES)]);
    let line = |line: &str| line.split_whitespace().map(|_| GARBAGE).join(" ") + "\n";
    match layout.trim() {
        "" => line(GARBAGE).into_bytes(),
        _ => layout.lines().map(line).join("").into_bytes(),
    }
}

/// All of `output` but its last token, if that is a number.
fn before_last_number(output: &[u8]) -> Option<&[u8]> {
    let output = output.trim_ascii_end();
    let last = output.rsplit(u8::is_ascii_whitespace).next()?;
    str::from_utf8(last).ok()?.parse::<f64>().ok()?;
    output.strip_suffix(last)
}

fn untrustworthy(role: JudgeRole, worthless: &str, reward: Outcome) -> Unjudged {
    let causes = match role {
        JudgeRole::Checker => "takes its files in another order",
        JudgeRole::Interactor => "leaves the verdict to a checker",
    };
    let problem = format!(
        "accepts {worthless} too, so its acceptance shows nothing. It probably {causes}, \
         gives its verdict in words and not by its exit code, or does not check what it reads"
    );
    let failure = role.failed(problem).with_remedy(Remedy::OtherStyle);
    failure.with_message(reward.feedback.lines).into()
}
