//! Finds what the project's release profile sets that changes how a program behaves.

use std::path::Path;

use toml::{Table, Value};

use super::Project;

/// A key, the value that a judge does not give it, and what happens on the judge.
const UNUSUAL: [(&str, &str, &str); 3] = [
    (
        "overflow-checks",
        "true",
        "an overflow wraps instead of panicking",
    ),
    (
        "debug-assertions",
        "true",
        "`debug_assert!` and `cfg(debug_assertions)` are off",
    ),
    ("panic", "\"abort\"", "a panic unwinds"),
];

pub struct ReleaseSetting {
    /// The file or variable that sets it.
    pub place: String,
    pub line: String,
    pub effect: &'static str,
}

/// Those in the workspace's manifest, in cargo's configuration above it, and in the environment.
pub fn release_settings(project: &Project) -> Vec<ReleaseSetting> {
    let root: &Path = project.metadata.workspace_root.as_ref();
    let configurations = root.ancestors().map(|it| it.join(".cargo/config.toml"));
    let mut found = Vec::new();
    for file in [root.join("Cargo.toml")].into_iter().chain(configurations) {
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        let unusual = unusual_in(&text).into_iter();
        found.extend(unusual.map(|setting| (file.display().to_string(), setting)));
    }
    for setting @ (key, value, _) in UNUSUAL {
        let variable = format!(
            "CARGO_PROFILE_RELEASE_{}",
            key.replace('-', "_").to_uppercase()
        );
        if std::env::var(&variable).is_ok_and(|set| set == value.trim_matches('"')) {
            found.push((variable, setting));
        }
    }
    let described = |(place, (key, value, effect))| ReleaseSetting {
        place,
        line: format!("{key} = {value}"),
        effect,
    };
    found.into_iter().map(described).collect()
}

fn unusual_in(toml: &str) -> Vec<(&'static str, &'static str, &'static str)> {
    let document: Table = toml.parse().unwrap_or_default();
    let Some(release) = document.get("profile").and_then(|it| it.get("release")) else {
        return Vec::new();
    };
    let overrides = release.get("package").and_then(Value::as_table);
    let profiles = || {
        overrides
            .into_iter()
            .flat_map(Table::values)
            .chain([release])
    };
    let is_set = |&(key, value, _): &(&str, &str, &str)| {
        let mut values = profiles().filter_map(|profile| profile.get(key));
        values.any(|set| match set {
            Value::Boolean(set) => set.to_string() == value,
            _ => set.as_str() == Some(value.trim_matches('"')),
        })
    };
    UNUSUAL.into_iter().filter(is_set).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changes_behaviour_in_release_counts() {
        for (toml, expected) in [
            ("[profile.release]\nlto = true\noverflow-checks = false", ""),
            (
                "[profile.dev]\npanic = 'abort'\n# overflow-checks = true",
                "",
            ),
            (
                "[profile]\r\nrelease.overflow-checks=true",
                "overflow-checks",
            ),
            ("\u{feff}[profile.release]\npanic = 'abort'", "panic"),
            (
                "[profile.release.package.'*']\ndebug-assertions = true",
                "debug-assertions",
            ),
        ] {
            let keys: String = unusual_in(toml).iter().map(|it| it.0).collect();
            assert_eq!(keys, expected, "{toml}");
        }
    }
}
