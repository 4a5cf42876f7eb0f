//! Finds the compiler's options that change how a program behaves, and that the judge will not set.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::config::{value_at, variable_for, Config, Variables};
use super::Project;
use crate::Diagnostic;

/// What rustc takes for "on"; an option with no value is on too.
const ON: &[&str] = &["true", "yes", "y", "on", ""];

/// An option, the values that a judge does not give it, and what happens on the judge.
const UNUSUAL: [(&str, &[&str], &str); 3] = [
    (
        "overflow-checks",
        ON,
        "an overflow wraps instead of panicking",
    ),
    (
        "debug-assertions",
        ON,
        "`debug_assert!` and `cfg(debug_assertions)` are off",
    ),
    ("panic", &["abort"], "a panic unwinds"),
];

/// A warning for each that cargo's release build has, through its profile or its flags.
pub fn unusual_options(project: &Project, config: &Config) -> Vec<Diagnostic> {
    let manifest = Path::new(&project.metadata.workspace_root).join("Cargo.toml");
    let text = std::fs::read_to_string(&manifest).unwrap_or_default();
    let manifest = (manifest, text.parse().unwrap_or_default());
    unusual_in(&manifest, config, &|name| std::env::var(name).ok())
}

/// A warning for each flag that turns on instructions, for a program that tests for those.
pub fn instruction_options(config: &Config) -> Vec<Diagnostic> {
    let flags = ["target-cpu", "target-feature"]
        .into_iter()
        .filter_map(|it| flag_for(it, config));
    let effect = "`cfg(target_feature)` may choose other code";
    flags
        .map(|(cause, _)| not_on_judge(&cause, effect))
        .collect()
}

fn not_on_judge(cause: &str, effect: &str) -> Diagnostic {
    Diagnostic::new(format!(
        "{cause}, which the judge will not set: there {effect}"
    ))
}

fn unusual_in(
    manifest: &(PathBuf, Table),
    config: &Config,
    environment: Variables,
) -> Vec<Diagnostic> {
    let files = || config.files.iter().chain([manifest]);
    let text_of = |value: &Value| match value {
        Value::Boolean(value) => value.to_string(),
        other => other.as_str().unwrap_or("?").to_owned(),
    };
    let mut warnings = Vec::new();
    for (name, unusual, effect) in UNUSUAL {
        let key = ["profile", "release", name];
        let in_profile = |file: &Path, value: &Value| {
            let written = value
                .as_str()
                .map_or(text_of(value), |it| format!("{it:?}"));
            let cause = format!(
                "{}: [profile.release] sets `{name} = {written}`",
                file.display()
            );
            (cause, text_of(value))
        };
        let variable = variable_for(&key);
        let general = environment(&variable)
            .map(|value| (format!("{variable} is `{value}`"), value))
            .or_else(|| files().find_map(|(file, it)| Some(in_profile(file, value_at(it, &key)?))));
        let of_packages = files().flat_map(|(file, table)| {
            let packages = value_at(table, &["profile", "release", "package"]);
            let profiles = packages
                .and_then(Value::as_table)
                .into_iter()
                .flat_map(Table::values);
            profiles.filter_map(|it| Some(in_profile(file, it.get(name)?)))
        });
        // A flag overrides every profile.
        let settings: Vec<_> = match flag_for(name, config) {
            Some(flag) => vec![flag],
            None => general.into_iter().chain(of_packages).collect(),
        };
        if let Some((cause, _)) = settings
            .iter()
            .find(|(_, value)| unusual.contains(&value.as_str()))
        {
            warnings.push(not_on_judge(cause, effect));
        }
    }
    warnings
}

/// The flag that decides this option: a sentence about it, and the value that it gives.
fn flag_for(option: &str, config: &Config) -> Option<(String, String)> {
    let last = |name| config.codegen.iter().rfind(|it| it.name == name);
    let (flag, value) = match (last(option), last("opt-level")) {
        (Some(flag), _) => (flag, flag.value.clone().unwrap_or_default()),
        (_, Some(level)) if option == "debug-assertions" && level.value.as_deref() == Some("0") => {
            (level, "on".to_owned())
        }
        _ => return None,
    };
    let argument = flag
        .value
        .as_ref()
        .map(|it| format!("={it}"))
        .unwrap_or_default();
    Some((
        format!(
            "{}: the flags have `-C {}{argument}`",
            flag.place, flag.name
        ),
        value,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cargo::config::tests::configured;

    #[test]
    fn only_what_changes_behaviour_in_release_counts() {
        let checked = "[profile]\r\nrelease.overflow-checks=true";
        for (manifest, config, expected) in [
            (
                "[profile.release]\nlto = true\noverflow-checks = false",
                "",
                "",
            ),
            (
                "[profile.dev]\npanic = 'abort'",
                "build.rustflags = '-C lto'",
                "",
            ),
            (checked, "", "overflow-checks = true"),
            (checked, "profile.release.overflow-checks = false", ""),
            (checked, "build.rustflags = '-Coverflow-checks=no'", ""),
            (
                "\u{feff}[profile.release]\npanic = 'abort'",
                "",
                "panic = \"abort\"",
            ),
            (
                "[profile.release.package.'*']\ndebug-assertions = true",
                "",
                "debug-assertions = true",
            ),
            (
                "",
                "build.rustflags = ['-C', 'overflow_checks']",
                "-C overflow-checks",
            ),
            (
                "",
                "build.rustflags = '--codegen=panic=abort'",
                "-C panic=abort",
            ),
            ("", "build.rustflags = '-Copt-level=0'", "-C opt-level=0"),
        ] {
            let file = ("Cargo.toml".into(), manifest.parse().unwrap());
            let warnings = unusual_in(
                &file,
                &configured(&[(".cargo/config.toml", config)], &[]),
                &|_| None,
            );
            let quoted: String = warnings
                .iter()
                .filter_map(|it| it.problem.split('`').nth(1))
                .collect();
            assert_eq!(quoted, expected, "{manifest} {config}");
        }
    }
}
