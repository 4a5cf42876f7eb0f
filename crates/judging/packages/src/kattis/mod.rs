//! Reads Kattis's format: legacy, 2025-09 and the drafts between them, with DOMjudge's additions.

mod data;
mod default_validator;
mod domjudge;
mod programs;
mod scoring;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure, Context, Result};
use runner::Style;
use toolchains::{Language, Source};

use crate::files;
use crate::label::Reach;
use crate::package::{Package, TimeLimit, Validation};
use programs::Constants;
pub use programs::Includes;
use yaml::Map;

const USUAL_MEMORY_MIB: f64 = 2048.0;
const USUAL_OUTPUT_MIB: f64 = 8.0;
const KNOWN_KEYS: &str = "problem_format_version type name uuid version credits author source \
    source_url license rights_owner embargo_until limits keywords languages allow_file_writing \
    constants validation validator_flags grading scoring";
const KNOWN_LIMITS: &str = "time_multiplier time_safety_margin time_multipliers time_limit \
    time_resolution memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";

pub fn is_at(root: &Path) -> bool {
    root.join("problem.yaml").is_file() || root.join(domjudge::INI).is_file()
}

/// What `problem.yaml` says, as far as the other files need it.
struct Problem<'a> {
    root: &'a Path,
    yaml: Map,
    is_legacy: bool,
    is_interactive: bool,
    is_multi_pass: bool,
    is_scored: bool,
    constants: Constants,
}

pub fn read(root: &Path) -> Result<Package> {
    let problem = Problem::read(root)?;
    let limits = problem.yaml.map("limits")?;
    let mut warnings: Vec<_> = problem.yaml.unknown_keys(KNOWN_KEYS).collect();
    warnings.extend(limits.unknown_keys(KNOWN_LIMITS));

    let validation = problem.validation(&limits, &mut warnings)?;
    let sources = submissions::sources(&problem)?;
    let is_scored_by_domjudge = sources.iter().any(|(_, it)| domjudge::expects_score(it));
    let mut data = data::read(&problem, is_scored_by_domjudge, &mut warnings)?;
    if validation.interactor.is_none() && validation.checker.is_none() {
        for case in &mut data.cases {
            let comparison = default_validator::comparison(&case.validator_flags);
            case.comparison = comparison.with_context(|| format!("case {}", case.name))?;
        }
    }
    Ok(Package {
        submissions: submissions::label(&problem, sources, &data, &mut warnings)?,
        cases: data.cases,
        warnings,
        time_limit: problem.time_limit(&limits)?,
        memory_mib: limits.size("memory")?.unwrap_or(USUAL_MEMORY_MIB) as u64,
        output_mib: Some(limits.size("output")?.unwrap_or(USUAL_OUTPUT_MIB) as u64)
            .filter(|_| !problem.is_interactive),
        judge_time_limit: limits.seconds("validation_time")?,
        reach: if problem.is_legacy {
            Reach::AsGraded
        } else {
            Reach::AllButTimeouts
        },
        may_be_python_2: problem.is_legacy,
        validation,
        grading: data.root,
        is_scored: problem.is_scored,
        includes: Includes::read(&problem)?,
        recipes: Default::default(),
    })
}

impl<'a> Problem<'a> {
    fn read(root: &'a Path) -> Result<Self> {
        let yaml = Map::read(&root.join("problem.yaml"), |text| text)?;
        let is_legacy = match yaml.text("problem_format_version")?.as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft") => false,
            Some(other) => {
                let fault = format!("{other:?} is not supported; legacy and 2025-09 are");
                return Err(yaml.error("problem_format_version", fault));
            }
        };
        let mut kinds = Vec::new();
        for (key, known) in [
            ("type", "pass-fail scoring interactive multi-pass"),
            ("validation", "default custom score interactive multi-pass"),
        ] {
            for word in yaml.words(key)? {
                if !known.split(' ').any(|known| known == word) {
                    return Err(yaml.error(key, format!("{word:?} is not supported")));
                }
                kinds.push(word);
            }
        }
        ensure!(
            files::entries(&root.join("static_validator"))?.is_empty(),
            "a static validator (static_validator/) is not supported"
        );
        let is = |kind: &str| kinds.iter().any(|word| word == kind);
        Ok(Self {
            root,
            is_legacy,
            is_interactive: is("interactive"),
            is_multi_pass: is("multi-pass"),
            is_scored: is("scoring"),
            constants: Constants::read(&yaml.map("constants")?)?,
            yaml,
        })
    }

    fn time_limit(&self, limits: &Map) -> Result<TimeLimit> {
        if let Some(given) = limits
            .seconds("time_limit")?
            .or(domjudge::time_limit(self.root)?)
        {
            return Ok(TimeLimit::Given(given));
        }
        let multiplier = limits.map("time_multipliers")?.size("ac_to_time_limit")?;
        let multiplier = multiplier.or(limits.size("time_multiplier")?);
        Ok(TimeLimit::Inferred {
            multiplier: multiplier.unwrap_or(if self.is_legacy { 5.0 } else { 2.0 }),
            step: limits
                .seconds("time_resolution")?
                .unwrap_or(Duration::from_secs(1)),
        })
    }

    fn validation(&self, limits: &Map, warnings: &mut Vec<String>) -> Result<Validation> {
        let mut validator = self.validator()?;
        let said = self.yaml.words("validation")?;
        let server_program = domjudge::server_program(self.root)?;
        let is_custom = self.is_interactive
            || self.is_multi_pass
            || server_program.is_some()
            || said.iter().any(|word| word == "custom");
        match (&validator, server_program) {
            (_, Some(key @ "special_run")) if !self.is_interactive => {
                bail!("{key} in {} is not supported", domjudge::INI)
            }
            (None, Some(key)) => bail!("{key} in {} is not supported", domjudge::INI),
            (None, _) if is_custom => {
                bail!("problem.yaml calls for an output validator, but the package has none")
            }
            (Some(_), _) if self.is_legacy && !is_custom => {
                validator = None;
                let unused = "the output validator is not used without `validation: custom`";
                warnings.push(unused.to_owned());
            }
            _ => {}
        }
        let passes = limits.size("validation_passes")?.unwrap_or(2.0) as usize;
        Ok(Validation {
            style: Style::Kattis,
            interactor: validator.take_if(|_| self.is_interactive),
            checker: validator,
            passes: if self.is_multi_pass { passes } else { 1 },
        })
    }

    /// Either folder may be the program itself or hold it, in real packages of either version.
    fn validator(&self) -> Result<Option<Source>> {
        for name in ["output_validator", "output_validators"] {
            let folder = self.root.join(name);
            let entries = files::entries(&folder)?;
            let is_program =
                |path: &&PathBuf| path.is_dir() || Language::of_file(path, b"").is_some();
            let programs = entries.iter().filter(is_program).count();
            let program = match &entries[..] {
                [] => continue,
                _ if name == "output_validators" && programs > 1 => {
                    bail!("more than one program in output_validators/ is not supported")
                }
                _ if programs == 1 && !files::source(&folder)?.has_scripts() => {
                    entries.iter().find(|path| path.is_dir()).unwrap_or(&folder)
                }
                _ => &folder,
            };
            return self.constants.source(program).map(Some);
        }
        Ok(None)
    }
}
