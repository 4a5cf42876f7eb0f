//! A package as both formats are read into it. Nothing here knows either format's files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure, Result};
use runner::{Comparison, Style};
use toolchains::Source;

use crate::grading::{Group, Worth};
use crate::label::{Label, Reach};
use crate::polygon::Recipes;
use crate::{kattis, polygon};

/// A problem package: its cases, how they are judged, and its labelled submissions.
#[derive(Debug)]
pub struct Package {
    /// What is odd about the package, but does not stop it from being judged.
    pub warnings: Vec<String>,
    /// The limit on CPU time.
    pub time_limit: TimeLimit,
    /// The limit on memory, in MiB.
    pub memory_mib: u64,
    /// An interactor's time for one reply, if it is not the runner's usual one.
    pub judge_time_limit: Option<Duration>,
    /// In the order of judging.
    pub(crate) cases: Vec<Case>,
    pub(crate) submissions: Vec<Submission>,
    pub(crate) reach: Reach,
    /// Whether a `.py` file that names no version may be from the days of Python 2.
    pub(crate) may_be_python_2: bool,
    pub(crate) output_mib: Option<u64>,
    pub(crate) validation: Validation,
    pub(crate) grading: Group,
    pub(crate) is_scored: bool,
    pub(crate) includes: kattis::Includes,
    pub(crate) recipes: Recipes,
}

impl Package {
    /// Whether `folder` has the file that marks a package in one of the formats.
    pub fn is_at(folder: &Path) -> bool {
        kattis::is_at(folder) || polygon::is_at(folder)
    }

    /// Reads the package in `folder`. It runs nothing, and refuses what it could not judge rightly.
    pub fn read(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        ensure!(folder.exists(), "{shown} does not exist");
        ensure!(
            folder.is_dir(),
            "{shown} is not a folder; if it is an archive, unpack it first"
        );
        let folder = std::path::absolute(folder)?;
        if kattis::is_at(&folder) {
            kattis::read(&folder)
        } else if polygon::is_at(&folder) {
            polygon::read(&folder)
        } else {
            bail!("{shown} is no package: it has neither problem.yaml nor problem.xml")
        }
    }
}

/// The limit on a game's CPU time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    /// It is stated.
    Given(Duration),
    /// It follows from the slowest game of the submissions that must be fast enough.
    Inferred {
        /// What that game's time is multiplied by.
        multiplier: f64,
        /// The product is rounded up to a multiple of this.
        step: Duration,
    },
}

#[derive(Debug, Default)]
pub struct Case {
    /// Its name in the package, such as `secret/group1/03` or `tests/03`.
    pub name: String,
    pub input: PathBuf,
    /// An interactive case need not have one.
    pub answer: Option<PathBuf>,
    /// For the submission's command line.
    pub arguments: Vec<String>,
    pub validator_flags: Vec<String>,
    /// For a package with no validator of its own.
    pub comparison: Comparison,
    /// A folder of files for the submission's working folder.
    pub files: Option<PathBuf>,
    pub worth: Worth,
}

/// A solution that comes with the package.
#[derive(Debug)]
pub struct Submission {
    /// Its path in the package, such as `submissions/accepted/a.cpp`.
    pub path: String,
    pub label: Label,
    /// Its files, or why it is skipped.
    pub source: Result<Source, String>,
    /// The cases on which it must be fast enough, if the time limit is inferred.
    pub timed_cases: Vec<usize>,
}

/// The programs that rule on a game. With neither, the output is compared with the answer.
#[derive(Debug)]
pub struct Validation {
    pub style: Style,
    pub interactor: Option<Source>,
    pub checker: Option<Source>,
    pub passes: usize,
}
