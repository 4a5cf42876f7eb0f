//! cargo-compete's files: its tables in a manifest, `compete.toml`, and test suites.

mod extend;
mod matching;
mod suite;
mod template;

use std::path::PathBuf;

use anyhow::{Context, Result};
use runner::text::shown;
use serde::Deserialize;
use serde_json::Value;

pub use matching::{bash_checker, Matching};
pub use suite::{Suite, SuiteCase, SuiteKind};

use crate::problem_file::read_toml;
use crate::{site, Solution, CASES_FOLDER};

/// A target's entry under `[package.metadata.cargo-compete]`.
pub(crate) struct Registration<'a> {
    /// The target's own name if it has no other.
    pub alias: &'a str,
    pub url: Option<&'a str>,
}

impl<'a> Registration<'a> {
    /// Reads `TARGET = { alias = ALIAS }`, and the older `ALIAS = { name = TARGET }`.
    pub fn of(metadata: &'a Value, target: &'a str, is_example: bool) -> Self {
        let kind = if is_example { "example" } else { "bin" };
        let mut entries = metadata["cargo-compete"][kind]
            .as_object()
            .into_iter()
            .flatten();
        match entries.find(|(key, entry)| entry["name"].as_str().unwrap_or(key) == target) {
            Some((key, entry)) => Self::in_entry(key, entry),
            None => Self {
                alias: target,
                url: None,
            },
        }
    }

    pub fn in_entry(key: &'a str, entry: &'a Value) -> Self {
        Self {
            alias: entry["alias"].as_str().unwrap_or(key),
            url: entry["problem"]
                .as_str()
                .or(entry["problem"]["url"].as_str()),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Config {
    test_suite: Option<String>,
}

/// Where `compete.toml` puts a solution's test suite, and then the stock place.
pub(crate) fn suite_paths(solution: &Solution) -> Result<Vec<PathBuf>> {
    let package = solution.package_folder;
    let config = match solution.metadata["cargo-compete"]["config"].as_str() {
        Some(named) => Some(package.join(named)),
        None => package
            .ancestors()
            .map(|it| it.join("compete.toml"))
            .find(|it| it.exists()),
    };
    let mut paths = Vec::new();
    if let Some(config) = config {
        if let Some(text) = read_toml(&config)?.and_then(|it: Config| it.test_suite) {
            let path = template::render(&text, |name| variable(solution, name));
            let path = path.with_context(|| format!("in `test-suite` of {}", shown(&config)))?;
            paths.push(solution.workspace_folder.join(path).components().collect());
        }
    }
    paths.push(
        package
            .join(CASES_FOLDER)
            .join(format!("{}.yml", solution.name())),
    );
    paths.dedup();
    Ok(paths)
}

fn variable(solution: &Solution, name: &str) -> Option<String> {
    Some(match name {
        "manifest_dir" => solution.package_folder.display().to_string(),
        "bin_name" => solution.target.to_owned(),
        "bin_alias" | "problem" => solution.name().to_owned(),
        "contest" => {
            let parts = site::parts(solution.registered_url().unwrap_or_default());
            let mut rest = parts.skip_while(|it| !["contests", "contest", "gym"].contains(it));
            rest.nth(1).unwrap_or_default().to_owned()
        }
        _ => return None,
    })
}
