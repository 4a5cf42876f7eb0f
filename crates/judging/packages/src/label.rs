//! What a submission's label demands, and whether its games meet that.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use itertools::Itertools;
use runner::Verdict;

use crate::grading::{is_close, Grades};

/// A set of the results that labels speak of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results(u8);

impl Results {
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

impl From<Verdict> for Results {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::AC,
            Verdict::WrongAnswer | Verdict::PresentationError => Self::WA,
            Verdict::TimeLimitExceeded | Verdict::IdlenessLimitExceeded => Self::TLE,
            Verdict::RuntimeError | Verdict::MemoryLimitExceeded => Self::RTE,
        }
    }
}

impl fmt::Display for Results {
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
    pub counts_as: Results,
    pub time: Duration,
    pub reason: String,
    /// The validator's message, if the label asks for one.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    /// Every case gets one of these.
    Permitted(Results),
    /// Some case gets one of these.
    Required(Results),
    /// Some case's message holds this text.
    Message(String),
    /// The submission as a whole gets one of these.
    Overall(Results),
    /// The group with this name scores in the range. The root's name is empty.
    Score(String, RangeInclusive<f64>),
    /// The submission's score is not this one.
    ScoreOtherThan(f64),
}

#[derive(Clone, Debug)]
struct Rule {
    demand: Demand,
    /// What the cases are called and their indices, unless the rule is about all.
    scope: Option<(String, Vec<usize>)>,
}

impl Rule {
    fn covers(&self, case: usize) -> bool {
        let scope = self.scope.as_ref();
        scope.is_none_or(|(_, cases)| cases.contains(&case))
    }

    /// Whether the rule asks for a game that none so far has been.
    fn is_wanting(&self, games: &[Option<Evidence>]) -> bool {
        let mut games = played(games).filter(|&(case, _)| self.covers(case));
        match &self.demand {
            Demand::Required(results) => !games.any(|(_, game)| game.counts_as.overlaps(*results)),
            Demand::Message(text) => !games.any(|(_, game)| game.message.contains(text)),
            _ => false,
        }
    }

    fn forbids(&self, case: usize, results: Results) -> bool {
        matches!(self.demand, Demand::Permitted(permitted) if !permitted.overlaps(results))
            && self.covers(case)
    }
}

/// Which cases a label is checked on, beside those that decide the submission's grade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Further ones only while a result that the label requires has not been seen.
    AsGraded,
    /// All, but with little patience once the submission has timed out, if it may.
    AllButTimeouts,
    All,
}

/// Whether a case has to be played.
pub enum Need {
    No,
    Yes,
    /// It could show a fault, but may well be one more timeout, which would show nothing.
    IfQuick,
}

/// What a submission must get.
#[derive(Clone, Debug)]
pub struct Label {
    name: String,
    rules: Vec<Rule>,
}

impl Label {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            rules: Vec::new(),
        }
    }

    /// The folder, tag or annotation that gives the label.
    pub fn name(&self) -> &str {
        if self.is_empty() {
            "no label"
        } else {
            &self.name
        }
    }

    pub fn add(&mut self, demand: Demand, scope: Option<(String, Vec<usize>)>) {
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
            Demand::Required(Results::RTE),
            Demand::Overall(Results::RTE),
        ];
        self.demands().any(|demand| crash.contains(demand))
    }

    pub fn allows_compile_error(&self) -> bool {
        self.demands()
            .any(|demand| matches!(demand, Demand::Overall(it) if it.overlaps(Results::CE)))
    }

    /// Whether `case` has to be played too, after `games`, which has a place for each case.
    pub fn need(&self, case: usize, games: &[Option<Evidence>], reach: Reach) -> Need {
        let forbids = |results| self.forbids(case, results);
        let is_wanted = |rule: &Rule| rule.covers(case) && rule.is_wanting(games);
        let could_offend = [Results::AC, Results::WA, Results::TLE, Results::RTE]
            .into_iter()
            .any(forbids);
        let has_timed_out = played(games).any(|(_, game)| game.counts_as == Results::TLE);
        match reach {
            Reach::All => Need::Yes,
            _ if self.offence(games).is_some() => Need::No,
            _ if self.rules.iter().any(is_wanted) => Need::Yes,
            Reach::AllButTimeouts if could_offend => {
                match has_timed_out && !forbids(Results::TLE) {
                    true => Need::IfQuick,
                    false => Need::Yes,
                }
            }
            _ => Need::No,
        }
    }

    /// Whether the label forbids a game on `case` to count as `results`.
    pub fn forbids(&self, case: usize, results: Results) -> bool {
        self.rules.iter().any(|rule| rule.forbids(case, results))
    }

    /// How the submission misses the label, if it does. `describe` words a game that is to blame.
    pub fn fault(
        &self,
        games: &[Option<Evidence>],
        grades: &Grades,
        describe: impl Fn(usize, &Evidence) -> String,
    ) -> Option<String> {
        if let Some((case, game)) = self.offence(games) {
            return Some(describe(case, game));
        }
        let overall = grades.overall();
        self.rules.iter().find_map(|rule| {
            let scope = rule.scope.as_ref();
            let place = scope.map_or(String::new(), |(name, _)| format!(" in {name}"));
            match &rule.demand {
                Demand::Required(results) if rule.is_wanting(games) => {
                    Some(format!("no case{place} gets {results}"))
                }
                Demand::Message(text) if rule.is_wanting(games) => {
                    Some(format!("no message{place} says {text:?}"))
                }
                Demand::Overall(results) if overall.is_accepted() => {
                    (!results.overlaps(Results::AC)).then(|| format!("it should get {results}"))
                }
                Demand::Overall(results) => {
                    let (case, game) =
                        played(games).find(|(_, it)| it.verdict == overall.verdict)?;
                    (!results.overlaps(game.counts_as)).then(|| describe(case, game))
                }
                Demand::Score(group, range) => {
                    let graded = grades.groups.iter().find(|(name, _)| name == group);
                    let score = graded.map_or(0.0, |(_, grade)| grade.shown_score());
                    let (least, most) = (*range.start(), *range.end());
                    let wanted = [least, most].into_iter().dedup().join(" to ");
                    (!is_close(score, score.max(least).min(most)))
                        .then(|| format!("it scores {score}{place}, not {wanted}"))
                }
                Demand::ScoreOtherThan(best) if is_close(overall.score, *best) => {
                    Some("it gets the full score".to_owned())
                }
                _ => None,
            }
        })
    }

    fn offence<'a>(&self, games: &'a [Option<Evidence>]) -> Option<(usize, &'a Evidence)> {
        played(games).find(|(case, game)| self.forbids(*case, game.counts_as))
    }

    fn demands(&self) -> impl Iterator<Item = &Demand> {
        self.rules.iter().map(|rule| &rule.demand)
    }
}

fn played(games: &[Option<Evidence>]) -> impl Iterator<Item = (usize, &Evidence)> {
    let games = games.iter().enumerate();
    games.filter_map(|(case, game)| Some((case, game.as_ref()?)))
}
