//! Reads what cargo's configuration and the environment tell rustc and the program: flags, cfgs and
//! variables. None of it reaches the judge.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{ensure, Context, Result};
use cargo_platform::{Cfg, Platform};
use itertools::Itertools;
use toml::{Table, Value};

use super::{default_rustc, stdout_of, HOST_PLATFORM};
use crate::{Diagnostic, Remedy};

const MAX_INCLUDE_DEPTH: usize = 16;

/// What becomes of the cfgs and variables that cargo's configuration sets. The judge will not set
/// them, and only the user knows whether that is intended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CargoConfig {
    /// They are written into the bundle, as for a cfg that picks the modulus.
    Keep,
    /// They are left out, as for a cfg that marks a local run.
    Drop,
}

/// A cfg, a variable, or an option of rustc's.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: String,
    pub value: Option<String>,
    /// The file or environment variable that sets it.
    pub place: String,
}

/// The configuration that applies in one folder.
#[derive(Default)]
pub struct Config {
    /// `None` while the user has not decided.
    pub choice: Option<CargoConfig>,
    /// Each `--cfg` among the flags.
    pub cfgs: Vec<Setting>,
    /// The `[env]` table.
    pub variables: Vec<Setting>,
    /// Each `-C` among the flags, in their order.
    pub codegen: Vec<Setting>,
    /// The flags other than cfgs.
    other_flags: Vec<String>,
    /// The one that overrides the others comes first.
    pub(super) files: Vec<(PathBuf, Table)>,
}

/// Looks up an environment variable.
pub(super) type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// One of rustc's arguments, and the file or variable that it comes from.
type Flag = (String, String);

impl Config {
    /// What cargo reads when it is started in `folder`.
    pub fn of(folder: &Path, choice: Option<CargoConfig>) -> Result<Self> {
        let config = Self::read(folder, &|name| std::env::var(name).ok())?;
        Ok(Self { choice, ..config })
    }

    pub(super) fn read(folder: &Path, environment: Variables) -> Result<Self> {
        let home = environment("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let mut config = Self::default();
        for folder in folder
            .ancestors()
            .map(|it| it.join(".cargo"))
            .chain(home)
            .unique()
        {
            let names = ["config", "config.toml"].map(|it| folder.join(it));
            if let Some(file) = names.iter().find(|it| it.is_file()) {
                config.add_file(file, 0)?;
            }
        }
        config.variables = config.env_table(environment);
        let flags = config.rustflags(folder, environment)?;
        config.add_flags(flags);
        Ok(config)
    }

    /// The cfgs that the bundle is made under, as rustc's arguments.
    pub fn kept_cfg_flags(&self) -> Vec<String> {
        if self.choice != Some(CargoConfig::Keep) {
            return Vec::new();
        }
        self.cfg_flags_of_build()
    }

    /// The `[env]` table, unless it is dropped.
    pub fn variables_of_build(&self) -> HashMap<String, String> {
        if self.choice == Some(CargoConfig::Drop) {
            return HashMap::new();
        }
        let pairs = self
            .variables
            .iter()
            .map(|it| (it.name.clone(), it.value.clone().unwrap_or_default()));
        pairs.collect()
    }

    /// The cfgs that procedural macros are compiled with, as rustc's arguments.
    pub fn cfg_flags_of_build(&self) -> Vec<String> {
        if self.choice == Some(CargoConfig::Drop) {
            return Vec::new();
        }
        let flags = self.cfgs.iter().map(|it| format!("--cfg={}", it.as_cfg()));
        flags.collect()
    }

    /// The flags to build with in place of cargo's own, if cfgs have to be left out of those.
    pub fn flags_without_dropped_cfgs(&self) -> Option<&[String]> {
        if self.choice != Some(CargoConfig::Drop) || self.cfgs.is_empty() {
            return None;
        }
        Some(&self.other_flags)
    }

    fn add_file(&mut self, file: &Path, depth: usize) -> Result<()> {
        let read = || -> Result<Table> {
            ensure!(
                depth <= MAX_INCLUDE_DEPTH,
                "files include each other in a cycle"
            );
            Ok(std::fs::read_to_string(file)?.parse()?)
        };
        let table = read().with_context(|| format!("cannot read {}", file.display()))?;
        let included = table.get("include").and_then(Value::as_array).cloned();
        self.files.push((file.to_owned(), table));
        for entry in included.iter().flatten().rev() {
            let path = entry.get("path").unwrap_or(entry).as_str();
            let included = file.with_file_name("").join(path.unwrap_or_default());
            // Cargo itself objects to a missing one that is not optional.
            if included.is_file() {
                self.add_file(&included, depth + 1)?;
            }
        }
        Ok(())
    }

    fn env_table(&self, environment: Variables) -> Vec<Setting> {
        let mut variables = Vec::new();
        for (file, table) in &self.files {
            for (name, entry) in table
                .get("env")
                .and_then(Value::as_table)
                .into_iter()
                .flatten()
            {
                let is_set = |key| entry.get(key).and_then(Value::as_bool) == Some(true);
                let text = entry
                    .get("value")
                    .unwrap_or(entry)
                    .as_str()
                    .unwrap_or_default();
                let value = match (environment(name), file.ancestors().nth(2)) {
                    (Some(inherited), _) if !is_set("force") => inherited,
                    (_, Some(base)) if is_set("relative") => base.join(text).display().to_string(),
                    _ => text.to_owned(),
                };
                variables.push(Setting {
                    name: name.clone(),
                    value: Some(value),
                    place: file.display().to_string(),
                });
            }
        }
        variables
            .into_iter()
            .unique_by(|it| it.name.clone())
            .collect()
    }

    /// Cargo takes them from the first of four sources that has any.
    fn rustflags(&self, folder: &Path, environment: Variables) -> Result<Vec<Flag>> {
        let encoded = "CARGO_ENCODED_RUSTFLAGS";
        if let Some(flags) = environment(encoded) {
            return Ok(flags_from(encoded, flags.split('\x1f')));
        }
        if let Some(flags) = environment("RUSTFLAGS") {
            return Ok(flags_from("RUSTFLAGS", flags.split_whitespace()));
        }
        let mut flags = self.flags_under(&["target", HOST_PLATFORM], environment);
        let targets = self
            .files
            .iter()
            .filter_map(|(_, it)| it.get("target")?.as_table());
        let conditional = targets
            .flatten()
            .filter(|(key, table)| key.starts_with("cfg(") && table.get("rustflags").is_some())
            .map(|(key, _)| key)
            .sorted()
            .dedup()
            .collect_vec();
        if !conditional.is_empty() {
            let mut rustc = Command::new(default_rustc());
            let printed = stdout_of(rustc.arg("--print=cfg").current_dir(folder))?;
            let cfgs: Vec<Cfg> = printed.lines().flat_map(str::parse).collect();
            for key in conditional {
                if key
                    .parse::<Platform>()
                    .is_ok_and(|it| it.matches(HOST_PLATFORM, &cfgs))
                {
                    flags.extend(self.flags_under(&["target", key], environment));
                }
            }
        }
        if flags.is_empty() {
            flags = self.flags_under(&["build"], environment);
        }
        Ok(flags)
    }

    /// The `rustflags` of one table. Lists in several files add up, but a string replaces.
    fn flags_under(&self, table: &[&str], environment: Variables) -> Vec<Flag> {
        let mut flags = Vec::new();
        let key = [table, &["rustflags"]].concat();
        for (file, contents) in self.files.iter().rev() {
            let place = file.display().to_string();
            match value_at(contents, &key) {
                Some(Value::String(text)) => flags = flags_from(&place, text.split_whitespace()),
                Some(Value::Array(list)) => {
                    flags.extend(flags_from(&place, list.iter().filter_map(Value::as_str)))
                }
                _ => {}
            }
        }
        let variable = variable_for(&key);
        if let Some(text) = environment(&variable) {
            flags.extend(flags_from(&variable, text.split_whitespace()));
        }
        flags
    }

    fn add_flags(&mut self, flags: Vec<Flag>) {
        let mut flags = flags.into_iter();
        while let Some((flag, place)) = flags.next() {
            let option = ["--cfg", "--codegen", "-C"]
                .into_iter()
                .find(|it| flag.starts_with(it));
            let Some(option) = option else {
                self.other_flags.push(flag);
                continue;
            };
            let argument = match flag[option.len()..].trim_start_matches('=') {
                "" => flags.next().unwrap_or_default().0,
                attached => attached.to_owned(),
            };
            let (name, value) = match argument.split_once('=') {
                Some((name, value)) => (name, Some(value.trim().trim_matches('"').to_owned())),
                None => (argument.as_str(), None),
            };
            let name = name.trim().to_owned();
            if option == "--cfg" {
                self.cfgs.push(Setting { name, value, place });
            } else {
                let name = name.replace('_', "-");
                self.codegen.push(Setting { name, value, place });
                self.other_flags.push(format!("-C{argument}"));
            }
        }
    }
}

impl Setting {
    /// The refusal of code that tests this cfg while the user has not decided.
    pub fn undecided_cfg(&self) -> Diagnostic {
        self.undecided(&format!("tests the cfg `{}`", self.as_cfg()))
    }

    /// The same for a variable.
    pub fn undecided_variable(&self) -> Diagnostic {
        self.undecided(&format!("reads the variable `{}`", self.name))
    }

    fn undecided(&self, action: &str) -> Diagnostic {
        let problem = format!(
            "this {action}, which {} sets and the judge will not",
            self.place
        );
        Diagnostic::new(problem).with(Remedy::DecideCargoConfig)
    }

    /// As it is written in a `cfg`: `name` or `name="value"`.
    pub fn as_cfg(&self) -> String {
        match &self.value {
            Some(value) => format!("{}={value:?}", self.name),
            None => self.name.clone(),
        }
    }
}

pub(super) fn value_at<'t>(table: &'t Table, key: &[&str]) -> Option<&'t Value> {
    let (first, rest) = key.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, name| value.get(name))
}

/// The environment variable that stands for a key.
pub(super) fn variable_for(key: &[&str]) -> String {
    format!("CARGO_{}", key.join("_"))
        .replace(['-', '.'], "_")
        .to_uppercase()
}

fn flags_from<'t>(place: &str, flags: impl Iterator<Item = &'t str>) -> Vec<Flag> {
    let given = flags.filter(|it| !it.is_empty());
    given.map(|it| (it.to_owned(), place.to_owned())).collect()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// The configuration in `inner`, given these files and variables.
    pub fn configured(files: &[(&str, &str)], variables: &[(&str, &str)]) -> Config {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("inner")).unwrap();
        for (name, text) in files {
            let file = folder.path().join(name);
            std::fs::create_dir_all(file.with_file_name("")).unwrap();
            std::fs::write(file, text).unwrap();
        }
        let home = folder.path().join("home").display().to_string();
        let variables = [variables, &[("CARGO_HOME", &home)]].concat();
        let environment = |name: &str| Some(variables.iter().find(|it| it.0 == name)?.1.to_owned());
        Config::read(&folder.path().join("inner"), &environment).unwrap()
    }

    #[test]
    fn cfgs_come_from_where_cargo_takes_its_flags() {
        let cfgs = |files: &[_], variables: &[_]| {
            configured(files, variables)
                .cfgs
                .iter()
                .map(Setting::as_cfg)
                .join(" ")
        };
        let home = ("home/config.toml", "build.rustflags = ['--cfg', 'a']");
        let outer = (".cargo/config", "\u{feff}include = ['more.toml']\r\n");
        let more = (".cargo/more.toml", r#"build.rustflags = ['--cfg=m="7"']"#);
        assert_eq!(cfgs(&[home, outer, more], &[]), r#"a m="7""#);
        assert_eq!(
            cfgs(&[home], &[("CARGO_BUILD_RUSTFLAGS", "--cfg b")]),
            "a b"
        );
        assert_eq!(cfgs(&[home], &[("RUSTFLAGS", "-O --cfg  c")]), "c");
        assert_eq!(cfgs(&[home], &[("RUSTFLAGS", "")]), "");
        let targets =
            "[target]\n'cfg(all())'.rustflags = '--cfg d'\n'cfg(any())'.rustflags = '--cfg e'";
        assert_eq!(
            cfgs(&[home, ("inner/.cargo/config.toml", targets)], &[]),
            "d"
        );
    }

    #[test]
    fn the_nearest_variable_wins_unless_it_is_inherited() {
        let files = [
            (
                ".cargo/config.toml",
                "[env]\nA = 'far'\nB = 'far'\nC = { value = 'forced', force = true }",
            ),
            ("inner/.cargo/config.toml", "env.A = 'near'"),
        ];
        let config = configured(&files, &[("B", "inherited"), ("C", "inherited")]);
        let values = config.variables.into_iter().filter_map(|it| it.value);
        assert_eq!(values.collect_vec(), ["near", "inherited", "forced"]);
    }
}
