//! What a case is worth, and how scores are compared.

use std::ops::RangeInclusive;

use runner::{Outcome, Score, ScoreKind};

/// How one case is scored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Worth {
    /// It has no score, whatever the validator says.
    #[default]
    Nothing,
    /// Only its group has a score, so the validator must give none.
    PassFail,
    /// What the validator gives, if it gives any.
    Optional,
    /// These scores, unless the validator gives one.
    Usually { accepted: f64, rejected: f64 },
    /// What the validator has to give on accepting, of either sign.
    Due { rejected: f64 },
    /// This score, unless the validator gives less.
    UpTo(f64),
    /// As `UpTo`, but the validator gives a percentage.
    PercentOf(f64),
    /// What the validator has to give on accepting, which is not negative.
    Unbounded,
}

impl Worth {
    /// The case's points, or what is wrong with the score that the validator has `given`.
    pub fn points(self, is_accepted: bool, given: Option<Score>) -> Result<Option<f64>, String> {
        use ScoreKind::{Multiplier, Points};
        let points = match (self, given.map(|it| (it.kind(), it.value()))) {
            (Self::Nothing, _) | (Self::PassFail | Self::Optional, None) => return Ok(None),
            (Self::Usually { rejected, .. } | Self::Due { rejected }, _) if !is_accepted => {
                rejected
            }
            _ if !is_accepted => 0.0,
            (Self::PassFail, _) => return Err("gave a score on a case that has none".to_owned()),
            (_, None) => self
                .full()
                .ok_or("accepted, but wrote no score.txt, which is due on this case")?,
            (Self::UpTo(full), Some((Multiplier, part))) if (0.0..=1.0).contains(&part) => {
                full * part
            }
            (Self::UpTo(_), Some((Multiplier, part))) => {
                return Err(format!("gave the multiplier {part}, not one from 0 to 1"))
            }
            (Self::PercentOf(full), Some((Points, percent))) => full * percent / 100.0,
            (_, Some((Points, points))) => points,
            (_, Some((Multiplier, _))) => {
                return Err("gave a multiplier on a case that has no maximum".to_owned())
            }
            _ => return Err("gave a grade with `_pc`, which is not supported".to_owned()),
        };
        let range = 0.0..=self.full().unwrap_or(f64::INFINITY);
        let is_bounded = matches!(self, Self::UpTo(_) | Self::PercentOf(_) | Self::Unbounded);
        if is_bounded && !is_within(points, &range) {
            let most = range.end();
            return Err(format!(
                "gave {points} points, which is not from 0 to {most}"
            ));
        }
        Ok(Some(points))
    }

    /// Whether `points` are plainly fewer than the case can give.
    pub fn is_above(self, points: f64) -> bool {
        match self.full() {
            Some(full) => points < full && !is_close(points, full),
            None => false,
        }
    }

    fn full(self) -> Option<f64> {
        match self {
            Self::Usually { accepted: full, .. } | Self::UpTo(full) | Self::PercentOf(full) => {
                Some(full)
            }
            _ => None,
        }
    }
}

/// Whether two scores differ only by rounding.
pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 * a.abs().min(b.abs()).max(1.0)
}

pub fn is_within(points: f64, range: &RangeInclusive<f64>) -> bool {
    is_close(points, points.max(*range.start()).min(*range.end()))
}

/// The score of an outcome, which is 0 if it has none.
pub fn points(outcome: &Outcome) -> f64 {
    outcome.score.map_or(0.0, Score::value)
}

/// Shares of a group's points add up to the whole only within rounding.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

#[cfg(test)]
mod tests {
    use super::ScoreKind::{Multiplier, Partial, Points};
    use super::*;

    #[test]
    fn a_case_scores_only_what_it_can() {
        let usually = Worth::Usually {
            accepted: 3.0,
            rejected: -1.0,
        };
        let due = Worth::Due { rejected: 0.0 };
        assert_eq!(usually.points(false, None), Ok(Some(-1.0)));
        for (worth, given, expected) in [
            (Worth::Nothing, Some((Points, 5.0)), Some(None)),
            (Worth::PassFail, Some((Points, 5.0)), None),
            (Worth::Optional, None, Some(None)),
            (Worth::Optional, Some((Points, 5.0)), Some(Some(5.0))),
            (usually, None, Some(Some(3.0))),
            (usually, Some((Points, 9.0)), Some(Some(9.0))),
            (usually, Some((Partial, 1.0)), None),
            (due, Some((Points, -2.0)), Some(Some(-2.0))),
            (due, None, None),
            (Worth::UpTo(8.0), Some((Multiplier, 0.25)), Some(Some(2.0))),
            (Worth::UpTo(0.0), Some((Multiplier, 2.0)), None),
            (Worth::UpTo(8.0), Some((Points, 9.0)), None),
            (Worth::UpTo(8.0), Some((Points, -1.0)), None),
            (Worth::PercentOf(8.0), Some((Points, 50.0)), Some(Some(4.0))),
            (Worth::Unbounded, Some((Points, 1e9)), Some(Some(1e9))),
            (Worth::Unbounded, Some((Multiplier, 1.0)), None),
            (Worth::Unbounded, None, None),
        ] {
            let score = given.and_then(|(kind, value)| Score::new(value, kind));
            let points = worth.points(true, score).ok();
            assert_eq!(points, expected, "{worth:?} {given:?}");
        }
    }
}
