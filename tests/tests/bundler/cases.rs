//! The stored cases, each against what cargo's release build prints. `tests/README.md` gives their
//! formats.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::Value;
use tests::workspace_root;

use crate::project::{sections, Project};

const DEFAULT_MAX_BYTES: usize = 65_535;
/// Larger bundles take seconds to make, and show nothing new about minifying.
const MAX_BYTES_TO_MINIFY: usize = 30_000;

// A test for each case, which calls `check`.
include!(concat!(env!("OUT_DIR"), "/bundler_cases.rs"));

fn check(case: &str) {
    Case::read(&workspace_root().join("tests").join(case)).check();
}

#[test]
fn a_few_cases_keep_their_output_when_minified() {
    for name in ["comments", "drops_down_to_2021", "literals", "macro_paths"] {
        let script = format!("tests/bundler-cases/scripts/{name}.txt");
        Case::read(&workspace_root().join(script)).check_minified();
    }
}

#[test]
#[ignore = "slow"]
fn small_cases_keep_their_output_when_minified() {
    for folder in ["projects", "scripts", "slow"] {
        let folder = workspace_root().join("tests/bundler-cases").join(folder);
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            eprintln!("{}", path.display());
            Case::read(&path).check_minified();
        }
    }
}

struct Case {
    project: Project,
    /// What the case demands; a list has an entry a line.
    demands: HashMap<String, String>,
}

impl Case {
    fn read(path: &Path) -> Self {
        if path.is_file() {
            let script = fs::read_to_string(path).unwrap();
            let owned = |(title, body): (&str, _)| (title.to_owned(), body);
            return Self {
                project: Project::from_script(&script),
                demands: sections(&script).into_iter().map(owned).collect(),
            };
        }
        fn text_of(value: &Value) -> String {
            match value {
                Value::Array(entries) => entries.iter().map(text_of).join("\n"),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            }
        }
        let json = fs::read_to_string(path.join("case.json")).unwrap_or("{}".to_owned());
        let json: HashMap<String, Value> = serde_json::from_str(&json).unwrap();
        let expected = fs::read_to_string(path.join("expected.txt"));
        Self {
            project: Project::copy_of(path),
            demands: (json.into_iter().map(|(key, value)| (key, text_of(&value))))
                .chain(expected.map(|text| ("expected".to_owned(), text)))
                .collect(),
        }
    }

    fn demand(&self, key: &str) -> &str {
        self.demands.get(key).map_or("", |text| text.trim_end())
    }

    fn check(&self) {
        let (project, flags) = (&self.project, self.demand("flags"));
        if !self.demand("refusal").is_empty() {
            return project.assert_refused(flags, self.demand("refusal").lines());
        }
        let verification = if self.is_self_checked() {
            "--check-with Cargo.toml"
        } else {
            "--no-verify"
        };
        let finished = project.bundle(&format!("--stdout {flags} {verification}"));
        let (bundle, messages) = (finished.stdout, finished.stderr);
        let may_refuse = finished.code == Some(1) && self.demand("may_refuse") == "true";
        if may_refuse || self.demand("must_refuse") == "true" {
            assert_eq!(finished.code, Some(1), "{messages}");
            let mut after_files = messages.split(".rs:").skip(1);
            let has_line = after_files.any(|rest| rest.starts_with(char::is_numeric));
            return assert!(has_line, "no file and line in: {messages}");
        }
        assert_eq!(finished.code, Some(0), "{messages}");

        if self.demand("quiet") == "true" {
            assert!(!messages.contains("warning"), "{messages}");
        }
        for text in self.demand("warns").lines() {
            assert!(messages.contains(text), "no {text:?} in:\n{messages}");
        }
        for text in self.demand("holds").lines() {
            assert!(bundle.contains(text), "no {text:?} in:\n{bundle}");
        }
        for text in self.demand("lacks").lines().chain(["never_used"]) {
            assert!(!bundle.contains(text), "{text:?} is in:\n{bundle}");
        }
        let max_bytes = match self.demand("max_bytes") {
            "" => DEFAULT_MAX_BYTES,
            number => number.parse().unwrap(),
        };
        assert!(bundle.len() <= max_bytes, "{} bytes", bundle.len());
        if !self.is_self_checked() {
            self.check_output(&bundle);
        }
    }

    fn check_minified(&self) {
        let mut refusals = ["refusal", "may_refuse", "must_refuse"].iter();
        if self.is_self_checked() || refusals.any(|key| self.demands.contains_key(*key)) {
            return;
        }
        let flags = self.demand("flags").replace("--minify", "");
        let bundle = self
            .project
            .bundled(&format!("{flags} --no-verify --minify"));
        if bundle.contains("pub mod ") && bundle.len() <= MAX_BYTES_TO_MINIFY {
            self.check_output(&bundle);
        }
    }

    /// Plain rustc lacks the crates that a site provides, so there the comparison is xtask's own.
    fn is_self_checked(&self) -> bool {
        self.demand("flags").contains("--provided") && self.demand("site_crates").is_empty()
    }

    fn check_output(&self, bundle: &str) {
        let project = &self.project;
        let expected = self.demands.get("expected").cloned();
        let expected = expected.unwrap_or_else(|| project.output_of_cargo("."));
        let cfg = if self.demand("flags").contains("atcoder") {
            "atcoder"
        } else {
            "ONLINE_JUDGE"
        };
        let output = match self.demand("site_crates") {
            "" => project.output_under(cfg, bundle),
            dependencies => project.output_with_crates(cfg, bundle, dependencies),
        };
        assert_eq!(output, expected, "from:\n{bundle}");
    }
}
