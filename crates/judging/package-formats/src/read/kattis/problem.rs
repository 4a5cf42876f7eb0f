//! Reads `problem.yaml`: the version, the kind of problem, and the limits.

use std::path::Path;
use std::time::Duration;

use anyhow::{bail, ensure, Result};
use itertools::Itertools;
use runner::Limits;
use serde::de::DeserializeOwned;

use super::domjudge;
use super::programs::Constants;
use super::settings::{GradingYaml, LimitsYaml, ProblemYaml};
use super::yaml::{self, words};
use crate::package::{Format, Margins, StatedLimits, TimeLimit};
use crate::read::files;
use crate::remark::{Remark, Severity, Topic};

const USUAL_MEMORY_MIB: u64 = 2048;
const USUAL_OUTPUT_MIB: u64 = 8;
const USUAL_CODE_KIB: u64 = 128;
const USUAL_BUILD_TIME: Duration = Duration::from_secs(60);
const USUAL_MARGINS: Margins = Margins {
    lower: 2.0,
    upper: 1.5,
};
const LEGACY_MARGINS: Margins = Margins {
    lower: 5.0,
    upper: 2.0,
};
/// The folders that may be absent, and so whose misspelling would go unnoticed.
const OPTIONAL_FOLDERS: &str = "output_validator output_validators input_validators \
    input_format_validators static_validator graders include";

/// What `problem.yaml` says, as far as the other files need it.
pub struct Problem<'a> {
    pub root: &'a Path,
    pub format: Format,
    pub yaml: ProblemYaml,
    pub limits: LimitsYaml,
    pub grading: GradingYaml,
    pub constants: Constants,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub is_scored: bool,
    /// Whether `validation` has the word `score`.
    pub validator_scores: bool,
}

impl<'a> Problem<'a> {
    pub fn read(root: &'a Path, remarks: &mut Vec<Remark>) -> Result<Self> {
        let yaml: ProblemYaml = read_yaml(root, "problem.yaml")?;
        let version = yaml.problem_format_version.as_ref();
        let format = match version.map_or("legacy", |version| &version.0) {
            "legacy" | "legacy-icpc" => Format::KattisLegacy,
            "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft" => Format::Kattis,
            other => bail!("the format version {other:?} is not supported; legacy and 2025-09 are"),
        };
        let (kinds, validation) = (words(&yaml.kind), words(&yaml.validation));
        for (key, given, known) in [
            ("type", kinds, "pass-fail scoring"),
            ("validation", validation, "default custom score"),
        ] {
            let known = known.split(' ').chain(["interactive", "multi-pass"]);
            if let Some(word) = given.iter().find(|it| !known.clone().contains(it.as_str())) {
                bail!("problem.yaml: {key}: {word:?} is not supported");
            }
        }
        let is = |kind: &str| kinds.iter().chain(validation).any(|word| word == kind);
        for (one, other) in [("pass-fail", "scoring"), ("default", "custom")] {
            ensure!(
                !(is(one) && is(other)),
                "problem.yaml says both {one} and {other}"
            );
        }
        ensure!(
            is("scoring") || !is("score"),
            "problem.yaml: `score` in `validation` needs `type: scoring`"
        );
        let problem = Self {
            root,
            format,
            limits: yaml.limits.clone().unwrap_or_default(),
            grading: (yaml.grading.clone().or(yaml.scoring.clone())).unwrap_or_default(),
            constants: Constants::of(&yaml),
            is_interactive: is("interactive"),
            is_multi_pass: is("multi-pass"),
            is_scored: is("scoring"),
            validator_scores: is("score"),
            yaml,
        };
        problem.note_unknown_names(remarks)?;
        Ok(problem)
    }

    pub fn is_legacy(&self) -> bool {
        self.format == Format::KattisLegacy
    }

    /// A file of settings, by its path in the package, with the constants filled in.
    pub fn settings<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let text = files::text(&self.root.join(name))?.unwrap_or_default();
        yaml::parse(&self.constants.substitute(&text)?, name)
    }

    pub fn stated_limits(&self, remarks: &mut Vec<Remark>) -> Result<StatedLimits> {
        let limits = &self.limits;
        let given = limits.time_limit.map(|it| it.0);
        let step = limits.time_resolution.map(|it| it.0);
        if let (Some(given), Some(step)) = (given, step) {
            let steps = given.div_duration_f64(step);
            if (steps - steps.round()).abs() > 1e-6 {
                let text = "problem.yaml: time_limit is no multiple of time_resolution";
                remarks.push(Severity::Broken.on(Topic::Audit, text));
            }
        }
        let time = match given.or(domjudge::time_limit(self.root)?) {
            Some(given) => TimeLimit::Given(given),
            None => TimeLimit::Inferred {
                step: step.unwrap_or(Duration::from_secs(1)),
            },
        };
        // The legacy factors are for inferring a limit. That version cannot state one.
        let usual = match time {
            TimeLimit::Inferred { .. } if self.is_legacy() => LEGACY_MARGINS,
            _ => USUAL_MARGINS,
        };
        let multipliers = limits.time_multipliers.unwrap_or_default();
        let lower = multipliers.ac_to_time_limit.or(limits.time_multiplier);
        let upper = multipliers.time_limit_to_tle.or(limits.time_safety_margin);
        let output_mib = limits.output.map_or(USUAL_OUTPUT_MIB, |it| it.0 as u64);
        Ok(StatedLimits {
            time,
            margins: Some(Margins {
                lower: lower.map_or(usual.lower, |it| it.0),
                upper: upper.map_or(usual.upper, |it| it.0),
            }),
            memory_mib: limits.memory.map_or(USUAL_MEMORY_MIB, |it| it.0 as u64),
            output_mib: if self.is_interactive {
                None
            } else {
                Some(output_mib)
            },
            code_kib: Some(limits.code.map_or(USUAL_CODE_KIB, |it| it.0 as u64)),
            build: match (limits.compilation_time, limits.compilation_memory) {
                (None, None) => None,
                (time, memory) => Some(Limits::new(
                    time.map_or(USUAL_BUILD_TIME, |it| it.0),
                    memory.map_or(USUAL_MEMORY_MIB, |it| it.0 as u64),
                )),
            },
            judge_time: limits.validation_time.map(|it| it.0),
        })
    }

    /// Judges add keys and folders of their own at the top, so only a near miss is a fault there.
    fn note_unknown_names(&self, remarks: &mut Vec<Remark>) -> Result<()> {
        for key in yaml::unknown_keys(&self.yaml.others, ProblemYaml::UNREAD_KEYS) {
            let text = format!("problem.yaml: the unknown key {key:?} is ignored");
            remarks.push(match meant(key, ProblemYaml::READ_KEYS) {
                Some(meant) => {
                    Severity::Unchecked.on(Topic::Judging, format!("{text}; is it {meant:?}?"))
                }
                None => Severity::Warning.on(Topic::Judging, text),
            });
        }
        for (place, others, known) in [
            ("limits", &self.limits.others, LimitsYaml::UNREAD_KEYS),
            ("grading", &self.grading.others, GradingYaml::UNREAD_KEYS),
        ] {
            remarks.extend(yaml::unknown_keys(others, known).map(|key| {
                let text = format!("problem.yaml: {place}: the unknown key {key:?} is ignored");
                Severity::Unchecked.on(Topic::Judging, text)
            }));
        }
        // A broken link to a statement is no reason to refuse the package.
        let entries = self.root.read_dir()?.flatten().map(|entry| entry.path());
        for folder in entries.filter(|it| it.is_dir()).sorted() {
            let name = files::name_in(self.root, &folder);
            if let Some(meant) = meant(&name, OPTIONAL_FOLDERS) {
                let text = format!("the folder {name} is ignored; is it {meant}?");
                remarks.push(Severity::Unchecked.on(Topic::Judging, text));
            }
        }
        Ok(())
    }
}

/// A YAML file, by its path in the package. One that is missing is empty.
pub fn read_yaml<T: DeserializeOwned + Default>(root: &Path, name: &str) -> Result<T> {
    yaml::parse(&files::text(&root.join(name))?.unwrap_or_default(), name)
}

/// The word in `known` that `name` seems to be a misspelling of.
pub fn meant<'a>(name: &str, known: &'a str) -> Option<&'a str> {
    let mut known = known.split_whitespace();
    if known.clone().contains(name) {
        return None;
    }
    let name = name.to_lowercase();
    known.find(|word| strsim::osa_distance(word, &name) <= (word.len() / 4).min(2))
}
