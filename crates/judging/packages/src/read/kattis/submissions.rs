//! Reads `submissions/`, and labels each submission by its folder, `submissions.yaml` or annotation.

use std::collections::BTreeMap;

use anyhow::{bail, ensure, Context, Error, Result};
use itertools::Itertools;
use serde::de::IgnoredAny;
use serde::Deserialize;
use toolchains::{Language, Source};

use super::domjudge;
use super::problem::{read_yaml, Problem};
use super::yaml::{self, Range, Shape, Text, Words};
use crate::package::grading::Group;
use crate::package::label::{Demand, Label, Scope, Verdicts};
use crate::package::{Case, Submission};
use crate::read::files;
use crate::remark::{Remark, Severity, Topic};

const FILE: &str = "submissions/submissions.yaml";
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
/// Their names are verdicts, which a submission that a grader accepts does not have.
const FAILING_FOLDERS: [&str; 3] = ["wrong_answer", "time_limit_exceeded", "run_time_error"];

/// What `submissions.yaml` says under a pattern of submissions, or of cases below that.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Expectation {
    permitted: Option<VerdictList>,
    required: Option<VerdictList>,
    score: Option<Range>,
    message: Option<Text>,
    use_for_time_limit: Option<Text>,
    language: Option<String>,
    entrypoint: Option<String>,
    #[serde(rename = "authors")]
    _authors: IgnoredAny,
    #[serde(rename = "model_solution")]
    _model_solution: IgnoredAny,
    #[serde(flatten)]
    by_cases: BTreeMap<String, Option<Shape<IgnoredAny, Expectation>>>,
}

/// It is `None` if it is empty, which demands nothing.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Words")]
struct VerdictList(Option<Verdicts>);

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

type Expectations = BTreeMap<String, Option<Expectation>>;

/// Each submission's path below `submissions/`, and its files.
pub fn sources(problem: &Problem, remarks: &mut Vec<Remark>) -> Result<Vec<(String, Source)>> {
    let root = problem.root.join("submissions");
    let mut sources = Vec::new();
    for entry in files::entries(&root)? {
        let is_settings = files::has_ending(&entry, &["yaml", "yml"]) && !entry.ends_with(FILE);
        if entry.is_file() && (is_settings || Language::of_file(&entry, b"").is_some()) {
            let name = files::name_in(problem.root, &entry);
            let text = format!("{name} is ignored: it is in no label's folder, and is not {FILE}");
            remarks.push(Severity::Unchecked.on(Topic::Audit, text));
        }
        for path in files::entries(&entry)? {
            let source = problem.constants.source(&path)?;
            sources.push((files::name_in(&root, &path), source));
        }
    }
    Ok(sources)
}

pub struct Labeller<'a> {
    problem: &'a Problem<'a>,
    cases: &'a [Case],
    grading: &'a Group,
    best_score: Option<f64>,
    usual: Expectations,
    given: Expectations,
    entry_points: domjudge::EntryPoints,
    /// The cases that the grader does not ignore.
    counted: Scope,
}

impl<'a> Labeller<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        cases: &'a [Case],
        grading: &'a Group,
        best_score: Option<f64>,
    ) -> Result<Self> {
        let mut usual: Expectations = yaml::parse(FOLDERS, FILE)?;
        if problem.is_legacy() {
            usual.append(&mut yaml::parse(LEGACY_FOLDERS, FILE)?);
        }
        let ignored = grading.ignored_cases();
        let counted = (0..cases.len()).filter(|case| !ignored.contains(case));
        Ok(Self {
            problem,
            cases,
            grading,
            best_score,
            usual,
            given: read_yaml(problem.root, FILE)?,
            entry_points: read_yaml(problem.root, "submissions.json")?,
            counted: Scope {
                name: None,
                cases: Some(counted.collect()),
            },
        })
    }

    pub fn label(
        &self,
        sources: Vec<(String, Source)>,
        remarks: &mut Vec<Remark>,
    ) -> Result<Vec<Submission>> {
        let mut unchecked = |text| remarks.push(Severity::Unchecked.on(Topic::Audit, text));
        for (pattern, expectation) in &self.given {
            let is_matched = sources.iter().any(|(name, _)| matches(pattern, name));
            if !is_matched && !self.usual.contains_key(pattern) {
                unchecked(format!("{pattern:?} in {FILE} matches no submission"));
            }
            for (cases, inner) in expectation.iter().flat_map(|it| &it.by_cases) {
                ensure!(
                    matches!(inner, None | Some(Shape::Map(_))),
                    "{FILE}: {pattern}: {cases}: no such key is known"
                );
                if !self.cases.iter().any(|case| matches(cases, &case.name)) {
                    unchecked(format!("{cases:?} in {FILE} matches no case"));
                }
            }
        }
        let mut submissions = Vec::new();
        for (name, source) in sources {
            let submission = self.submission(&name, source);
            submissions.push(submission.with_context(|| format!("submissions/{name}"))?);
        }
        Ok(submissions)
    }

    fn submission(&self, name: &str, mut source: Source) -> Result<Submission> {
        let folder = name.split('/').next().unwrap_or_default();
        let path = format!("submissions/{name}");
        source.entry = self.entry_points.of(&path);
        let mut submission = Submission {
            path,
            label: Label::new(folder),
            source,
            skipped: None,
            is_model: folder == "accepted",
            fast_cases: Vec::new(),
            slow_cases: Vec::new(),
        };
        let mut language = None;
        for expectation in self.expectations(name, folder) {
            language = expectation.language.clone().or(language);
            let entry = &mut submission.source.entry;
            *entry = expectation.entrypoint.clone().or(entry.take());
            self.add_demands(&mut submission, &expectation, &self.counted)?;
            for (pattern, inner) in &expectation.by_cases {
                if let Some(Shape::Map(inner)) = inner {
                    let cases = self.cases.iter().positions(|it| matches(pattern, &it.name));
                    let scope = Scope {
                        name: Some(pattern.clone()),
                        cases: Some(cases.collect()),
                    };
                    self.add_demands(&mut submission, inner, &scope)?;
                }
            }
        }
        self.add_demands_on_total(&mut submission.label, folder);
        self.annotate(&mut submission, folder)?;
        choose_language(&mut submission, language);
        Ok(submission)
    }

    /// All that speak of a submission. The file may replace keys of a usual folder.
    fn expectations(&self, name: &str, folder: &str) -> Vec<Expectation> {
        let of_folder = |all: &Expectations| all.get(folder).cloned().flatten().unwrap_or_default();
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

    fn add_demands(
        &self,
        submission: &mut Submission,
        expectation: &Expectation,
        scope: &Scope,
    ) -> Result<()> {
        let mut add = |demand| submission.label.add(demand, scope);
        let permitted = expectation.permitted.and_then(|list| list.0);
        let required = expectation.required.and_then(|list| list.0);
        let message = expectation.message.clone().filter(|it| !it.0.is_empty());
        let demands = [
            permitted.map(Demand::Permitted),
            required.map(Demand::Required),
            message.map(|text| Demand::Message(text.0)),
        ];
        demands.into_iter().flatten().for_each(&mut add);
        if let Some(Range(least, most)) = expectation.score {
            let mut groups = self.grading.groups();
            groups.retain(|group| match &scope.name {
                Some(pattern) => matches_exactly(pattern, &group.name),
                None => group.name.is_empty(),
            });
            ensure!(
                self.problem.is_scored && !groups.is_empty(),
                "`score` in {FILE} is about no group that has a score"
            );
            for group in groups {
                add(Demand::Score(group.name.clone(), least..=most));
            }
        }
        let usage = expectation.use_for_time_limit.as_ref();
        let (is_fast, is_slow) = match usage.map_or("true", |it| &it.0) {
            "true" | "yes" => (
                permitted.is_some_and(|it| !it.overlaps(Verdicts::TLE)),
                required == Some(Verdicts::TLE),
            ),
            "false" | "no" => (false, false),
            "lower" => {
                add(Demand::Permitted(
                    Verdicts::AC.or(Verdicts::WA).or(Verdicts::RTE),
                ));
                (true, false)
            }
            "upper" => {
                add(Demand::Required(Verdicts::TLE));
                (false, true)
            }
            other => bail!("use_for_time_limit is {other:?}, not a boolean, lower or upper"),
        };
        if is_fast {
            let (known, added) = (submission.fast_cases.iter(), scope.cases.iter().flatten());
            submission.fast_cases = known.merge(added).dedup().copied().collect();
        }
        if is_slow {
            submission.slow_cases.push(scope.clone());
        }
        Ok(())
    }

    fn add_demands_on_total(&self, label: &mut Label, folder: &str) {
        let is_replaced = matches!(self.given.get(folder), Some(Some(it)) if it.required.is_some());
        let mut add = |demand| label.add(demand, &Scope::default());
        if FAILING_FOLDERS.contains(&folder) && !is_replaced {
            add(Demand::Total(Verdicts::REJECTED));
        }
        if folder == "partially_accepted" && self.problem.is_scored {
            // 2025-09 gives a scored submission no verdict of its own.
            add(match self.grading.method.score_if_rejected {
                Some(_) => Demand::Total(Verdicts::AC),
                None => Demand::Total(Verdicts::AC.or(Verdicts::REJECTED)),
            });
            self.best_score
                .map(Demand::ScoreOtherThan)
                .into_iter()
                .for_each(add);
        }
    }

    /// Lets DOMjudge's annotations, and its names for folders, have their say.
    fn annotate(&self, submission: &mut Submission, folder: &str) -> Result<()> {
        let everything = Scope::default();
        let of_folder = domjudge::verdicts_named(folder);
        let is_open = self.problem.is_legacy() || submission.label.is_empty();
        match domjudge::expected_results(&submission.source) {
            Some(list) if is_open && list.contains(domjudge::BY_HAND) => {
                submission.skipped = Some(format!("its expected result is {list:?}"));
            }
            Some(list) if is_open => {
                let words = list.split(',').map(domjudge::verdicts_named);
                let verdicts = words.reduce(|one, other| Some(one?.or(other?))).flatten();
                let verdicts =
                    verdicts.with_context(|| format!("the expected result {list:?} is unknown"))?;
                match of_folder {
                    // A folder that agrees with the annotation narrows it.
                    Some(narrowed) if narrowed.overlaps(verdicts) => {
                        submission.label.add(Demand::Total(narrowed), &everything);
                    }
                    _ => {
                        submission.label = Label::new(verdicts.to_string());
                        submission.label.add(Demand::Total(verdicts), &everything);
                        submission.is_model = verdicts == Verdicts::AC;
                        submission.fast_cases.clear();
                        submission.slow_cases.clear();
                    }
                }
            }
            _ => {
                if let Some(verdicts) = of_folder.filter(|_| submission.label.is_empty()) {
                    submission.label.add(Demand::Total(verdicts), &everything);
                }
            }
        }
        match domjudge::expected_score(&submission.source) {
            Some(score) if self.problem.is_scored => {
                let demand = Demand::Score(String::new(), score..=score);
                submission.label.add(demand, &everything);
            }
            _ => {}
        }
        Ok(())
    }
}

fn choose_language(submission: &mut Submission, code: Option<String>) {
    let source = &mut submission.source;
    if let Some(code) = code {
        source.language = Language::from_code(&code);
        if source.language.is_none() {
            submission.skipped = Some(format!("the language {code:?} is not supported"));
        }
    }
    // The format's judges run Python under PyPy, and time limits are set for that.
    if source.language() == Some(Language::Python3) {
        source.language = Some(Language::PyPy3);
    }
}

/// Whether a glob matches `path`, or a folder above it.
fn matches(pattern: &str, path: &str) -> bool {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders
        .chain([path])
        .any(|path| matches_exactly(pattern, path))
}

fn matches_exactly(pattern: &str, path: &str) -> bool {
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
