//! Reads the checker, the interactor and the input validators, with the tests that they have.

use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};

use super::programs::Programs;
use super::testset::{numbered, validator_flags};
use super::xml::Element;
use crate::package::{Case, Validation, ValidatorTest};
use crate::read::files;
use crate::remark::{Remark, Severity, Topic};

pub fn read(
    root: &Path,
    judging: Element,
    assets: Element,
    programs: &Programs,
    remarks: &mut Vec<Remark>,
) -> Result<Validation> {
    let (checker, interactor) = (assets.one("checker")?, assets.all("interactor").next());
    let passes = judging.parsed("run-count")?.unwrap_or(1);
    // Without <runs>, the interactor plays the first run only.
    let plays_each_run = interactor.is_some_and(|it| it.all("runs/run").count() == passes);
    ensure!(
        passes == 1 || plays_each_run,
        "run-count=\"{passes}\" is supported only with an interactor that plays every run"
    );
    let validators = assets.all("validators/validator");
    let validators = Vec::from_iter(validators.chain(assets.all("validator")));
    let mut validation = Validation {
        interactor: interactor.map(|it| programs.source(it)).transpose()?,
        checker: Some(programs.source(checker)?),
        passes,
        ..Validation::default()
    };
    for &validator in &validators {
        let path = validator.one("source")?.required("path")?.to_owned();
        let source = programs.source(validator)?;
        validation.input_validators.push((path, source));
    }
    // Of several validators, one may well refuse what another's test calls valid.
    let tested = validators.first().filter(|_| validators.len() == 1);
    for owner in tested.into_iter().chain([&checker]) {
        for testset in owner.all("testset") {
            for test in tests(root, testset)? {
                if test.case.input.exists() {
                    validation.tests.push(test);
                } else {
                    let text = format!("the test {}, whose file is missing", test.case.name);
                    remarks.push(Severity::LeftOut.on(Topic::Audit, text));
                }
            }
        }
    }
    Ok(validation)
}

/// The tests of a validator or, if they have outputs, of a checker.
fn tests(root: &Path, testset: Element) -> Result<Vec<ValidatorTest>> {
    let mut tests = Vec::new();
    for (number, test) in (1..).zip(testset.all("tests/test")) {
        let file = |pattern: Element| -> Result<PathBuf> {
            files::inside(root, &numbered(&pattern.content::<String>()?, number)?)
        };
        let optional = |tag| testset.all(tag).next().map(file).transpose();
        let is_valid = match test.required("verdict")? {
            "valid" | "ok" => true,
            "invalid" | "wrong-answer" | "presentation-error" => false,
            // A checker that fails gives no verdict to compare.
            _ => continue,
        };
        let input = file(testset.one("input-path-pattern")?)?;
        let flags = validator_flags(test.attribute("testset"), test.attribute("group"));
        tests.push(ValidatorTest {
            case: Case {
                name: files::name_in(root, &input),
                answer: optional("answer-path-pattern")?,
                input_validator_flags: vec![flags],
                input,
                ..Case::default()
            },
            output: optional("output-path-pattern")?,
            is_valid,
        });
    }
    Ok(tests)
}
