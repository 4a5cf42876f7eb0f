//! Reads Polygon's `problem.xml`.

mod recipes;
mod solutions;
mod testset;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{anyhow, bail, ensure, Context, Result};
use roxmltree::{Document, Node};
use runner::Style;
use toolchains::{Language, Source};

use crate::files;
use crate::label::Reach;
use crate::package::{Package, TimeLimit, Validation};
pub use recipes::Recipes;

pub fn is_at(root: &Path) -> bool {
    root.join("problem.xml").is_file()
}

pub fn read(root: &Path) -> Result<Package> {
    let path = root.join("problem.xml");
    let text = files::text(&path)?.unwrap_or_default();
    let package = Document::parse(&text).map_err(Into::into);
    let package = package.and_then(|xml| read_problem(root, Element(xml.root_element())));
    package.with_context(|| path.display().to_string())
}

fn read_problem(root: &Path, problem: Element) -> Result<Package> {
    let (judging, assets) = (problem.one("judging")?, problem.one("assets")?);
    refuse_unsupported(problem, judging, assets)?;
    let programs = Programs::read(root, problem)?;
    let is_main = |testset: &Element| testset.attribute("name") == Some("tests");
    let testset = judging.all("testset").find(is_main);
    let testset = testset.context("there is no testset named \"tests\"")?;
    let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
    let tests = testset::read(root, testset, is_percent)?;

    let interactor = assets.all("interactor").next();
    let passes = judging.parsed("run-count")?.unwrap_or(1);
    // Without <runs>, the interactor plays the first run only.
    let plays_each_run = interactor.is_some_and(|it| it.all("runs/run").count() == passes);
    ensure!(
        passes == 1 || plays_each_run,
        "run-count=\"{passes}\" is supported only with an interactor that plays every run"
    );
    let milliseconds: f64 = testset.one("time-limit")?.content()?;
    let memory_bytes: u64 = testset.one("memory-limit")?.content()?;
    Ok(Package {
        submissions: solutions::read(assets, &programs, &tests.root)?,
        recipes: Recipes::read(problem, testset, &programs, &tests.cases)?,
        warnings: Vec::new(),
        time_limit: TimeLimit::Given(files::seconds(milliseconds / 1000.0)?),
        memory_mib: memory_bytes.div_ceil(1 << 20),
        output_mib: None,
        judge_time_limit: None,
        reach: Reach::AllButTimeouts,
        may_be_python_2: false,
        validation: Validation {
            style: Style::Testlib,
            interactor: interactor.map(|it| programs.source(it)).transpose()?,
            checker: Some(programs.source(assets.one("checker")?)?),
            passes,
        },
        cases: tests.cases,
        grading: tests.root,
        is_scored: tests.is_scored,
        includes: Default::default(),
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

/// Reads the programs that `problem.xml` names.
struct Programs<'a> {
    root: &'a Path,
    /// The resources that a program may include or import, such as `testlib.h`.
    resources: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Programs<'a> {
    fn read(root: &'a Path, problem: Element) -> Result<Self> {
        let mut resources = BTreeMap::new();
        for resource in problem.all("files/resources/file") {
            let path = root.join(resource.required("path")?);
            let is_code = |ending| {
                ["h", "hpp", "py"]
                    .map(std::ffi::OsStr::new)
                    .contains(&ending)
            };
            if path.extension().is_some_and(is_code) && path.exists() {
                resources.append(&mut files::source(&path)?.files);
            }
        }
        Ok(Self { root, resources })
    }

    /// The program whose `<source>` is in `owner`.
    fn source(&self, owner: Element) -> Result<Source> {
        let element = owner.one("source")?;
        let mut source = files::source(&self.root.join(element.required("path")?))?;
        source.header_folders.push(self.root.join("files"));
        let kind = element.attribute("type").unwrap_or_default();
        source.language = source.language().map(|language| match (language, kind) {
            (Language::Python3, "python.2" | "python.pypy2") => Language::Python2,
            (Language::Python3, _) if kind.contains("pypy") => Language::PyPy3,
            _ => language,
        });
        if source.language.is_some() {
            source.entry = source
                .files
                .keys()
                .next()
                .map(|name| name.display().to_string());
            source.files = self
                .resources
                .clone()
                .into_iter()
                .chain(source.files)
                .collect();
        }
        Ok(source)
    }
}

/// An XML element, with errors that name it.
#[derive(Clone, Copy)]
struct Element<'a>(Node<'a, 'a>);

impl<'a> Element<'a> {
    /// The elements below this one at `path`, whose tags are joined by `/`.
    fn all(self, path: &str) -> impl Iterator<Item = Self> {
        let descend = |parents: Vec<Node<'a, 'a>>, tag| {
            let children = parents.iter().flat_map(Node::children);
            children.filter(|node| node.has_tag_name(tag)).collect()
        };
        let found = path.split('/').fold(vec![self.0], descend);
        found.into_iter().map(Self)
    }

    fn one(self, tag: &str) -> Result<Self> {
        let found = self.all(tag).next();
        found.ok_or_else(|| anyhow!("<{}> has no <{tag}>", self.tag()))
    }

    fn attribute(self, name: &str) -> Option<&'a str> {
        self.0.attribute(name)
    }

    fn required(self, name: &str) -> Result<&'a str> {
        let value = self.attribute(name);
        value.ok_or_else(|| anyhow!("<{}> has no {name}", self.tag()))
    }

    fn parsed<T: FromStr>(self, name: &str) -> Result<Option<T>> {
        self.attribute(name)
            .map(|text| self.parse(text))
            .transpose()
    }

    fn content<T: FromStr>(self) -> Result<T> {
        self.parse(self.0.text().unwrap_or_default())
    }

    fn parse<T: FromStr>(self, text: &str) -> Result<T> {
        let value = text.trim().parse();
        value.map_err(|_| anyhow!("{text:?} in <{}> is not a fit number", self.tag()))
    }

    fn tag(self) -> &'a str {
        self.0.tag_name().name()
    }
}
