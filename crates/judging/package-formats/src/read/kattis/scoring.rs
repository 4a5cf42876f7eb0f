//! Makes groups of the folders in `data/`, by the rules of the package's version.

use anyhow::{bail, ensure, Context, Result};

use super::data::{Entry, Folder};
use super::problem::Problem;
use super::settings::{Aggregation, Grader, GroupYaml, Objective, OnReject};
use super::yaml::{words, Number, Range};
use crate::package::grading::{Group, Member, Method, ScoreMode, VerdictMode};
use crate::package::worth::Worth;
use crate::package::Case;
use crate::remark::{Remark, Severity, Topic};

const USUAL_MAX_SCORE: f64 = 100.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Scheme {
    /// The legacy graders, which the early drafts kept.
    Legacy,
    /// DOMjudge's reading of the legacy keys: `accept_score` is for a whole group, a group
    /// that is rejected keeps its score, and a folder with no settings scores nothing.
    Domjudge,
    /// 2025-09, without scores.
    PassFail,
    /// 2025-09, with scores.
    Scoring,
}

impl Scheme {
    pub fn of(
        problem: &Problem,
        root: &Folder,
        is_scored_by_domjudge: bool,
        remarks: &mut Vec<Remark>,
    ) -> Self {
        let is_legacy = problem.is_legacy() || root.sets(GroupYaml::has_legacy_grading);
        let scheme = match (is_legacy, problem.is_scored) {
            (true, true) if is_scored_by_domjudge => Self::Domjudge,
            (true, _) => Self::Legacy,
            (false, false) => Self::PassFail,
            (false, true) => Self::Scoring,
        };
        if scheme != Self::Scoring && root.sets(GroupYaml::has_new_scoring) {
            let text = "max_score, score_aggregation and require_pass are ignored: they need \
                `type: scoring`, the version 2025-09, and none of the legacy grader's keys";
            remarks.push(Severity::Unchecked.on(Topic::Judging, text));
        }
        scheme
    }

    /// The root group. It also sets what each of the `cases` is worth.
    pub fn group(self, problem: &Problem, root: &Folder, cases: &mut [Case]) -> Result<Group> {
        match self {
            Self::Legacy | Self::Domjudge => {
                self.legacy_group(problem, root, &GroupYaml::default(), cases)
            }
            Self::PassFail => Ok(flat_group(root, Method::default())),
            Self::Scoring => {
                let folders = root.folders().filter(|it| !it.entries.is_empty());
                let parts = folders.map(|folder| match folder.name.as_str() {
                    "sample" => Ok(flat_group(folder, Method::default())),
                    _ => scored_group(folder, cases),
                });
                let members = parts.map(|part| part.map(Member::Group));
                let root = Group {
                    members: members.collect::<Result<_>>()?,
                    method: Method {
                        continues: true,
                        ..Method::default()
                    },
                    ..Group::default()
                };
                check_requirements(&root, &mut vec!["sample"])?;
                Ok(root)
            }
        }
    }

    fn legacy_group(
        self,
        problem: &Problem,
        folder: &Folder,
        outer: &GroupYaml,
        cases: &mut [Case],
    ) -> Result<Group> {
        let mut settings = folder.settings.clone().unwrap_or_default();
        if self == Self::Legacy {
            settings = settings.below(outer);
        }
        // As in problemtools, the keys in their older place hold for every group.
        let older = GroupYaml {
            on_reject: problem.grading.on_reject,
            accept_score: problem.grading.accept_score,
            reject_score: problem.grading.reject_score,
            range: problem.grading.range,
            ..GroupYaml::default()
        };
        let settings = older.below(&settings);
        let mut method = legacy_method(&settings)?;
        let accepted = settings.accept_score.map(|it| it.0);
        let rejected = settings.reject_score.map_or(0.0, |it| it.0);
        let worth = match self {
            _ if !problem.is_scored => Worth::Nothing,
            Self::Domjudge if folder.settings.is_none() => Worth::Nothing,
            Self::Domjudge => {
                method.verdict = VerdictMode::FirstError;
                if let (Some(full), None) = (accepted, folder.folders().next()) {
                    method.score = ScoreMode::AllOrNothing(full);
                }
                Worth::Usually {
                    accepted: 0.0,
                    rejected: 0.0,
                }
            }
            _ => {
                method.score_if_rejected = Some(rejected);
                if problem.validator_scores {
                    Worth::Due { rejected }
                } else {
                    let accepted = accepted.unwrap_or(1.0);
                    Worth::Usually { accepted, rejected }
                }
            }
        };
        let mut members = Vec::new();
        for entry in &folder.entries {
            match entry {
                Entry::Case(index) => {
                    cases[*index].worth = worth;
                    members.push(Member::Case(*index));
                }
                // An empty group would count as accepted.
                Entry::Folder(inner) if inner.cases().is_empty() => {}
                Entry::Folder(inner) => {
                    let inner = self.legacy_group(problem, inner, &settings, cases)?;
                    members.push(Member::Group(inner));
                }
            }
        }
        Ok(Group {
            name: folder.name.clone(),
            members,
            method,
            requires: Vec::new(),
            range: match settings.range {
                Some(Range(least, most)) if problem.is_scored => Some(least..=most),
                _ => None,
            },
        })
    }
}

/// The score that no submission can better, if the package says.
pub fn best_score(problem: &Problem, root: &Group) -> Option<f64> {
    let groups = root.groups();
    let mut outermost = groups
        .iter()
        .filter(|it| ["", "secret"].contains(&it.name.as_str()));
    let range = outermost.find_map(|group| group.range.as_ref())?;
    let best = match problem.grading.objective {
        Some(Objective::Min) => *range.start(),
        _ => *range.end(),
    };
    if best.is_finite() {
        Some(best)
    } else {
        None
    }
}

fn legacy_method(settings: &GroupYaml) -> Result<Method> {
    let mut method = Method {
        verdict: VerdictMode::WorstError,
        continues: settings.on_reject == Some(OnReject::Continue),
        ..Method::default()
    };
    let flags = words(&settings.grader_flags);
    if settings.grading == Some(Grader::Custom) {
        method.grader_flags = Some(flags.to_vec());
        return Ok(method);
    }
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => method.verdict = VerdictMode::WorstError,
            "first_error" => method.verdict = VerdictMode::FirstError,
            "always_accept" => method.verdict = VerdictMode::AlwaysAccept,
            "sum" => method.score = ScoreMode::Sum,
            "avg" => method.score = ScoreMode::Average,
            "min" => method.score = ScoreMode::Min,
            "max" => method.score = ScoreMode::Max,
            "ignore_sample" => method.ignores_sample = true,
            "accept_if_any_accepted" => method.accepts_if_any_accepted = true,
            other => bail!("grader_flags: the default grader has no flag {other:?}"),
        }
    }
    Ok(method)
}

/// `secret`, or a group in it.
fn scored_group(folder: &Folder, cases: &mut [Case]) -> Result<Group> {
    let (name, settings) = (&folder.name, folder.settings.clone().unwrap_or_default());
    let is_secret = name == "secret";
    let full = match settings.max_score {
        None if is_secret => Some(USUAL_MAX_SCORE),
        Some(text) if text.0 != "unbounded" => {
            let number = Number::try_from(text);
            Some(number.with_context(|| format!("max_score of {name}"))?.0)
        }
        _ => None,
    };
    let usual = if is_secret {
        Aggregation::Sum
    } else {
        Aggregation::PassFail
    };
    let count = folder.cases().len() as f64;
    let (score, worth) = match (settings.score_aggregation.unwrap_or(usual), full) {
        (Aggregation::PassFail, Some(full)) => (ScoreMode::AllOrNothing(full), Worth::PassFail),
        (Aggregation::PassFail, None) => bail!("the pass-fail group {name} has no max_score"),
        (Aggregation::Sum, Some(full)) => (ScoreMode::Sum, Worth::UpTo(full / count)),
        (Aggregation::Sum, None) => (ScoreMode::Sum, Worth::Unbounded),
        (Aggregation::Min, full) => (ScoreMode::Min, full.map_or(Worth::Unbounded, Worth::UpTo)),
    };
    let has_groups = is_secret && folder.folders().any(|inner| inner.settings.is_some());
    let method = Method {
        score,
        continues: has_groups || score == ScoreMode::Sum,
        ..Method::default()
    };
    let mut group = flat_group(folder, method);
    group.requires = words(&settings.require_pass).to_vec();
    group.range = full.map(|full| 0.0..=full);
    if has_groups {
        let member = |entry: &Entry| match entry {
            Entry::Folder(inner) if inner.settings.is_some() && !inner.cases().is_empty() => {
                scored_group(inner, cases).map(Member::Group)
            }
            _ => bail!("data/secret has groups, so all in it must be groups that have cases"),
        };
        group.members = folder.entries.iter().map(member).collect::<Result<_>>()?;
    } else {
        ensure!(
            !folder
                .folders()
                .any(|it| it.sets(GroupYaml::has_new_scoring)),
            "a folder in data/{name} has a score, but only those directly in data/secret can"
        );
        for index in folder.cases() {
            cases[index].worth = worth;
        }
    }
    Ok(group)
}

fn check_requirements<'a>(group: &'a Group, earlier: &mut Vec<&'a str>) -> Result<()> {
    let mut required = group.requires.iter();
    if let Some(unknown) = required.find(|it| !earlier.contains(&it.as_str())) {
        let name = &group.name;
        bail!("require_pass of {name} names {unknown:?}, which is no earlier group");
    }
    for member in &group.members {
        if let Member::Group(inner) = member {
            check_requirements(inner, earlier)?;
        }
    }
    earlier.push(&group.name);
    Ok(())
}

fn flat_group(folder: &Folder, method: Method) -> Group {
    Group {
        name: folder.name.clone(),
        members: folder.cases().into_iter().map(Member::Case).collect(),
        method,
        ..Group::default()
    }
}
