//! A suite's `extend`: further cases, in files of their own.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};
use itertools::Itertools;
use runner::text::shown;
use runner::{CaseFiles, CaseText};
use serde::Deserialize;
use walkdir::WalkDir;

use super::matching::Match;
use super::suite::{time_limit, Suite, SuiteCase};
use crate::{site, Solution};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Extension {
    r#type: Kind,
    path: Option<PathBuf>,
    r#in: Option<String>,
    out: Option<String>,
    timelimit: Option<String>,
    r#match: Option<Match>,
    problem: Option<String>,
}

#[derive(Deserialize)]
enum Kind {
    Text,
    SystemTestCases,
}

impl Extension {
    pub fn add_to(self, suite: &mut Suite, solution: &Solution) -> Result<()> {
        let files = match (self.r#type, self.path, self.r#in, self.out) {
            (Kind::Text, Some(path), Some(inputs), Some(answers)) => {
                let folder = suite.path.with_file_name("").join(path);
                paired(&folder, &inputs, &answers)?
            }
            (Kind::Text, ..) => bail!("`Text` needs `path`, `in` and `out`"),
            (Kind::SystemTestCases, ..) => {
                let url = self.problem.as_deref().or(solution.registered_url());
                let folder = downloads(url.context("`SystemTestCases` names no problem")?);
                if !folder.join("in").is_dir() {
                    suite.absent.push(folder.clone());
                }
                paired(&folder, "/in/*.txt", "/out/*.txt")?
            }
        };
        let time_limit = time_limit(self.timelimit.as_deref())?;
        let matching = self.r#match.map(Match::checked).transpose()?;
        for (name, files) in files {
            suite.cases.push(SuiteCase {
                name,
                text: CaseText::read(&files)?,
                files,
                time_limit,
                matching: matching.clone(),
            });
        }
        Ok(())
    }
}

/// Where cargo-compete keeps the system tests of a problem.
fn downloads(url: &str) -> PathBuf {
    let home = env::home_dir().unwrap_or_default();
    let cache = if cfg!(windows) {
        env::var_os("LOCALAPPDATA").unwrap_or_default().into()
    } else if cfg!(target_os = "macos") {
        home.join("Library/Caches")
    } else {
        match env::var_os("XDG_CACHE_HOME").map(PathBuf::from) {
            Some(folder) if folder.is_absolute() => folder,
            _ => home.join(".cache"),
        }
    };
    let mut folder = cache.join("cargo-compete").join("system-test-cases");
    folder.extend(site::parts(url).filter(|part| *part != ".."));
    folder
}

/// The files below `folder` that match the two globs, paired by their stems.
fn paired(folder: &Path, inputs: &str, answers: &str) -> Result<Vec<(String, CaseFiles)>> {
    let mut answers = by_stem(folder, answers)?;
    let cases = by_stem(folder, inputs)?.into_iter().map(|(name, input)| {
        let answer = answers.remove(&name);
        (name, CaseFiles { input, answer })
    });
    let cases = cases.collect();
    match answers.values().next() {
        Some(answer) => bail!("no input goes with the answer {}", shown(answer)),
        None => Ok(cases),
    }
}

fn by_stem(folder: &Path, glob: &str) -> Result<BTreeMap<String, PathBuf>> {
    // As in `.gitignore`, a glob with no slash holds at any depth.
    let glob = if glob.contains('/') {
        glob.trim_start_matches('/').to_owned()
    } else {
        format!("**/{glob}")
    };
    let mut files = BTreeMap::new();
    // A new suite names folders that are empty, and git does not keep those.
    if !folder.exists() {
        return Ok(files);
    }
    for entry in WalkDir::new(folder).min_depth(1).follow_links(true) {
        let path = entry?.into_path();
        let relative = path
            .strip_prefix(folder)?
            .iter()
            .map(|it| it.display())
            .join("/");
        if !path.is_dir() && fast_glob::glob_match(&glob, &relative) {
            let stem = path.file_stem().unwrap_or_default().display().to_string();
            if let Some(other) = files.insert(stem, path.clone()) {
                bail!("{} and {} have the same name", shown(other), shown(path));
            }
        }
    }
    Ok(files)
}
