//! Turns the results of cases into those of groups, and so of the submission.

use runner::{Outcome, Score, ScoreKind, Verdict};

/// A verdict with its score, which is 0 in a problem that has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    pub verdict: Verdict,
    pub score: f64,
}

impl Grade {
    pub fn of(outcome: &Outcome) -> Self {
        Self {
            verdict: outcome.verdict,
            score: outcome.score.map_or(0.0, Score::value),
        }
    }

    /// Shares of a group's points add up to the whole only within rounding.
    pub fn shown_score(&self) -> f64 {
        (self.score * 1e6).round() / 1e6
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// How one case is scored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Worth {
    /// It has no score, whatever the validator says.
    #[default]
    Nothing,
    /// Only its group has a score, so the validator must give none.
    PassFail,
    /// These scores, unless the validator gives one.
    Usually { accepted: f64, rejected: f64 },
    /// This score, unless the validator gives less.
    UpTo(f64),
    /// As `UpTo`, but the validator gives a percentage.
    PercentOf(f64),
    /// What the validator gives.
    Unbounded,
}

impl Worth {
    /// The case's score, or what is wrong with the one that the validator has `given`.
    pub fn score(
        self,
        is_accepted: bool,
        given: Option<(ScoreKind, f64)>,
    ) -> Result<Option<f64>, String> {
        use ScoreKind::{Multiplier, Points};
        let score = match (self, given) {
            (Self::Nothing, _) | (Self::PassFail, None) => return Ok(None),
            (Self::Usually { rejected, .. }, _) if !is_accepted => rejected,
            _ if !is_accepted => 0.0,
            (Self::PassFail, _) => return Err("gave a score on a case that has none".to_owned()),
            (_, None) => self
                .full()
                .ok_or("gave no score on a case that has no maximum")?,
            (Self::UpTo(full), Some((Multiplier, part))) => full * part,
            (Self::PercentOf(full), Some((Points, percent))) => full * percent / 100.0,
            (_, Some((Points, points))) => points,
            (_, Some((Multiplier, _))) => {
                return Err("gave a multiplier on a case that has no maximum".to_owned())
            }
            _ => return Err("gave a grade with `_pc`, which is not supported".to_owned()),
        };
        let most = self.full().unwrap_or(f64::INFINITY);
        let is_in_range = score >= 0.0 && (score <= most || is_close(score, most));
        match is_in_range || matches!(self, Self::Usually { .. }) {
            true => Ok(Some(score)),
            false => Err(format!(
                "gave {score} points, which is not from 0 to {most}"
            )),
        }
    }

    /// Whether `score` is less than the case can give.
    pub fn is_above(self, score: f64) -> bool {
        self.full()
            .is_some_and(|full| score < full && !is_close(score, full))
    }

    fn full(self) -> Option<f64> {
        match self {
            Self::Usually { accepted: full, .. } | Self::UpTo(full) | Self::PercentOf(full) => {
                Some(full)
            }
            Self::Nothing | Self::PassFail | Self::Unbounded => None,
        }
    }
}

/// Whether two scores differ only by rounding.
pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 * a.abs().min(b.abs()).max(1.0)
}

#[derive(Debug, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub method: Method,
    /// Earlier groups that must be accepted, or else this one is not judged and scores nothing.
    pub requires: Vec<String>,
}

#[derive(Debug)]
pub enum Member {
    /// A case, by its index in the package.
    Case(usize),
    Group(Group),
}

/// How a group's grade follows from those of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Method {
    pub verdict: VerdictMode,
    pub score: ScoreMode,
    /// Whether members after a rejected one are judged.
    pub continues: bool,
    pub accepts_if_any_accepted: bool,
    pub ignores_sample: bool,
    /// The score of the group if it is rejected, in place of what its members add up to.
    pub score_if_rejected: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictMode {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ScoreMode {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    AllOrNothing(f64),
}

/// The grades of one submission.
#[derive(Debug, Default)]
pub struct Grades<'a> {
    /// Each group that was reached, after the groups in it.
    pub groups: Vec<(&'a str, Grade)>,
    /// The cases that are not to be played, since a group that they require was not accepted.
    pub barred: Vec<usize>,
}

impl<'a> Grades<'a> {
    /// Grades `root`, calling `play` on just the cases that bear on its grade.
    pub fn of<E>(
        root: &'a Group,
        play: &mut impl FnMut(usize) -> Result<Grade, E>,
    ) -> Result<Self, E> {
        let mut grades = Self::default();
        grades.grade(root, play)?;
        Ok(grades)
    }

    pub fn overall(&self) -> Grade {
        self.groups.last().expect("the root is always graded").1
    }

    fn grade<E>(
        &mut self,
        group: &'a Group,
        play: &mut impl FnMut(usize) -> Result<Grade, E>,
    ) -> Result<Grade, E> {
        let grade = match self.failed_requirement(group) {
            Some(verdict) => {
                self.barred.extend(group.cases());
                Grade {
                    verdict,
                    score: 0.0,
                }
            }
            None => group.method.combine(&self.grade_members(group, play)?),
        };
        self.groups.push((&group.name, grade));
        Ok(grade)
    }

    fn failed_requirement(&self, group: &Group) -> Option<Verdict> {
        let is_required = |name| group.requires.iter().any(|required| required == name);
        let mut graded = self.groups.iter();
        let failed = graded.find(|&&(name, grade)| is_required(name) && !grade.is_accepted());
        failed.map(|(_, grade)| grade.verdict)
    }

    fn grade_members<E>(
        &mut self,
        group: &'a Group,
        play: &mut impl FnMut(usize) -> Result<Grade, E>,
    ) -> Result<Vec<Grade>, E> {
        let mut grades = Vec::new();
        for member in &group.members {
            let grade = match member {
                Member::Case(index) => play(*index)?,
                Member::Group(inner) => self.grade(inner, play)?,
            };
            let is_sample = matches!(member, Member::Group(inner) if inner.name == "sample");
            if is_sample && group.method.ignores_sample {
                continue;
            }
            grades.push(grade);
            if !grade.is_accepted() && !group.method.continues {
                break;
            }
        }
        Ok(grades)
    }
}

impl Group {
    /// The cases in this group and in those below it.
    pub fn cases(&self) -> Vec<usize> {
        let cases = self.members.iter().flat_map(|member| match member {
            Member::Case(index) => vec![*index],
            Member::Group(inner) => inner.cases(),
        });
        cases.collect()
    }
}

impl Method {
    fn combine(&self, grades: &[Grade]) -> Grade {
        let rejections = grades.iter().filter(|grade| !grade.is_accepted());
        let mut rejections = rejections.map(|grade| grade.verdict);
        let rejection = match self.verdict {
            _ if self.accepts_if_any_accepted && grades.iter().any(Grade::is_accepted) => None,
            VerdictMode::AlwaysAccept => None,
            VerdictMode::FirstError => rejections.next(),
            VerdictMode::WorstError => rejections.min_by_key(|&verdict| mildness(verdict)),
        };
        let scores = grades.iter().map(|grade| grade.score);
        let sum = scores.clone().fold(0.0, |sum, score| sum + score);
        let score = match self.score {
            ScoreMode::Sum => sum,
            ScoreMode::Average => sum / grades.len().max(1) as f64,
            ScoreMode::Min => scores.reduce(f64::min).unwrap_or(0.0),
            ScoreMode::Max => scores.reduce(f64::max).unwrap_or(0.0),
            ScoreMode::AllOrNothing(full) => rejection.map_or(full, |_| 0.0),
        };
        Grade {
            verdict: rejection.unwrap_or(Verdict::Accepted),
            score: rejection.and(self.score_if_rejected).unwrap_or(score),
        }
    }
}

fn mildness(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::RuntimeError => 0,
        Verdict::MemoryLimitExceeded => 1,
        Verdict::TimeLimitExceeded | Verdict::IdlenessLimitExceeded => 2,
        Verdict::WrongAnswer | Verdict::PresentationError => 3,
        Verdict::Accepted => 4,
    }
}

#[cfg(test)]
mod tests {
    use super::ScoreKind::{Multiplier, Partial, Points};
    use super::Verdict::{Accepted, RuntimeError, TimeLimitExceeded, WrongAnswer};
    use super::*;

    #[test]
    fn a_case_scores_only_what_it_can() {
        let usually = Worth::Usually {
            accepted: 3.0,
            rejected: -1.0,
        };
        assert_eq!(usually.score(false, None), Ok(Some(-1.0)));
        for (worth, given, expected) in [
            (Worth::Nothing, Some((Points, 5.0)), Some(None)),
            (Worth::PassFail, Some((Points, 5.0)), None),
            (usually, None, Some(Some(3.0))),
            (usually, Some((Points, 9.0)), Some(Some(9.0))),
            (usually, Some((Partial, 1.0)), None),
            (Worth::UpTo(8.0), Some((Multiplier, 0.25)), Some(Some(2.0))),
            (Worth::UpTo(8.0), Some((Points, 9.0)), None),
            (Worth::UpTo(8.0), Some((Points, -1.0)), None),
            (Worth::PercentOf(8.0), Some((Points, 50.0)), Some(Some(4.0))),
            (Worth::Unbounded, Some((Points, 1e9)), Some(Some(1e9))),
            (Worth::Unbounded, Some((Multiplier, 1.0)), None),
            (Worth::Unbounded, None, None),
        ] {
            assert_eq!(
                worth.score(true, given).ok(),
                expected,
                "{worth:?} {given:?}"
            );
        }
    }

    #[test]
    fn a_group_combines_its_members_by_its_method() {
        let members = [
            (WrongAnswer, 0.0),
            (Accepted, 8.0),
            (RuntimeError, 1.0),
            (TimeLimitExceeded, 1.0),
        ];
        let members = members.map(|(verdict, score)| Grade { verdict, score });
        for (verdict, score, expected) in [
            (VerdictMode::FirstError, ScoreMode::Sum, (WrongAnswer, 10.0)),
            (
                VerdictMode::WorstError,
                ScoreMode::Average,
                (RuntimeError, 2.5),
            ),
            (VerdictMode::AlwaysAccept, ScoreMode::Max, (Accepted, 8.0)),
            (
                VerdictMode::FirstError,
                ScoreMode::AllOrNothing(7.0),
                (WrongAnswer, 0.0),
            ),
        ] {
            let grade = Method {
                verdict,
                score,
                ..Method::default()
            }
            .combine(&members);
            assert_eq!((grade.verdict, grade.score), expected);
        }
    }
}
