//! Makes groups of the folders in `data/`, by the rules of the package's version.

use anyhow::{bail, ensure, Result};

use super::data::{Entry, Folder};
use super::yaml::Map;
use super::Problem;
use crate::grading::{Group, Member, Method, ScoreMode, VerdictMode, Worth};
use crate::package::Case;

const LEGACY_KEYS: [&str; 5] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
];
const USUAL_MAX_SCORE: f64 = 100.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Scheme {
    /// The legacy default grader, which the early drafts kept.
    Legacy { is_scored: bool },
    /// DOMjudge's reading of the legacy keys: `accept_score` is for a whole group, a group
    /// that is rejected keeps its score, and a folder with no settings scores nothing.
    Domjudge,
    /// 2025-09, without scores.
    PassFail,
    /// 2025-09, with scores.
    Scoring,
}

impl Scheme {
    pub(super) fn of(
        problem: &Problem,
        root: &Folder,
        is_scored_by_domjudge: bool,
    ) -> Result<Self> {
        for key in ["scoring", "static_validation_score"] {
            ensure!(
                !root.sets(key),
                "`{key}` in the settings of a group is not supported"
            );
        }
        let is_scored = problem.is_scored;
        let is_legacy = problem.is_legacy || LEGACY_KEYS.iter().any(|key| root.sets(key));
        Ok(match (is_legacy, is_scored) {
            (true, true) if is_scored_by_domjudge => Self::Domjudge,
            (true, _) => Self::Legacy { is_scored },
            (false, false) => Self::PassFail,
            (false, true) => Self::Scoring,
        })
    }

    /// The root group. It also sets what each of the `cases` is worth.
    pub fn group(self, root: &Folder, cases: &mut [Case]) -> Result<Group> {
        match self {
            Self::Legacy { .. } | Self::Domjudge => self.legacy_group(root, &Map::default(), cases),
            Self::PassFail => Ok(flat_group(root, Method::default())),
            Self::Scoring => {
                let parts = root.folders().map(|folder| match folder.name.as_str() {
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

    pub(super) fn best_score(self, problem: &Problem, root: &Folder) -> Result<Option<f64>> {
        if self == Self::Scoring {
            let secret = root.folders().find(|folder| folder.name == "secret");
            return secret.map_or(Ok(None), max_score);
        }
        let mut objective = problem.yaml.map("grading")?;
        objective.inherit(&problem.yaml.map("scoring")?, &["objective"]);
        let is_minimised = objective.text("objective")?.as_deref() == Some("min");
        match root.settings.numbers("range")?[..] {
            [] => Ok(None),
            [least, most] => Ok(Some(if is_minimised { least } else { most })),
            _ => Err(root.settings.error("range", "expected two numbers")),
        }
    }

    fn legacy_group(self, folder: &Folder, outer: &Map, cases: &mut [Case]) -> Result<Group> {
        let mut settings = folder.settings.clone();
        if self != Self::Domjudge {
            settings.inherit(outer, &LEGACY_KEYS);
        }
        let mut method = legacy_method(&settings)?;
        let accepted = settings.number("accept_score")?;
        let rejected = settings.number("reject_score")?.unwrap_or(0.0);
        let worth = match self {
            Self::Legacy { is_scored: false } => Worth::Nothing,
            Self::Domjudge if !folder.has_settings => Worth::Nothing,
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
                Worth::Usually {
                    accepted: accepted.unwrap_or(1.0),
                    rejected,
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
                Entry::Folder(inner) if cases_in(inner).is_empty() => {}
                Entry::Folder(inner) => {
                    members.push(Member::Group(self.legacy_group(inner, &settings, cases)?));
                }
            }
        }
        Ok(Group {
            name: folder.name.clone(),
            members,
            method,
            requires: Vec::new(),
        })
    }
}

fn legacy_method(settings: &Map) -> Result<Method> {
    let unsupported =
        |key, word: &str| Err(settings.error(key, format!("{word:?} is not supported")));
    if let Some(grader) = settings
        .text("grading")?
        .filter(|grader| grader != "default")
    {
        return unsupported("grading", &grader);
    }
    let mut method = Method {
        verdict: VerdictMode::WorstError,
        ..Method::default()
    };
    match settings.text("on_reject")?.as_deref() {
        None | Some("break") => {}
        Some("continue") => method.continues = true,
        Some(other) => return unsupported("on_reject", other),
    }
    for flag in settings.words("grader_flags")? {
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
            other => return unsupported("grader_flags", other),
        }
    }
    Ok(method)
}

/// `secret`, or a group in it.
fn scored_group(folder: &Folder, cases: &mut [Case]) -> Result<Group> {
    let settings = &folder.settings;
    let is_secret = folder.name == "secret";
    let usual = if is_secret { "sum" } else { "pass-fail" };
    let count = cases_in(folder).len() as f64;
    let aggregation = settings.text("score_aggregation")?;
    let (score, worth) = match (aggregation.as_deref().unwrap_or(usual), max_score(folder)?) {
        ("pass-fail", Some(full)) => (ScoreMode::AllOrNothing(full), Worth::PassFail),
        ("pass-fail", None) => bail!("the pass-fail group {} has no max_score", folder.name),
        ("sum", full) => (
            ScoreMode::Sum,
            full.map_or(Worth::Unbounded, |it| Worth::UpTo(it / count)),
        ),
        ("min", full) => (ScoreMode::Min, full.map_or(Worth::Unbounded, Worth::UpTo)),
        (other, _) => {
            return Err(settings.error("score_aggregation", format!("{other:?} is not supported")))
        }
    };
    let has_groups = is_secret && folder.folders().any(|inner| inner.has_settings);
    let continues = has_groups || score == ScoreMode::Sum;
    let mut group = flat_group(
        folder,
        Method {
            score,
            continues,
            ..Method::default()
        },
    );
    group.requires = settings.words("require_pass")?;
    if has_groups {
        let member = |entry: &Entry| match entry {
            Entry::Folder(inner) if inner.has_settings && !cases_in(inner).is_empty() => {
                scored_group(inner, cases).map(Member::Group)
            }
            _ => bail!("data/secret has groups, so all in it must be groups that have cases"),
        };
        group.members = folder.entries.iter().map(member).collect::<Result<_>>()?;
    } else {
        cases_in(folder)
            .into_iter()
            .for_each(|index| cases[index].worth = worth);
    }
    Ok(group)
}

fn max_score(folder: &Folder) -> Result<Option<f64>> {
    match folder.settings.text("max_score")?.as_deref() {
        None => Ok((folder.name == "secret").then_some(USUAL_MAX_SCORE)),
        Some("unbounded") => Ok(None),
        Some(_) => folder.settings.number("max_score"),
    }
}

fn check_requirements<'a>(group: &'a Group, earlier: &mut Vec<&'a str>) -> Result<()> {
    if let Some(unknown) = group
        .requires
        .iter()
        .find(|it| !earlier.contains(&it.as_str()))
    {
        bail!(
            "require_pass of {} names {unknown:?}, which is no earlier group",
            group.name
        );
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
        members: cases_in(folder).into_iter().map(Member::Case).collect(),
        method,
        requires: Vec::new(),
    }
}

fn cases_in(folder: &Folder) -> Vec<usize> {
    let cases = folder.entries.iter().flat_map(|entry| match entry {
        Entry::Case(index) => vec![*index],
        Entry::Folder(inner) => cases_in(inner),
    });
    cases.collect()
}
