//! What DOMjudge adds to the format: files for the time limit, and labels inside the sources.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use toolchains::Source;

use super::yaml::Map;
use crate::files;
use crate::label::Results;

pub const INI: &str = "domjudge-problem.ini";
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

/// The entry point that `submissions.json`, which is also YAML, gives to the folder `path`.
pub fn entry_point(details: &Map, path: &str) -> Result<Option<String>> {
    details.map(&format!("{path}/"))?.text("entry_point")
}

/// What a word in an annotation, or a folder's name, stands for.
pub fn results_named(word: &str) -> Option<Results> {
    Some(
        match word.trim().to_ascii_uppercase().replace('_', "-").as_str() {
            "CORRECT" | "ACCEPTED" => Results::AC,
            "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" | "OUTPUT-LIMIT" => Results::WA,
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Results::TLE,
            "RUN-ERROR" | "RUN-TIME-ERROR" | "MEMORY-LIMIT" => Results::RTE,
            "COMPILER-ERROR" => Results::CE,
            _ => return None,
        },
    )
}

/// The list of verdicts that a submission's annotation allows, as it is written.
pub fn expected_results(source: &Source) -> Option<String> {
    let under_score_tag = || annotation(source, SCORE_TAG).filter(|_| !expects_score(source));
    annotation(source, RESULTS_TAG).or_else(under_score_tag)
}

pub fn expected_score(source: &Source) -> Option<f64> {
    annotation(source, SCORE_TAG)?.parse().ok()
}

pub fn expects_score(source: &Source) -> bool {
    expected_score(source).is_some()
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
