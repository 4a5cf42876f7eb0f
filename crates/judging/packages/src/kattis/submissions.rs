//! Reads `submissions/`, and labels each submission by its folder, `submissions.yaml` or annotation.

use anyhow::Result;
use itertools::Itertools;
use toolchains::{Language, Source};

use super::data::Data;
use super::programs::LANGUAGES;
use super::yaml::Map;
use super::{domjudge, Problem};
use crate::files;
use crate::label::{Demand, Label, Results};
use crate::package::{Case, Submission};

/// What the usual folders demand, in the words of `submissions.yaml`.
const FOLDERS: &str = "
accepted: {permitted: [AC]}
rejected: {required: [WA, TLE, RTE]}
wrong_answer: {permitted: [AC, WA], required: [WA]}
time_limit_exceeded: {permitted: [AC, TLE], required: [TLE]}
run_time_error: {permitted: [AC, RTE], required: [RTE]}
brute_force: {permitted: [AC, TLE, RTE], required: [TLE, RTE]}
";
const LEGACY_FOLDERS: &str = "
accepted: {permitted: [AC]}
rejected: {required: [WA, TLE, RTE]}
wrong_answer: {permitted: [AC, WA], required: [WA], use_for_time_limit: false}
time_limit_exceeded: {permitted: [AC, WA, TLE], required: [TLE]}
run_time_error: {required: [RTE]}
brute_force: {permitted: [AC, TLE, RTE], required: [TLE, RTE]}
";
const DEMAND_KEYS: [&str; 5] = [
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// Each submission's path below `submissions/`, and its files.
pub(super) fn sources(problem: &Problem) -> Result<Vec<(String, Source)>> {
    let root = problem.root.join("submissions");
    let mut sources = Vec::new();
    for folder in files::entries(&root)? {
        for path in files::entries(&folder)? {
            sources.push((
                files::name_in(&root, &path),
                problem.constants.source(&path)?,
            ));
        }
    }
    Ok(sources)
}

pub(super) fn label(
    problem: &Problem,
    sources: Vec<(String, Source)>,
    data: &Data,
    warnings: &mut Vec<String>,
) -> Result<Vec<Submission>> {
    let usual = if problem.is_legacy {
        LEGACY_FOLDERS
    } else {
        FOLDERS
    };
    let usual = Map::parse(usual, String::new())?;
    let given = Map::read(&problem.root.join("submissions/submissions.yaml"), |text| {
        text
    })?;
    let mut patterns = Vec::new();
    for pattern in usual.keys().chain(given.keys()).unique() {
        let mut settings = given.map(&pattern)?;
        settings.inherit(&usual.map(&pattern)?, &DEMAND_KEYS);
        if given.has(&pattern) && !sources.iter().any(|(name, _)| matches(&pattern, name)) {
            warnings.push(format!(
                "{pattern:?} in submissions.yaml matches no submission"
            ));
        }
        patterns.push((pattern, settings));
    }
    let labeller = Labeller {
        problem,
        data,
        patterns,
        details: Map::read(&problem.root.join("submissions.json"), |text| text)?,
    };
    sources
        .into_iter()
        .map(|(name, source)| labeller.submission(&name, source))
        .collect()
}

struct Labeller<'a> {
    problem: &'a Problem<'a>,
    data: &'a Data,
    patterns: Vec<(String, Map)>,
    details: Map,
}

impl Labeller<'_> {
    fn submission(&self, name: &str, mut source: Source) -> Result<Submission> {
        let folder = name.split('/').next().unwrap_or_default();
        let path = format!("submissions/{name}");
        source.entry = domjudge::entry_point(&self.details, &path)?;
        let mut submission = Submission {
            path,
            label: Label::new(folder),
            source: Ok(Source::default()),
            timed_cases: Vec::new(),
        };
        let mut language = None;
        for (_, settings) in self
            .patterns
            .iter()
            .filter(|(pattern, _)| matches(pattern, name))
        {
            language = settings.text("language")?.or(language);
            source.entry = settings.text("entrypoint")?.or(source.entry);
            self.add_demands(&mut submission, settings, None)?;
            let is_known = |key: &str| DEMAND_KEYS.contains(&key) || OTHER_KEYS.contains(&key);
            for cases in settings.keys().filter(|key| !is_known(key)) {
                let Ok(inner) = settings.map(&cases) else {
                    return Err(settings.error(&cases, "no such key is known"));
                };
                self.add_demands(&mut submission, &inner, Some(&cases))?;
            }
        }
        if folder == "partially_accepted" && submission.label.is_empty() {
            // 2025-09 gives a scored submission no verdict of its own.
            if self.data.root.method.score_if_rejected.is_some() {
                submission.label.add(Demand::Overall(Results::AC), None);
            }
            if let Some(best) = self.data.best_score {
                submission.label.add(Demand::ScoreOtherThan(best), None);
            }
        }
        let code_kib = self.problem.yaml.map("limits")?.size("code")?;
        let bytes: usize = source.files.values().map(Vec::len).sum();
        submission.source = match code_kib.filter(|kib| bytes as f64 > kib * 1024.0) {
            Some(kib) => Err(format!("its code is over the package's limit of {kib} KiB")),
            None => self
                .annotate(&mut submission, folder, &source)
                .and_then(|()| with_language(source, language)),
        };
        Ok(submission)
    }

    fn add_demands(
        &self,
        submission: &mut Submission,
        settings: &Map,
        cases: Option<&str>,
    ) -> Result<()> {
        let is_covered = |case: &Case| cases.is_none_or(|it| matches(it, &case.name));
        let covered = self.data.cases.iter().positions(is_covered).collect_vec();
        let scope = cases.map(|pattern| (pattern.to_owned(), covered.clone()));
        let mut add = |demand| submission.label.add(demand, scope.clone());

        let permitted = results(settings, "permitted")?;
        permitted
            .map(Demand::Permitted)
            .into_iter()
            .for_each(&mut add);
        results(settings, "required")?
            .map(Demand::Required)
            .into_iter()
            .for_each(&mut add);
        settings
            .text("message")?
            .map(Demand::Message)
            .into_iter()
            .for_each(&mut add);
        match settings.numbers("score")?[..] {
            [] => {}
            [least @ most] | [least, most] => {
                let mut groups = self.data.group_names();
                groups.retain(|name| cases.map_or(name.is_empty(), |it| matches_exactly(it, name)));
                if groups.is_empty() || !self.problem.is_scored {
                    return Err(settings.error("score", "this is no group that has a score"));
                }
                for group in groups {
                    add(Demand::Score(group.to_owned(), least..=most));
                }
            }
            _ => return Err(settings.error("score", "expected one number or two")),
        }
        let is_timed = match settings.text("use_for_time_limit")?.as_deref() {
            None | Some("true") => permitted.is_some_and(|it| !it.overlaps(Results::TLE)),
            Some("false") => false,
            Some("lower") => {
                add(Demand::Permitted(
                    Results::AC.or(Results::WA).or(Results::RTE),
                ));
                true
            }
            Some("upper") => {
                add(Demand::Required(Results::TLE));
                false
            }
            Some(_) => {
                return Err(
                    settings.error("use_for_time_limit", "expected a boolean, lower or upper")
                )
            }
        };
        if is_timed {
            let timed = submission
                .timed_cases
                .iter()
                .copied()
                .merge(covered)
                .dedup();
            submission.timed_cases = timed.collect();
        }
        Ok(())
    }

    /// Lets DOMjudge's annotations have their say. It fails with why the submission is skipped.
    fn annotate(
        &self,
        submission: &mut Submission,
        folder: &str,
        source: &Source,
    ) -> Result<(), String> {
        let of_folder = domjudge::results_named(folder);
        let annotated = domjudge::expected_results(source);
        let is_open = self.problem.is_legacy || submission.label.is_empty();
        if let Some(list) = annotated.filter(|_| is_open) {
            let words = list.split(',').map(domjudge::results_named);
            let Some(results) = words.collect::<Option<Vec<_>>>() else {
                return Err(format!("the expected result {list:?} is not supported"));
            };
            let results = results.into_iter().fold(Results::default(), Results::or);
            // A folder that agrees with the annotation narrows it.
            let narrowed = of_folder.filter(|it| it.overlaps(results));
            let name = narrowed.map_or(results.to_string(), |_| folder.to_owned());
            if narrowed.is_none() {
                submission.timed_cases.clear();
            }
            submission.label = Label::new(name);
            submission
                .label
                .add(Demand::Overall(narrowed.unwrap_or(results)), None);
        } else if let Some(results) = of_folder.filter(|_| submission.label.is_empty()) {
            submission.label.add(Demand::Overall(results), None);
        }
        if let Some(score) = domjudge::expected_score(source).filter(|_| self.problem.is_scored) {
            submission
                .label
                .add(Demand::Score(String::new(), score..=score), None);
        }
        Ok(())
    }
}

fn with_language(mut source: Source, code: Option<String>) -> Result<Source, String> {
    if let Some(code) = code {
        let known = LANGUAGES.iter().find(|(known, _)| *known == code);
        let (_, language) = known.ok_or(format!("the language {code:?} is not supported"))?;
        source.language = Some(*language);
    }
    // The format's judges run Python under PyPy, and time limits are set for that.
    if source.language() == Some(Language::Python3) {
        source.language = Some(Language::PyPy3);
    }
    Ok(source)
}

fn results(settings: &Map, key: &str) -> Result<Option<Results>> {
    let named = |word: &String| match word.as_str() {
        "AC" => Ok(Results::AC),
        "WA" => Ok(Results::WA),
        "TLE" => Ok(Results::TLE),
        "RTE" => Ok(Results::RTE),
        _ => Err(settings.error(key, format!("{word:?} is not AC, WA, TLE or RTE"))),
    };
    let results: Vec<_> = settings.words(key)?.iter().map(named).try_collect()?;
    Ok(results.into_iter().reduce(Results::or))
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
