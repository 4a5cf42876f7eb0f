//! What the format does to a program before it is compiled: constants and included files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toolchains::{Language, Source};

use super::yaml::Map;
use super::Problem;
use crate::files;

/// The format's codes for the languages that are supported.
pub const LANGUAGES: [(&str, Language); 7] = [
    ("c", Language::C),
    ("cpp", Language::Cpp),
    ("rust", Language::Rust),
    ("java", Language::Java),
    ("python2", Language::Python2),
    ("python3", Language::Python3),
    ("python3", Language::PyPy3),
];

/// Each `{{name}}` and `{{name.variant}}`, with what it stands for.
pub struct Constants(Vec<(String, String)>);

impl Constants {
    pub fn read(constants: &Map) -> Result<Self> {
        let mut pairs = Vec::new();
        let mut add = |name: &str, value: Option<String>| {
            pairs.extend(value.map(|value| (["{{", name, "}}"].concat(), value)));
        };
        for name in constants.keys() {
            let Ok(variants) = constants.map(&name) else {
                add(&name, constants.text(&name)?);
                add(&format!("{name}.value"), constants.text(&name)?);
                continue;
            };
            add(&name, variants.text("value")?);
            for variant in variants.keys() {
                add(&format!("{name}.{variant}"), variants.text(&variant)?);
            }
        }
        Ok(Self(pairs))
    }

    pub fn substitute(&self, text: String) -> String {
        let pairs = self.0.iter();
        pairs.fold(text, |text, (name, value)| text.replace(name, value))
    }

    /// The program at `path`, with the constants filled in.
    pub fn source(&self, path: &Path) -> Result<Source> {
        let mut source = files::source(path)?;
        for contents in source.files.values_mut() {
            if let Ok(text) = std::str::from_utf8(contents) {
                *contents = self.substitute(text.to_owned()).into_bytes();
            }
        }
        Ok(source)
    }
}

/// The files that go with every submission, by the code of its language.
#[derive(Debug, Default)]
pub struct Includes(HashMap<String, Source>);

impl Includes {
    pub(super) fn read(problem: &Problem) -> Result<Self> {
        let root = problem.root.join("include");
        let read = |folder: &PathBuf| {
            Ok((
                files::name_in(&root, folder),
                problem.constants.source(folder)?,
            ))
        };
        files::entries(&root)?
            .iter()
            .map(read)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `source` with the included files, which leave its language as it is.
    pub fn added_to(&self, source: &Source) -> Source {
        let mut whole = source.clone();
        whole.language = source.language();
        let known = LANGUAGES.iter().find(|(_, it)| Some(*it) == whole.language);
        let code = known.map_or("default", |(code, _)| code);
        if let Some(included) = self.0.get(code).or(self.0.get("default")) {
            // An included file with the usual name of an entry is a driver, and starts first.
            let is_driver = |name: &PathBuf| {
                let stem = name.with_extension("").into_os_string();
                stem == "__main__" || stem.eq_ignore_ascii_case("main")
            };
            if whole.entry.is_none()
                && source.files.len() == 1
                && !included.files.keys().any(is_driver)
            {
                whole.entry = source
                    .files
                    .keys()
                    .next()
                    .map(|name| name.display().to_string());
            }
            whole.files.extend(included.files.clone());
        }
        whole
    }
}
