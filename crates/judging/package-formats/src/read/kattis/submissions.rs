//! Reads `submissions/`, and labels each submission by its folder, `submissions.yaml` or annotation.

use anyhow::{bail, ensure, Context, Result};
use itertools::Itertools;
use toolchains::{Language, Source};

use super::domjudge;
use super::expectations::{folder_of, matches, matches_exactly, Expectation, Expectations, FILE};
use super::problem::{read_yaml, Problem};
use super::yaml::{Range, Shape};
use crate::package::grading::Group;
use crate::package::label::{Demand, Label, Scope, Verdicts};
use crate::package::{Case, Submission};
use crate::read::files;
use crate::remark::{Remark, Severity, Topic};

/// Their names are verdicts, which a submission that a grader accepts does not have.
const FAILING_FOLDERS: [&str; 3] = ["wrong_answer", "time_limit_exceeded", "run_time_error"];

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
    expectations: Expectations,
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
        let ignored = grading.ignored_cases();
        let counted = (0..cases.len()).filter(|case| !ignored.contains(case));
        Ok(Self {
            problem,
            cases,
            grading,
            best_score,
            expectations: Expectations::read(problem)?,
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
        let names = sources.iter().map(|(name, _)| name.as_str()).collect_vec();
        self.expectations.check(&names, self.cases, remarks)?;
        let mut submissions = Vec::new();
        for (name, source) in sources {
            let submission = self.submission(&name, source);
            submissions.push(submission.with_context(|| format!("submissions/{name}"))?);
        }
        Ok(submissions)
    }

    fn submission(&self, name: &str, mut source: Source) -> Result<Submission> {
        let folder = folder_of(name);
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
        for expectation in self.expectations.of(name, folder) {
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
        let is_replaced = self.expectations.replaces_required_of(folder);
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
