//! Reads `submissions.yaml`, on top of what the usual folders demand.

use std::collections::BTreeMap;

use anyhow::{bail, ensure, Error, Result};
use itertools::Itertools;
use serde::de::IgnoredAny;
use serde::Deserialize;

use super::domjudge::verdicts_named;
use super::problem::{meant, read_yaml, Problem};
use super::yaml::{self, Range, Shape, Text, Words};
use crate::package::label::Verdicts;
use crate::package::Case;
use crate::remark::{Remark, Severity, Topic};

pub const FILE: &str = "submissions/submissions.yaml";
/// What the usual folders demand, in the words of that file.
const FOLDERS: &str = "
accepted: {permitted: [AC]}
rejected: {required: [WA, TLE, RTE]}
wrong_answer: {permitted: [AC, WA], required: [WA]}
time_limit_exceeded: {permitted: [AC, TLE], required: [TLE]}
run_time_error: {permitted: [AC, RTE], required: [RTE]}
brute_force: {permitted: [AC, TLE, RTE], required: [TLE, RTE]}
";
/// Where the legacy version differs.
const LEGACY_FOLDERS: &str = "
wrong_answer: {permitted: [AC, WA], required: [WA], use_for_time_limit: false}
time_limit_exceeded: {permitted: [AC, WA, TLE], required: [TLE]}
run_time_error: {required: [RTE]}
";

/// What `submissions.yaml` says under a pattern of submissions, or of cases below that.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Expectation {
    pub permitted: Option<VerdictList>,
    pub required: Option<VerdictList>,
    pub score: Option<Range>,
    pub message: Option<Text>,
    pub use_for_time_limit: Option<Text>,
    pub language: Option<String>,
    pub entrypoint: Option<String>,
    #[serde(rename = "authors")]
    _authors: IgnoredAny,
    #[serde(rename = "model_solution")]
    _model_solution: IgnoredAny,
    #[serde(flatten)]
    pub by_cases: BTreeMap<String, Option<Shape<IgnoredAny, Expectation>>>,
}

/// It is `None` if it is empty, which demands nothing.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Words")]
pub struct VerdictList(pub Option<Verdicts>);

impl TryFrom<Words> for VerdictList {
    type Error = Error;

    fn try_from(words: Words) -> Result<Self> {
        let named = |word: &String| match word.as_str() {
            "AC" => Ok(Verdicts::AC),
            "WA" => Ok(Verdicts::WA),
            "TLE" => Ok(Verdicts::TLE),
            "RTE" => Ok(Verdicts::RTE),
            _ => bail!("{word:?} is not AC, WA, TLE or RTE"),
        };
        let verdicts: Vec<_> = words.0.iter().map(named).try_collect()?;
        Ok(Self(verdicts.into_iter().reduce(Verdicts::or)))
    }
}

type ByPattern = BTreeMap<String, Option<Expectation>>;

pub struct Expectations {
    usual: ByPattern,
    given: ByPattern,
}

impl Expectations {
    pub fn read(problem: &Problem) -> Result<Self> {
        let mut usual: ByPattern = yaml::parse(FOLDERS, FILE)?;
        if problem.is_legacy() {
            usual.append(&mut yaml::parse(LEGACY_FOLDERS, FILE)?);
        }
        let given = read_yaml(problem.root, FILE)?;
        Ok(Self { usual, given })
    }

    /// Notes each misspelt folder among the submissions with these `names`, and each pattern that
    /// matches none of them, or no case.
    pub fn check(&self, names: &[&str], cases: &[Case], remarks: &mut Vec<Remark>) -> Result<()> {
        let mut unchecked = |text| remarks.push(Severity::Unchecked.on(Topic::Audit, text));
        // A pattern such as `*` would give a label to a misspelt folder too.
        let usual = self.usual.keys().join(" ") + " partially_accepted";
        for folder in names.iter().map(|name| folder_of(name)).unique() {
            let is_named = self.given.keys().any(|it| folder_of(it).contains(folder));
            match meant(folder, &usual) {
                Some(meant) if !is_named && verdicts_named(folder).is_none() => {
                    unchecked(format!("submissions/{folder} is no label; is it {meant}?"));
                }
                _ => {}
            }
        }
        for (pattern, expectation) in &self.given {
            let is_matched = names.iter().any(|name| matches(pattern, name));
            if !is_matched && !self.usual.contains_key(pattern) {
                unchecked(format!("{pattern:?} in {FILE} matches no submission"));
            }
            for (subset, inner) in expectation.iter().flat_map(|it| &it.by_cases) {
                ensure!(
                    matches!(inner, None | Some(Shape::Map(_))),
                    "{FILE}: {pattern}: {subset}: no such key is known"
                );
                if !cases.iter().any(|case| matches(subset, &case.name)) {
                    unchecked(format!("{subset:?} in {FILE} matches no case"));
                }
            }
        }
        Ok(())
    }

    pub fn replaces_required_of(&self, folder: &str) -> bool {
        matches!(self.given.get(folder), Some(Some(it)) if it.required.is_some())
    }

    /// All that speak of a submission. The file may replace keys of a usual folder.
    pub fn of(&self, name: &str, folder: &str) -> Vec<Expectation> {
        let of_folder = |all: &ByPattern| all.get(folder).cloned().flatten().unwrap_or_default();
        let (usual, given) = (of_folder(&self.usual), of_folder(&self.given));
        let of_folder = Expectation {
            permitted: given.permitted.or(usual.permitted),
            required: given.required.or(usual.required),
            use_for_time_limit: given.use_for_time_limit.or(usual.use_for_time_limit),
            ..given
        };
        let others = self.given.iter();
        let others = others.filter(|(pattern, _)| *pattern != folder && matches(pattern, name));
        let others = others.filter_map(|(_, expectation)| expectation.clone());
        [of_folder].into_iter().chain(others).collect()
    }
}

/// The first part of a path below `submissions/`, or of a pattern for one.
pub fn folder_of(name: &str) -> &str {
    name.split_once('/').map_or(name, |(folder, _)| folder)
}

/// Whether a glob matches `path`, or a folder above it.
pub fn matches(pattern: &str, path: &str) -> bool {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders
        .chain([path])
        .any(|path| matches_exactly(pattern, path))
}

pub fn matches_exactly(pattern: &str, path: &str) -> bool {
    fast_glob::glob_match(pattern.replace(' ', "").trim_end_matches('/'), path)
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_glob_matches_a_path_or_a_folder_above_it() {
        for (pattern, path, expected) in [
            ("accepted", "accepted/a.py", true),
            ("accepted/", "accepted/a.py", true),
            ("accept", "accepted/a.py", false),
            ("a.py", "accepted/a.py", false),
            ("*.py", "accepted/a.py", false),
            ("*/a.{py, cpp}", "accepted/a.cpp", true),
            ("secret/*-easy", "secret/1-easy/deep/7", true),
            ("secret/*-easy", "secret/group/1-easy", false),
            ("secret/{,1}{0,2}", "secret/2", true),
        ] {
            assert_eq!(matches(pattern, path), expected, "{pattern} on {path}");
        }
    }
}
