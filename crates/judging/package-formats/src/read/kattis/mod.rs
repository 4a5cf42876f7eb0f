//! Reads Kattis's format: legacy, 2025-09 and the drafts between them, with DOMjudge's additions.

mod data;
mod default_validator;
mod domjudge;
mod expectations;
mod flags;
mod generators;
mod problem;
mod programs;
mod scoring;
mod settings;
mod submissions;
mod unplayed;
mod validators;
mod yaml;

use std::path::Path;

use anyhow::{Context, Result};

use crate::package::{Package, Recipes};
use problem::Problem;
use scoring::Scheme;

pub fn is_at(root: &Path) -> bool {
    root.join("problem.yaml").is_file() || root.join(domjudge::INI).is_file()
}

pub fn read(root: &Path) -> Result<Package> {
    let mut remarks = Vec::new();
    let problem = Problem::read(root, &mut remarks)?;
    let mut validation = validators::read(&problem, &mut remarks)?;
    let mut data = data::read(&problem, &validation.input_validators, &mut remarks)?;
    if validation.interactor.is_none() && validation.checker.is_none() {
        let tested = data.tests.iter_mut().map(|test| &mut test.case);
        for case in data.cases.iter_mut().chain(tested) {
            let comparison = default_validator::comparison(&case.output_validator_flags);
            case.comparison = comparison.with_context(|| format!("case {}", case.name))?;
        }
    }

    let sources = submissions::sources(&problem, &mut remarks)?;
    let expects_scores = sources
        .iter()
        .any(|(_, it)| domjudge::expected_score(it).is_some());
    let scheme = Scheme::of(&problem, &data.root, expects_scores, &mut remarks);
    let grading = scheme.group(&problem, &data.root, &mut data.cases)?;
    let best_score = scoring::best_score(&problem, &grading);
    validation.grader = validators::grader(&problem, &grading, &mut remarks)?;
    validation.forbids_scores &= !expects_scores;
    validation.tests = data.tests;
    let labeller = submissions::Labeller::new(&problem, &data.cases, &grading, best_score)?;

    Ok(Package {
        root: root.to_owned(),
        archive: None,
        format: problem.format,
        submissions: labeller.label(sources, &mut remarks)?,
        limits: problem.stated_limits(&mut remarks)?,
        includes: programs::includes(root, &problem.constants)?,
        is_scored: problem.is_scored,
        recipes: Recipes::default(),
        cases: data.cases,
        remarks,
        validation,
        grading,
        best_score,
    })
}
