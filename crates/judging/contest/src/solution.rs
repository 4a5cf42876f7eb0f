//! Finds the cases and the settings of one binary.

use std::path::{Path, PathBuf};

use anyhow::Result;
use runner::{CaseFiles, CaseFinder};
use serde_json::Value;

use crate::compete::{self, Registration};
use crate::{ProblemFile, Suite, CASES_FOLDER};

/// Where `oj download` puts samples.
const OJ_FOLDER: &str = "test";

/// A binary or an example of a cargo package, as cargo describes it.
#[derive(Clone, Copy, Debug)]
pub struct Solution<'a> {
    /// The target's name.
    pub target: &'a str,
    /// Whether it is an example.
    pub is_example: bool,
    /// Whether it is its package's only binary.
    pub is_alone: bool,
    /// The folder of its package's manifest.
    pub package_folder: &'a Path,
    /// The folder of its workspace's manifest.
    pub workspace_folder: &'a Path,
    /// Its `[package.metadata]`.
    pub metadata: &'a Value,
}

/// A solution's cases.
#[derive(Debug)]
pub enum Cases {
    /// Files in our folder or in oj's.
    Files(Vec<CaseFiles>),
    /// cargo-compete's.
    Suite(Suite),
    /// There are none.
    Missing,
}

impl<'a> Solution<'a> {
    /// Its cargo-compete alias, or else its target's name.
    pub fn name(&self) -> &'a str {
        self.registration().alias
    }

    /// The page of its problem, as its `problem.toml` or else cargo-compete has noted it.
    pub fn url(&self, file: Option<&'a ProblemFile>) -> Option<&'a str> {
        file.and_then(|it| it.url.as_deref())
            .or(self.registered_url())
    }

    pub(crate) fn registered_url(&self) -> Option<&'a str> {
        self.registration().url
    }

    /// Its `problem.toml`, if it has one.
    pub fn problem_file(&self) -> Result<Option<ProblemFile>> {
        ProblemFile::in_folder(&self.own_folder())
    }

    /// Where its cases are looked for, in order. None has to exist.
    pub fn places(&self) -> Result<Vec<PathBuf>> {
        let mut places = vec![self.own_folder()];
        places.extend(compete::suite_paths(self)?);
        if self.is_alone {
            places.push(self.package_folder.join(OJ_FOLDER));
        }
        Ok(places)
    }

    /// The cases in the first of its [`places`](Self::places) that has any.
    pub fn cases(&self, finder: &mut CaseFinder) -> Result<Cases> {
        let mut find = |folder: &Path| {
            if folder.is_dir() {
                finder.find_any(folder)
            } else {
                Ok(Vec::new())
            }
        };
        let own = find(&self.own_folder())?;
        // cargo-compete keeps further cases of `a.yml` in `a/in`, which is inside our folder.
        let extension = self.own_folder().join("in");
        if own.iter().all(|case| case.input.starts_with(&extension)) {
            if let Some(suite) = self.suite()? {
                if own.iter().all(|case| suite.holds(&case.input)) {
                    return Ok(Cases::Suite(suite));
                }
            }
        }
        let mut files = own;
        if files.is_empty() && self.is_alone {
            files = find(&self.package_folder.join(OJ_FOLDER))?;
        }
        if files.is_empty() {
            return Ok(Cases::Missing);
        }
        Ok(Cases::Files(files))
    }

    /// The file of its cargo-compete test suite, if it has one.
    pub fn suite_path(&self) -> Result<Option<PathBuf>> {
        Ok(compete::suite_paths(self)?
            .into_iter()
            .find(|it| it.exists()))
    }

    /// Its cargo-compete test suite, if it has one.
    pub fn suite(&self) -> Result<Option<Suite>> {
        self.suite_path()?
            .map(|path| Suite::read(&path, self))
            .transpose()
    }

    pub(crate) fn registration(&self) -> Registration<'a> {
        Registration::of(self.metadata, self.target, self.is_example)
    }

    fn own_folder(&self) -> PathBuf {
        self.package_folder.join(CASES_FOLDER).join(self.name())
    }
}
