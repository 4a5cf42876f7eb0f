//! Keeps an interactor's time, and tells a slow interactor from a contestant that asks for ever.
//!
//! The contestant is not charged for waiting, so its own limits would take minutes to end an
//! endless run of replies of a millisecond each. But time alone cannot tell that from a long, right
//! dialogue. So the interactor's time counts against the contestant only while it seems endless.

use std::time::Duration;

use crate::limits::Limits;
use crate::remedy::Remedy;
use crate::unjudged::{JudgeRole::Interactor, Unjudged};

pub(super) struct ThinkingClock {
    limits: Limits,
    on_this_reply: Duration,
    on_endless_asking: Duration,
    in_all: Duration,
}

impl ThinkingClock {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            on_this_reply: Duration::ZERO,
            on_endless_asking: Duration::ZERO,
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
            format!(
                "took more than {for_all:?} in all, so it is slow or the contestant asks for ever"
            )
        } else {
            return Ok(());
        };
        Err(Interactor
            .failed(failure)
            .with_remedy(Remedy::LongerJudgeTime)
            .into())
    }

    /// One side spoke.
    pub fn end_reply(&mut self, seems_endless: bool) {
        let time = std::mem::take(&mut self.on_this_reply);
        if seems_endless {
            self.on_endless_asking += time;
        }
    }

    /// The limit, if endless asking has gone past it by more than the machine's `load` explains.
    pub fn spent_limit(&self, load: impl FnOnce() -> Duration) -> Option<Duration> {
        let limit = self.limits.judge_time();
        let over = self.on_endless_asking.checked_sub(limit)?;
        // Beyond this the interactor would soon be blamed for its time in all.
        (over > limit.saturating_mul(4) || over > load()).then_some(limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_endless_asking_runs_out_on_the_contestant() {
        for (reply_ms, seems_endless, load_s, expected) in [
            (1, true, 0, "contestant at 10 s"),
            (1, false, 0, "interactor at 60 s"),
            (1, true, 5, "contestant at 15 s"),
            (1, true, 1_000, "contestant at 50 s"),
            (500, true, 0, "contestant at 10 s"),
            (500, false, 0, "interactor at 60 s"),
            (11_000, false, 0, "interactor at 11 s"),
        ] {
            let mut clock = ThinkingClock::new(Limits::of_statement(1, 64));
            let loser = loop {
                if clock.charge(Duration::from_millis(reply_ms)).is_err() {
                    break "interactor";
                }
                clock.end_reply(seems_endless);
                if clock.spent_limit(|| Duration::from_secs(load_s)).is_some() {
                    break "contestant";
                }
            };
            assert_eq!(format!("{loser} at {} s", clock.in_all.as_secs()), expected);
        }
    }
}
