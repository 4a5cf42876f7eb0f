//! Turns the outcomes of cases into those of groups, and so of the submission.

use std::ops::RangeInclusive;

use anyhow::Result;
use runner::{Fault, Outcome, Score, ScoreKind, Verdict};

use super::worth::{is_within, points, rounded};

#[derive(Debug, Default)]
pub struct Group {
    /// The root's is empty.
    pub name: String,
    pub members: Vec<Member>,
    pub method: Method,
    /// Earlier groups that must be accepted, or else this one is not judged and scores nothing.
    pub requires: Vec<String>,
    /// What it may score.
    pub range: Option<RangeInclusive<f64>>,
}

#[derive(Debug)]
pub enum Member {
    /// A case, by its index in the package.
    Case(usize),
    Group(Group),
}

/// How a group's outcome follows from those of its members.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Method {
    pub verdict: VerdictMode,
    pub score: ScoreMode,
    /// The arguments of the package's own grader, if that takes the place of the two modes.
    pub grader_flags: Option<Vec<String>>,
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

impl Group {
    /// The cases in this group and in those below it.
    pub fn cases(&self) -> Vec<usize> {
        let cases = self.members.iter().flat_map(|member| match member {
            Member::Case(index) => vec![*index],
            Member::Group(inner) => inner.cases(),
        });
        cases.collect()
    }

    /// This group and all below it.
    pub fn groups(&self) -> Vec<&Self> {
        let below = self.members.iter().flat_map(|member| match member {
            Member::Case(_) => Vec::new(),
            Member::Group(inner) => inner.groups(),
        });
        [self].into_iter().chain(below).collect()
    }

    /// The cases that are played, but have no say in the outcome.
    pub fn ignored_cases(&self) -> Vec<usize> {
        let ignored = self.members.iter().filter_map(|member| match member {
            Member::Group(inner) if self.ignores(member) => Some(inner.cases()),
            _ => None,
        });
        ignored.flatten().collect()
    }

    fn ignores(&self, member: &Member) -> bool {
        self.method.ignores_sample && matches!(member, Member::Group(it) if it.name == "sample")
    }
}

/// Where a [`Grading`] gets what it cannot work out.
pub trait Games {
    fn outcome(&mut self, case: usize) -> Result<Outcome>;

    /// Runs the package's own grader.
    fn grade(&mut self, flags: &[String], members: &[Outcome]) -> Result<(Verdict, f64)>;
}

/// The outcomes of one solution's groups.
#[derive(Debug, Default)]
pub struct Grading<'a> {
    /// Each group that was reached, after the groups in it.
    pub groups: Vec<(&'a Group, Outcome)>,
    /// The cases that earn nothing, since a group that they require was not accepted.
    pub barred: Vec<usize>,
}

impl<'a> Grading<'a> {
    /// Grades `root`, and asks for just the cases that bear on its outcome.
    pub fn of(root: &'a Group, games: &mut impl Games) -> Result<Self> {
        let mut grading = Self::default();
        grading.grade(root, games)?;
        Ok(grading)
    }

    pub fn total(&self) -> &Outcome {
        &self.groups.last().expect("the root is always graded").1
    }

    /// Words the first score that its group's range does not allow.
    pub fn score_out_of_range(&self) -> Option<String> {
        self.groups.iter().find_map(|(group, outcome)| {
            let (range, points) = (group.range.as_ref()?, rounded(points(outcome)));
            let is_forfeit = !outcome.is_accepted() && group.method.score_if_rejected.is_some();
            if is_forfeit || is_within(points, range) {
                return None;
            }
            let folder = format!("data/{}", runner::text::shown(&group.name));
            Some(format!(
                "the score of {} is {points}, outside its range of {} to {}",
                folder.trim_end_matches('/'),
                range.start(),
                range.end()
            ))
        })
    }

    fn grade(&mut self, group: &'a Group, games: &mut impl Games) -> Result<Outcome> {
        let outcome = if let Some(failed) = self.failed_requirement(group) {
            self.barred.extend(group.cases());
            outcome_of(failed.verdict, 0.0, &[failed])
        } else {
            let members = self.grade_members(group, games)?;
            let (verdict, mut points) = match &group.method.grader_flags {
                Some(flags) => games.grade(flags, &members)?,
                None => group.method.combine(&members),
            };
            if verdict != Verdict::Accepted {
                points = group.method.score_if_rejected.unwrap_or(points);
            }
            outcome_of(verdict, points, &members)
        };
        self.groups.push((group, outcome.clone()));
        Ok(outcome)
    }

    fn failed_requirement(&self, group: &Group) -> Option<Outcome> {
        let mut graded = self.groups.iter();
        let failed =
            graded.find(|(it, got)| group.requires.contains(&it.name) && !got.is_accepted());
        failed.map(|(_, outcome)| outcome.clone())
    }

    fn grade_members(&mut self, group: &'a Group, games: &mut impl Games) -> Result<Vec<Outcome>> {
        let mut outcomes = Vec::new();
        for member in &group.members {
            let outcome = match member {
                Member::Case(index) => games.outcome(*index)?,
                Member::Group(inner) => self.grade(inner, games)?,
            };
            if group.ignores(member) {
                continue;
            }
            let stops = !outcome.is_accepted() && !group.method.continues;
            outcomes.push(outcome);
            if stops {
                break;
            }
        }
        Ok(outcomes)
    }
}

/// A group's outcome. It has the reason of the first of its `members` with that verdict.
fn outcome_of(verdict: Verdict, points: f64, members: &[Outcome]) -> Outcome {
    let alike = members.iter().find(|member| member.verdict == verdict);
    let reason = alike.map_or("the grader says so", |member| &member.reason);
    let mut outcome = Outcome::new(Some(Fault::new(verdict, reason)), 0);
    outcome.score = Score::new(points, ScoreKind::Points);
    outcome
}

impl Method {
    fn combine(&self, members: &[Outcome]) -> (Verdict, f64) {
        let rejections = members.iter().filter(|member| !member.is_accepted());
        let mut rejections = rejections.map(|member| member.verdict);
        let rejection = match self.verdict {
            _ if self.accepts_if_any_accepted && members.iter().any(Outcome::is_accepted) => None,
            VerdictMode::AlwaysAccept => None,
            VerdictMode::FirstError => rejections.next(),
            VerdictMode::WorstError => rejections.min_by_key(|&verdict| mildness(verdict)),
        };
        let scores = members.iter().map(points);
        let sum = scores.clone().fold(0.0, |sum, score| sum + score);
        let score = match self.score {
            ScoreMode::Sum => sum,
            ScoreMode::Average => sum / members.len().max(1) as f64,
            ScoreMode::Min => scores.reduce(f64::min).unwrap_or(0.0),
            ScoreMode::Max => scores.reduce(f64::max).unwrap_or(0.0),
            ScoreMode::AllOrNothing(full) => rejection.map_or(full, |_| 0.0),
        };
        (rejection.unwrap_or(Verdict::Accepted), score)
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
    use super::Verdict::{Accepted, RuntimeError, TimeLimitExceeded, WrongAnswer};
    use super::*;

    #[test]
    fn a_group_combines_its_members_by_its_method() {
        use {ScoreMode::*, VerdictMode::*};
        let members = [
            (WrongAnswer, 0.0),
            (Accepted, 8.0),
            (RuntimeError, 1.0),
            (TimeLimitExceeded, 1.0),
        ];
        let members = members.map(|(verdict, points)| outcome_of(verdict, points, &[]));
        for (verdict, score, expected) in [
            (FirstError, Sum, (WrongAnswer, 10.0)),
            (WorstError, Average, (RuntimeError, 2.5)),
            (AlwaysAccept, Max, (Accepted, 8.0)),
            (FirstError, AllOrNothing(7.0), (WrongAnswer, 0.0)),
        ] {
            let method = Method {
                verdict,
                score,
                ..Method::default()
            };
            assert_eq!(method.combine(&members), expected);
        }
    }
}
