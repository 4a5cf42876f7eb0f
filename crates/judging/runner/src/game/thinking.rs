//! Keeps an interactor's time, and tells a slow interactor from a contestant that asks for ever.
//!
//! The contestant is not charged for waiting, so its own limits would take minutes to end an
//! endless run of replies of a millisecond each. Many quick replies are the contestant's doing,
//! and a few slow ones the interactor's.

use std::time::Duration;

use crate::limits::Limits;
use crate::remedy::Remedy;
use crate::unjudged::{JudgeRole::Interactor, Unjudged};

const QUICK_REPLY: Duration = Duration::from_millis(250);

pub(super) struct ThinkingClock {
    limits: Limits,
    on_this_reply: Duration,
    on_quick_replies: Duration,
    in_all: Duration,
}

impl ThinkingClock {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            on_this_reply: Duration::ZERO,
            on_quick_replies: Duration::ZERO,
            in_all: Duration::ZERO,
        }
    }

    pub fn charge(&mut self, time: Duration) -> Result<(), Unjudged> {
        self.on_this_reply += time;
        self.in_all += time;
        let (for_one, for_all) = (self.limits.judge_time(), self.limits.judge_time_in_all());
        let failure = if self.on_this_reply > for_one {
            format!("was silent for {for_one:?}")
        } else if self.in_all > for_all {
            format!("took more than {for_all:?}")
        } else {
            return Ok(());
        };
        Err(Interactor
            .failed(failure)
            .with_remedy(Remedy::LongerJudgeTime)
            .into())
    }

    /// One side spoke. While the interactor `is_flooded` with output, any reply counts as quick.
    pub fn end_reply(&mut self, is_flooded: bool) {
        let time = std::mem::take(&mut self.on_this_reply);
        if time < QUICK_REPLY || is_flooded {
            self.on_quick_replies += time;
        }
    }

    /// The limit, if quick replies have gone past it by more than the machine's `load` explains.
    pub fn spent_limit(&self, load: impl FnOnce() -> Duration) -> Option<Duration> {
        let limit = self.limits.judge_time();
        let over = self.on_quick_replies.checked_sub(limit)?;
        // Beyond this the interactor would soon be blamed for its time in all.
        (over > limit.saturating_mul(4) || over > load()).then_some(limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_replies_run_out_on_the_contestant_and_slow_ones_on_the_interactor() {
        for (reply_ms, is_flooded, load_s, expected) in [
            (1, false, 0, "contestant at 10 s"),
            (200, false, 0, "contestant at 10 s"),
            (1, false, 5, "contestant at 15 s"),
            (1, false, 1_000, "contestant at 50 s"),
            (500, true, 0, "contestant at 10 s"),
            (500, false, 0, "interactor at 60 s"),
            (11_000, false, 0, "interactor at 11 s"),
        ] {
            let mut clock = ThinkingClock::new(Limits::of_statement(1, 64));
            let loser = loop {
                if clock.charge(Duration::from_millis(reply_ms)).is_err() {
                    break "interactor";
                }
                clock.end_reply(is_flooded);
                if clock.spent_limit(|| Duration::from_secs(load_s)).is_some() {
                    break "contestant";
                }
            };
            assert_eq!(format!("{loser} at {} s", clock.in_all.as_secs()), expected);
        }
    }
}
