//! Finds the programs that judge: the output validator, the input validators and the grader.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};
use toolchains::{Language, Source};

use super::domjudge;
use super::problem::Problem;
use super::yaml::words;
use crate::package::grading::Group;
use crate::package::Validation;
use crate::read::files;
use crate::remark::{Remark, Severity, Topic};

const USUAL_PASSES: usize = 2;

pub fn read(problem: &Problem, remarks: &mut Vec<Remark>) -> Result<Validation> {
    ensure!(
        files::entries(&problem.root.join("static_validator"))?.is_empty(),
        "a static validator (static_validator/) is not supported"
    );
    if !files::entries(&problem.root.join("answer_validators"))?.is_empty() {
        let text = "the answers, since answer_validators/ is not run";
        remarks.push(Severity::LeftOut.on(Topic::Audit, text));
    }
    let mut validator = output_validator(problem, remarks)?;
    let passes = problem.limits.validation_passes;
    let languages = words(&problem.yaml.languages);
    Ok(Validation {
        interactor: validator.take_if(|_| problem.is_interactive),
        checker: validator,
        passes: if problem.is_multi_pass {
            passes.map_or(USUAL_PASSES, |it| it.0 as usize)
        } else {
            1
        },
        forbids_scores: if problem.is_legacy() {
            !problem.validator_scores
        } else {
            !problem.is_scored
        },
        input_validators: input_validators(problem)?,
        languages: match languages {
            [] => None,
            [word] if word == "all" => None,
            codes => Some(codes.to_vec()),
        },
        ..Validation::default()
    })
}

/// The package's own grader, if a group in `grading` asks for it.
pub fn grader(
    problem: &Problem,
    grading: &Group,
    remarks: &mut Vec<Remark>,
) -> Result<Option<Source>> {
    let groups = grading.groups();
    let is_wanted = groups.iter().any(|it| it.method.grader_flags.is_some());
    match only_program(problem, &["graders"])? {
        None if is_wanted => bail!("a group has `grading: custom`, but graders/ holds no program"),
        Some(_) if !is_wanted => {
            let text = "the program in graders/ is not used, as no group has `grading: custom`";
            remarks.push(Severity::Unchecked.on(Topic::Judging, text));
            Ok(None)
        }
        grader => Ok(grader),
    }
}

fn output_validator(problem: &Problem, remarks: &mut Vec<Remark>) -> Result<Option<Source>> {
    let validator = only_program(problem, &["output_validator", "output_validators"])?;
    let said = words(&problem.yaml.validation);
    let says = |word: &str| said.iter().any(|it| it == word);
    let server_program = domjudge::server_program(problem.root)?;
    let is_called_for = problem.is_interactive
        || problem.is_multi_pass
        || problem.validator_scores
        || server_program.is_some()
        || says("custom");
    // DOMjudge, like the new format, uses the validator that it finds.
    let needs_no_call = !problem.is_legacy() || problem.root.join(domjudge::INI).exists();
    let is_used = is_called_for || (needs_no_call && !says("default"));
    match (validator, server_program) {
        (_, Some(key @ "special_run")) if !problem.is_interactive => {
            bail!("{key} in {} is not supported", domjudge::INI)
        }
        (None, Some(key)) => bail!("{key} in {} is not supported", domjudge::INI),
        (None, _) if is_called_for => {
            bail!("problem.yaml calls for an output validator, but the package has none")
        }
        (Some(_), _) if !is_used => {
            let text = "the output validator is not used without `validation: custom`";
            remarks.push(Severity::Unchecked.on(Topic::Judging, text));
            Ok(None)
        }
        (validator, _) => Ok(validator),
    }
}

/// Each of the `folders` may be the program itself or hold it, in real packages of either version.
fn only_program(problem: &Problem, folders: &[&str]) -> Result<Option<Source>> {
    let mut found = None;
    for &name in folders {
        let folder = problem.root.join(name);
        let entries = files::entries(&folder)?;
        if entries.is_empty() {
            continue;
        }
        let programs = entries.iter().filter(|path| is_program(path)).count();
        let has_scripts = files::source(&folder)?.has_scripts();
        ensure!(
            found.is_none() && (programs < 2 || has_scripts || name == "output_validator"),
            "more than one program in {}/ is not supported",
            folders.join("/ and ")
        );
        let inner = entries.iter().find(|path| path.is_dir());
        found = Some(match inner {
            Some(inner) if programs == 1 && !has_scripts => problem.constants.source(inner)?,
            _ => problem.constants.source(&folder)?,
        });
    }
    Ok(found)
}

fn input_validators(problem: &Problem) -> Result<Vec<(String, Source)>> {
    let mut validators = Vec::new();
    for name in ["input_validators", "input_format_validators"] {
        let folder = problem.root.join(name);
        let headers = files::headers(&folder)?;
        let paths: Vec<PathBuf> = if files::source(&folder).is_ok_and(|it| it.has_scripts()) {
            vec![folder]
        } else {
            files::entries(&folder)?
        };
        for path in paths {
            if files::has_ending(&path, &["h", "hh", "hpp", "md", "txt"]) {
                continue;
            }
            let mut source = files::source(&path)?;
            if path.is_file() && Language::of_file(&path, b"").is_some() {
                source.files.extend(headers.clone());
            }
            problem.constants.fill_in(&mut source)?;
            if !source.files.is_empty() {
                validators.push((files::name_in(problem.root, &path), source));
            }
        }
    }
    Ok(validators)
}

fn is_program(path: &Path) -> bool {
    path.is_dir() || Language::of_file(path, b"").is_some()
}
