//! What DOMjudge adds to the format: files for the time limit, and labels inside the sources.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use toolchains::Source;

use crate::package::label::Verdicts;
use crate::read::files;

pub const INI: &str = "domjudge-problem.ini";
/// The expected result of a submission that only a person can check.
pub const BY_HAND: &str = "CHECK-MANUALLY";
const RESULTS_TAG: &str = "@EXPECTED_RESULTS@:";
const SCORE_TAG: &str = "@EXPECTED_SCORE@:";

pub fn time_limit(root: &Path) -> Result<Option<Duration>> {
    let (file, text) = match setting(root, "timelimit")? {
        Some(text) => (INI, Some(text)),
        None => (".timelimit", files::text(&root.join(".timelimit"))?),
    };
    let parse = |text: String| files::seconds(text.trim().parse()?);
    text.map(parse)
        .transpose()
        .with_context(|| format!("the time limit in {file}"))
}

/// The key, if any, that has a program on the contest's server judge the output.
pub fn server_program(root: &Path) -> Result<Option<&'static str>> {
    for key in ["special_run", "special_compare"] {
        if setting(root, key)?.is_some() {
            return Ok(Some(key));
        }
    }
    Ok(None)
}

/// `submissions.json`, which is also YAML.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct EntryPoints(HashMap<String, Details>);

#[derive(Deserialize)]
struct Details {
    entry_point: Option<String>,
}

impl EntryPoints {
    pub fn of(&self, folder: &str) -> Option<String> {
        self.0.get(&format!("{folder}/"))?.entry_point.clone()
    }
}

/// What a word in an annotation, or a folder's name, stands for.
pub fn verdicts_named(word: &str) -> Option<Verdicts> {
    Some(
        match word.trim().to_ascii_uppercase().replace('_', "-").as_str() {
            "CORRECT" | "ACCEPTED" => Verdicts::AC,
            "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" | "OUTPUT-LIMIT" => Verdicts::WA,
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Verdicts::TLE,
            "RUN-ERROR" | "RUN-TIME-ERROR" | "MEMORY-LIMIT" => Verdicts::RTE,
            "COMPILER-ERROR" => Verdicts::CE,
            _ => return None,
        },
    )
}

/// The list of verdicts that a submission's annotation allows, as it is written.
pub fn expected_results(source: &Source) -> Option<String> {
    match annotation(source, RESULTS_TAG) {
        None if expected_score(source).is_none() => annotation(source, SCORE_TAG),
        list => list,
    }
}

pub fn expected_score(source: &Source) -> Option<f64> {
    annotation(source, SCORE_TAG)?.parse().ok()
}

fn annotation(source: &Source, tag: &str) -> Option<String> {
    source.files.values().find_map(|contents| {
        let text = String::from_utf8_lossy(contents).to_ascii_uppercase();
        let line = text.split_once(tag)?.1.lines().next()?;
        Some(line.trim().trim_end_matches("*/").trim().to_owned())
    })
}

fn setting(root: &Path, key: &str) -> Result<Option<String>> {
    let text = files::text(&root.join(INI))?.unwrap_or_default();
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    let value = pairs.rfind(|(name, _)| name.trim() == key);
    let value = value.map(|(_, value)| value.trim().trim_matches(['\'', '"']).to_owned());
    Ok(value.filter(|value| !value.is_empty()))
}
