//! Flags as they were written, on the command line or in `problem.toml`. Both go through one parser,
//! so a key there takes the same values, and obeys the same rules, as its flag.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{anyhow, bail, Context, Result};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args as _, Command, FromArgMatches};
use contest::ProblemFile;
use runner::text::{quoted, shown};
use serde_json::Value;
use toolchains::command;

use super::args::{Args, Play};
use crate::judge::flags::{rules, NO_CHECKER};
use crate::messages::near;

const COMPARISON: [&str; 3] = ["tolerance", "compare", "ignore-case"];
const STRESS: [&str; 4] = ["random", "seed", "generator", "reference"];
/// These choose what to play or how to show it, and so are left out of the command for one case.
const OF_A_WHOLE_RUN: [&str; 9] = [
    "bin",
    "example",
    "package",
    "manifest-path",
    "case",
    "watch",
    "copy",
    "json",
    "jobs",
];

/// The values of each flag, by its long name. A switch has none.
#[derive(Clone, Default)]
pub struct Given(BTreeMap<String, Vec<OsString>>);

impl Given {
    pub fn on_command_line(matches: &ArgMatches) -> Self {
        let mut given = Self::default();
        for flag in Args::augment_args(Command::new("test")).get_arguments() {
            let id = flag.get_id().as_str();
            if let (Some(long), Some(ValueSource::CommandLine)) =
                (flag.get_long(), matches.value_source(id))
            {
                let values = matches.get_raw(id).into_iter().flatten();
                let values = values.filter(|_| flag.get_action().takes_values());
                given
                    .0
                    .insert(long.to_owned(), values.map(OsString::from).collect());
            }
        }
        given
    }

    /// These flags, with gaps filled from `file`.
    pub fn play(&self, file: Option<&ProblemFile>) -> Result<Play> {
        let mut merged = Self::default();
        if let Some(file) = file {
            let saved =
                Self::in_file(file).and_then(|saved| saved.parse(Command::new("")).and(Ok(saved)));
            merged = saved.with_context(|| format!("in {}", shown(near(&file.path))))?;
        }
        // The command line also wins over what it merely conflicts with.
        if self.has_any(&["checker", "interactor"]) {
            merged.remove(&COMPARISON);
        } else if self.has_any(&COMPARISON) && !merged.has_any(&["interactor"]) {
            merged.remove(&["checker", "style"]);
        }
        // A saved generator waits until it is asked for.
        if !self.has_any(&["random"]) && (!merged.has_any(&["random"]) || self.has_any(&["case"])) {
            merged.remove(&STRESS);
        }
        merged.0.extend(self.0.clone());
        merged.0.retain(|name, _| flag_of::<Play>(name).is_some());

        merged.parse(Command::new("").groups(rules()))
    }

    /// The flags that play one case in the same way.
    pub fn for_one_case(&self, case: Option<&Path>) -> Vec<OsString> {
        let mut kept = self.clone();
        kept.remove(&OF_A_WHOLE_RUN);
        kept.remove(&STRESS);
        kept.0
            .extend(case.map(|case| ("case".to_owned(), vec![case.into()])));
        kept.words()
    }

    fn in_file(file: &ProblemFile) -> Result<Self> {
        let folder = near(&file.path.with_file_name(""));
        let mut given = Self::default();
        for (key, value) in &file.settings {
            let name = key.replace('_', "-");
            // The others are the bundler's, and are read with its settings.
            let Some(flag) = flag_of::<Play>(&name) else {
                continue;
            };
            let items = match (value, flag.get_action().takes_values()) {
                (Value::Bool(false), false) => continue,
                (Value::Bool(true), false) => &[],
                (_, false) => bail!("{} is true or false", quoted(key.as_bytes())),
                (Value::Array(items), true) => items.as_slice(),
                (single, true) => std::slice::from_ref(single),
            };
            let text = |item: &Value| {
                item.as_str()
                    .map_or_else(|| item.to_string(), str::to_owned)
            };
            let values = items
                .iter()
                .map(|item| anchored(&flag, &text(item), &folder));
            given.0.insert(name, values.collect());
        }
        Ok(given)
    }

    fn parse(&self, command: Command) -> Result<Play> {
        let command = Play::augment_args(command)
            .no_binary_name(true)
            .disable_help_flag(true);
        let matches = command.try_get_matches_from(self.words());
        matches
            .and_then(|it| Play::from_arg_matches(&it))
            .map_err(|error| {
                let text = error.to_string();
                let cause = text.split("\n\nUsage:").next().unwrap_or_default();
                anyhow!("{}", cause.trim_start_matches("error: ").trim_end())
            })
    }

    fn words(&self) -> Vec<OsString> {
        let mut words = Vec::new();
        for (name, values) in &self.0 {
            if values.is_empty() {
                words.push(format!("--{name}").into());
            }
            for value in values {
                // A switch that can be undone takes its value only after `=`.
                if value.as_encoded_bytes().starts_with(b"-") || value == "true" || value == "false"
                {
                    let mut word = OsString::from(format!("--{name}="));
                    word.push(value);
                    words.push(word);
                } else {
                    words.extend([format!("--{name}").into(), value.clone()]);
                }
            }
        }
        words
    }

    fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.0.contains_key(*name))
    }

    fn remove(&mut self, names: &[&str]) {
        self.0.retain(|name, _| !names.contains(&name.as_str()));
    }
}

/// The flag of `A` that has this long name.
pub fn flag_of<A: clap::Args>(name: &str) -> Option<Arg> {
    let command = A::augment_args(Command::new(""));
    let mut flags = command.get_arguments();
    flags.find(|flag| flag.get_long() == Some(name)).cloned()
}

/// A value from a file in `folder`, as it has to be written in the current folder.
fn anchored(flag: &Arg, value: &str, folder: &Path) -> OsString {
    let kind = flag
        .get_value_names()
        .and_then(<[_]>::first)
        .map_or("", |it| it.as_str());
    match kind {
        "PROGRAM" if value == NO_CHECKER => value.into(),
        "PROGRAM" if !folder.join(value).is_file() => {
            let Some(words) = command::split(value) else {
                return value.into();
            };
            let words = words.into_iter().map(|word| match folder.join(&word) {
                path if path.exists() && !word.is_empty() => path.display().to_string(),
                _ => word,
            });
            let words: Vec<_> = words.collect();
            command::join(&words).map_or(value.into(), OsString::from)
        }
        "PROGRAM" | "FILE_OR_DIR" | "DIR" => folder.join(value).into(),
        _ => value.into(),
    }
}
