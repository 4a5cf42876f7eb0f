//! A test suite: the YAML file of one problem.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{ensure, Context, Result};
use runner::text::{self, quoted, shown};
use runner::{CaseFiles, CaseText};
use serde::Deserialize;

use super::extend::Extension;
use super::matching::{Match, Matching};
use crate::Solution;

const MAX_SUITE_MIB: u64 = 64;

/// cargo-compete's cases for one problem.
#[derive(Debug)]
pub struct Suite {
    /// Its file.
    pub path: PathBuf,
    /// Only a batch has cases.
    pub kind: SuiteKind,
    /// The limit of a case that has none of its own.
    pub time_limit: Option<Duration>,
    /// How a case is judged that does not say; a batch always has this.
    pub matching: Option<Matching>,
    /// Those in the file, and then those that it is extended with.
    pub cases: Vec<SuiteCase>,
    /// The folders of system tests that it names, and that have yet to be downloaded.
    pub absent: Vec<PathBuf>,
}

/// What kind of problem a suite is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum SuiteKind {
    /// An ordinary one.
    Batch,
    /// An interactive one.
    Interactive,
    /// One that takes no solutions.
    Unsubmittable,
}

/// One case of a [`Suite`].
#[derive(Debug)]
pub struct SuiteCase {
    /// Its name, or else its number.
    pub name: String,
    /// Its input and its answer.
    pub text: CaseText,
    /// The files that it comes from: its own, or else the suite's.
    pub files: CaseFiles,
    /// Its own limit on time.
    pub time_limit: Option<Duration>,
    /// Its own way to be judged.
    pub matching: Option<Matching>,
}

/// `type` is an ordinary field here, since serde's tagged enums would read `out: 007` as a number.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SuiteFile {
    r#type: SuiteKind,
    timelimit: Option<String>,
    r#match: Option<Match>,
    cases: Option<Vec<WrittenCase>>,
    extend: Option<Vec<Extension>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCase {
    name: Option<String>,
    r#in: String,
    out: Option<String>,
    timelimit: Option<String>,
    r#match: Option<Match>,
}

impl Suite {
    pub(crate) fn read(path: &Path, solution: &Solution) -> Result<Self> {
        Self::parse(path, solution).with_context(|| format!("cannot read {}", shown(path)))
    }

    fn parse(path: &Path, solution: &Solution) -> Result<Self> {
        let is_small = path.metadata()?.len() <= MAX_SUITE_MIB << 20;
        ensure!(is_small, "it is larger than {MAX_SUITE_MIB} MiB");
        let options = serde_saphyr::options! { with_snippet: false };
        let file: SuiteFile =
            serde_saphyr::from_str_with_options(&text::read_to_string(path)?, options)?;
        let mut suite = Self {
            path: path.to_owned(),
            kind: file.r#type,
            time_limit: time_limit(file.timelimit.as_deref())?,
            matching: file.r#match.map(Match::checked).transpose()?,
            cases: Vec::new(),
            absent: Vec::new(),
        };
        ensure!(
            suite.kind != SuiteKind::Batch || suite.matching.is_some(),
            "a `Batch` needs a `match`"
        );
        for (number, case) in (1..).zip(file.cases.unwrap_or_default()) {
            suite.cases.push(SuiteCase {
                name: case.name.unwrap_or_else(|| format!("{number}")),
                text: CaseText {
                    input: case.r#in.into_bytes(),
                    answer: case.out.map(String::into_bytes),
                },
                files: CaseFiles {
                    input: path.to_owned(),
                    answer: None,
                },
                time_limit: time_limit(case.timelimit.as_deref())?,
                matching: case.r#match.map(Match::checked).transpose()?,
            });
        }
        for extension in file.extend.unwrap_or_default() {
            extension.add_to(&mut suite, solution)?;
        }
        Ok(suite)
    }

    /// Whether `input` is the file of one of its cases.
    pub(crate) fn holds(&self, input: &Path) -> bool {
        let files = self.cases.iter().map(|case| &case.files.input);
        let mut namesakes = files.filter(|file| file.file_name() == input.file_name());
        namesakes.any(|file| file.canonicalize().ok() == input.canonicalize().ok())
    }
}

pub(super) fn time_limit(text: Option<&str>) -> Result<Option<Duration>> {
    let Some(text) = text else {
        return Ok(None);
    };
    let allowed = Duration::from_millis(1)..=Duration::from_secs(86_400);
    match humantime::parse_duration(text) {
        Ok(time) if allowed.contains(&time) => Ok(Some(time)),
        _ => anyhow::bail!(
            "the `timelimit` {} is no time from 1ms to 24h, such as `2s 500ms`",
            quoted(text.as_bytes())
        ),
    }
}
