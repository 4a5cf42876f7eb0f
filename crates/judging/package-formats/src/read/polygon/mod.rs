//! Reads Polygon's `problem.xml`.

mod programs;
mod recipes;
mod solutions;
mod testset;
mod validators;
mod xml;

use std::path::Path;

use anyhow::{bail, ensure, Context, Result};
use roxmltree::Document;

use crate::package::includes::Includes;
use crate::package::{Format, Package, StatedLimits, TimeLimit};
use crate::read::files;
use crate::remark::{Severity, Topic};
use programs::Programs;
use xml::Element;

const FILE: &str = "problem.xml";

pub fn is_at(root: &Path) -> bool {
    root.join(FILE).is_file()
}

pub fn read(root: &Path) -> Result<Package> {
    let text = files::text(&root.join(FILE))?.unwrap_or_default();
    let document = Document::parse(&text).context(FILE)?;
    read_problem(root, Element(document.root_element())).context(FILE)
}

fn read_problem(root: &Path, problem: Element) -> Result<Package> {
    let (judging, assets) = (problem.one("judging")?, problem.one("assets")?);
    refuse_unsupported(problem, judging, assets)?;
    let programs = Programs::read(root, problem)?;
    let mut remarks = Vec::new();
    let mut main_testset = None;
    for testset in judging.all("testset") {
        match testset.required("name")? {
            "tests" => main_testset = Some(testset),
            _ if testset.all("tests/test").next().is_none() => {}
            other => {
                let text = format!("the testset {other:?}");
                remarks.push(Severity::LeftOut.on(Topic::Cases, text));
            }
        }
    }
    let testset = main_testset.context("there is no testset named \"tests\"")?;
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let validation = validators::read(root, judging, assets, &programs, &mut remarks)?;
    let validators = validation.input_validators.len();
    let tests = testset::read(root, testset, is_percent, validators)?;
    remarks.extend(testset::unlisted(root, &tests.cases)?);
    let is_sample = |test: Element| test.attribute("sample") == Some("true");
    if testset.all("tests/test").all(is_sample) {
        remarks.push(Severity::Unchecked.on(Topic::Cases, "every test is a sample"));
    }

    let milliseconds: f64 = testset.one("time-limit")?.content()?;
    let memory_bytes: u64 = testset.one("memory-limit")?.content()?;
    ensure!(memory_bytes > 0, "<memory-limit> is 0");
    Ok(Package {
        root: root.to_owned(),
        archive: None,
        format: Format::Polygon,
        submissions: solutions::read(assets, &programs, &tests.root)?,
        recipes: recipes::read(problem, testset, &programs, &tests.cases)?,
        limits: StatedLimits {
            time: TimeLimit::Given(files::seconds(milliseconds / 1000.0)?),
            margins: None,
            memory_mib: memory_bytes.div_ceil(1 << 20),
            output_mib: None,
            code_kib: None,
            build: None,
            judge_time: None,
        },
        cases: tests.cases,
        grading: tests.root,
        is_scored: tests.is_scored,
        best_score: None,
        includes: Includes::default(),
        remarks,
        validation,
    })
}

fn refuse_unsupported(problem: Element, judging: Element, assets: Element) -> Result<()> {
    for (attribute, stream) in [("input-file", "stdin"), ("output-file", "stdout")] {
        match judging.attribute(attribute) {
            Some(file) if !file.is_empty() && file != stream => {
                bail!("{attribute}={file:?} is not supported, only {stream}")
            }
            _ => {}
        }
    }
    for tag in ["scorer", "arbiter", "strategy"] {
        ensure!(assets.all(tag).next().is_none(), "<{tag}> is not supported");
    }
    if let Some(kind) = assets.one("checker")?.attribute("type") {
        ensure!(
            kind == "testlib",
            "a checker of the type {kind:?} is not supported"
        );
    }
    let mut uses = problem.all("files/resources/file/assets/asset");
    ensure!(
        !uses.any(|asset| asset.attribute("name") == Some("solution")),
        "a grader (a resource that is compiled with the solutions) is not supported"
    );
    Ok(())
}
