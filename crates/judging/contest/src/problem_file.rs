//! `problem.toml`: a problem's page, and the settings to test it with.

use std::fmt::Write;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use runner::text::{self, shown};
use serde::de::DeserializeOwned;
use serde::Deserialize;
use toml_writer::{ToTomlValue, TomlStringBuilder};

use crate::Problem;

pub(crate) const NAME: &str = "problem.toml";

/// What a `problem.toml` says.
#[derive(Clone, Debug, Deserialize)]
pub struct ProblemFile {
    /// The file itself. Paths in it start from its folder.
    #[serde(skip)]
    pub path: PathBuf,
    /// The problem's page.
    pub url: Option<String>,
    /// Whether its samples only show a dialogue, so that it cannot be tested without an interactor.
    #[serde(default, rename = "interactive")]
    pub is_interactive: bool,
    /// All other keys, whose meaning is the caller's.
    #[serde(flatten)]
    pub settings: serde_json::Map<String, serde_json::Value>,
}

impl ProblemFile {
    /// The one in `folder`, if there is one.
    pub(crate) fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(NAME);
        Ok(read_toml(&path)?.map(|file| Self { path, ..file }))
    }

    /// The text of the file for a problem from the browser.
    pub(crate) fn text_for(problem: &Problem) -> Result<String> {
        let mut text = format!("# {}\n", shown(&problem.title));
        let url = TomlStringBuilder::new(&problem.url).as_basic();
        writeln!(text, "url = {}", url.to_toml_value())?;
        if let Some(site) = problem.site() {
            writeln!(text, "site = \"{site}\"")?;
        }
        if let Some(time) = problem.time_limit() {
            writeln!(text, "time-limit = {}", time.as_millis() as f64 / 1e3)?;
        }
        if let Some(mib) = problem.memory_mib() {
            writeln!(text, "memory-limit = {mib}")?;
        }
        if problem.is_interactive() {
            text += "interactive = true\n# interactor = \"interactor.py\"\n";
        }
        if let Some(file_use) = problem.file_use() {
            writeln!(text, "# On the site, the solution {}.", shown(file_use))?;
        }
        Ok(text)
    }
}

/// What a TOML file holds, if it exists.
pub(crate) fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let read = || match text::read_to_string(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        text => anyhow::Ok(Some(toml::from_str(&text?)?)),
    };
    read().with_context(|| format!("cannot read {}", shown(path)))
}
