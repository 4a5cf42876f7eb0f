//! What a submission's label demands, and whether its games meet that.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use runner::Verdict;

use super::grading::Grading;
use super::worth::{is_close, is_within, points, rounded};

/// A set of the verdicts that labels speak of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdicts(u8);

impl Verdicts {
    const NAMES: [&str; 5] = ["AC", "WA", "TLE", "RE", "CE"];
    pub const AC: Self = Self(1);
    pub const WA: Self = Self(2);
    pub const TLE: Self = Self(4);
    /// A crash of any kind: Kattis has no verdict of its own for running out of memory.
    pub const RTE: Self = Self(8);
    pub const CE: Self = Self(16);
    pub const REJECTED: Self = Self::WA.or(Self::TLE).or(Self::RTE);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<Verdict> for Verdicts {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::AC,
            Verdict::WrongAnswer | Verdict::PresentationError => Self::WA,
            Verdict::TimeLimitExceeded | Verdict::IdlenessLimitExceeded => Self::TLE,
            Verdict::RuntimeError | Verdict::MemoryLimitExceeded => Self::RTE,
        }
    }
}

impl fmt::Display for Verdicts {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Self::NAMES.iter().enumerate();
        let held = names.filter(|(bit, _)| self.0 >> bit & 1 == 1);
        held.map(|(_, name)| name).format(" or ").fmt(formatter)
    }
}

/// What a label needs to know of one game.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub verdict: Verdict,
    /// All that the game may count as.
    pub counts_as: Verdicts,
    /// Whether it was accepted with fewer points than the case can give.
    pub is_short: bool,
    /// The verdict, the case and the reason, in words.
    pub account: String,
    /// The validator's message to the judges, if the label asks for one.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    /// Every case gets one of these.
    Permitted(Verdicts),
    /// Some case gets one of these.
    Required(Verdicts),
    /// No case gets only part of its points.
    FullPoints,
    /// Some case's message holds this text.
    Message(String),
    /// The submission as a whole gets one of these.
    Total(Verdicts),
    /// The group with this name scores in the range. The root's name is empty.
    Score(String, RangeInclusive<f64>),
    /// The submission's score is not this one.
    ScoreOtherThan(f64),
}

/// The cases that a demand is about.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// What the package calls them, if it does.
    pub name: Option<String>,
    /// In order. `None` stands for all.
    pub cases: Option<Vec<usize>>,
}

impl Scope {
    pub fn covers(&self, case: usize) -> bool {
        let cases = self.cases.as_ref();
        cases.is_none_or(|cases| cases.binary_search(&case).is_ok())
    }

    /// Words to follow a noun, such as ` in secret/easy`.
    pub fn place(&self) -> String {
        let name = self.name.as_ref();
        name.map_or(String::new(), |it| {
            format!(" in {}", runner::text::shown(it))
        })
    }
}

#[derive(Clone, Debug)]
struct Rule {
    demand: Demand,
    scope: Scope,
}

impl Rule {
    /// Whether the rule asks for a game that none so far has been.
    fn is_wanting(&self, games: &[Option<Evidence>]) -> bool {
        let mut games = played(games).filter(|&(case, _)| self.scope.covers(case));
        match &self.demand {
            Demand::Required(wanted) => !games.any(|(_, game)| game.counts_as.overlaps(*wanted)),
            Demand::Message(text) => !games.any(|(_, game)| game.message.contains(text)),
            _ => false,
        }
    }

    fn forbids(&self, case: usize, verdicts: Verdicts) -> bool {
        matches!(self.demand, Demand::Permitted(permitted) if !permitted.overlaps(verdicts))
            && self.scope.covers(case)
    }

    fn is_broken_by(&self, case: usize, game: &Evidence) -> bool {
        let wants_more = self.demand == Demand::FullPoints && self.scope.covers(case);
        self.forbids(case, game.counts_as) || (wants_more && game.is_short)
    }

    /// How the games and their grading fall short of the rule, beside a game that it forbids.
    fn shortfall(&self, games: &[Option<Evidence>], grading: &Grading) -> Option<String> {
        let (place, total) = (self.scope.place(), grading.total());
        match &self.demand {
            Demand::Required(wanted) if self.is_wanting(games) => {
                Some(format!("no case{place} gets {wanted}"))
            }
            Demand::Message(text) if self.is_wanting(games) => {
                Some(format!("no judgemessage.txt{place} says {text:?}"))
            }
            Demand::Permitted(Verdicts::AC)
                if grading.barred.iter().any(|&case| self.scope.covers(case)) =>
            {
                Some(format!("it fails a group that a case{place} requires"))
            }
            Demand::Permitted(Verdicts::AC)
                if self.scope.name.is_none() && !total.is_accepted() =>
            {
                Some(format!("the grader gives it {}", total.verdict))
            }
            // Where only the checker knows the full points, none at all are surely too few.
            Demand::FullPoints
                if played(games).all(|(_, game)| game.counts_as.overlaps(Verdicts::WA)) =>
            {
                Some("it earns no points on any test".to_owned())
            }
            Demand::Total(wanted) => {
                let decisive = played(games).find(|(_, game)| game.verdict == total.verdict);
                let (got, account) = match decisive {
                    Some((_, game)) if !total.is_accepted() => {
                        (game.counts_as, Some(&game.account))
                    }
                    _ => (total.verdict.into(), None),
                };
                if wanted.overlaps(got) {
                    return None;
                }
                let account = account.map_or(String::new(), |it| format!("; {it}"));
                Some(format!("as a whole it gets {got}, not {wanted}{account}"))
            }
            Demand::Score(name, range) => {
                let graded = grading.groups.iter().find(|(group, _)| group.name == *name);
                let score = graded.map_or(0.0, |(_, outcome)| rounded(points(outcome)));
                if is_within(score, range) {
                    return None;
                }
                let wanted = [range.start(), range.end()].iter().dedup().join(" to ");
                Some(format!("it scores {score}{place}, not {wanted}"))
            }
            Demand::ScoreOtherThan(best) if is_close(points(total), *best) => {
                Some("it gets the full score".to_owned())
            }
            _ => None,
        }
    }
}

/// What a submission must get.
#[derive(Clone, Debug)]
pub struct Label {
    /// The folder, tag or annotation that gives the label.
    pub name: String,
    rules: Vec<Rule>,
}

impl Label {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            rules: Vec::new(),
        }
    }

    pub fn add(&mut self, demand: Demand, scope: &Scope) {
        let scope = scope.clone();
        self.rules.push(Rule { demand, scope });
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn reads_messages(&self) -> bool {
        self.demands()
            .any(|demand| matches!(demand, Demand::Message(_)))
    }

    /// Whether it asks for a crash, which a timeout cannot stand in for.
    pub fn calls_for_crash(&self) -> bool {
        let crash = [
            Demand::Required(Verdicts::RTE),
            Demand::Total(Verdicts::RTE),
        ];
        self.demands().any(|demand| crash.contains(demand))
    }

    pub fn allows_compile_error(&self) -> bool {
        self.demands()
            .any(|demand| matches!(demand, Demand::Total(it) if it.overlaps(Verdicts::CE)))
    }

    /// Whether a game on `case` could be one that the label still asks for. `games` has a place
    /// for each case.
    pub fn wants(&self, case: usize, games: &[Option<Evidence>]) -> bool {
        let mut rules = self.rules.iter();
        rules.any(|rule| rule.scope.covers(case) && rule.is_wanting(games))
    }

    /// Whether some game on `case` would break the label.
    pub fn could_break_on(&self, case: usize) -> bool {
        let verdicts = [Verdicts::AC, Verdicts::WA, Verdicts::TLE, Verdicts::RTE];
        verdicts.into_iter().any(|it| self.forbids(case, it))
    }

    /// Whether the label forbids a game on `case` to count as `verdicts`.
    pub fn forbids(&self, case: usize, verdicts: Verdicts) -> bool {
        self.rules.iter().any(|rule| rule.forbids(case, verdicts))
    }

    pub fn is_broken_by(&self, case: usize, game: &Evidence) -> bool {
        self.rules.iter().any(|rule| rule.is_broken_by(case, game))
    }

    /// How the submission misses the label, if it does. Without a `grading`, only some cases were
    /// played, and only a game that the label forbids can tell.
    pub fn miss(&self, games: &[Option<Evidence>], grading: Option<&Grading>) -> Option<String> {
        let offence = played(games).find(|(case, game)| self.is_broken_by(*case, game));
        if let Some((_, game)) = offence {
            return Some(game.account.clone());
        }
        let mut rules = self.rules.iter();
        rules.find_map(|rule| rule.shortfall(games, grading?))
    }

    fn demands(&self) -> impl Iterator<Item = &Demand> {
        self.rules.iter().map(|rule| &rule.demand)
    }
}

fn played(games: &[Option<Evidence>]) -> impl Iterator<Item = (usize, &Evidence)> {
    let games = games.iter().enumerate();
    games.filter_map(|(case, game)| Some((case, game.as_ref()?)))
}
