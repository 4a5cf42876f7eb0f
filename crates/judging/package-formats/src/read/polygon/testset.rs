//! Reads a `<testset>`: its tests, their points, and the groups with their dependencies.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{bail, ensure, Context, Result};
use itertools::Itertools;

use super::xml::Element;
use crate::package::grading::{Group, Member, Method, ScoreMode};
use crate::package::worth::Worth;
use crate::package::Case;
use crate::read::files;
use crate::remark::{Remark, Severity, Topic};

pub struct Tests {
    pub cases: Vec<Case>,
    pub root: Group,
    pub is_scored: bool,
}

struct Test<'a> {
    group: &'a str,
    points: f64,
}

/// `validators` is how many input validators the package has.
pub fn read(root: &Path, testset: Element, is_percent: bool, validators: usize) -> Result<Tests> {
    let mut tests = Vec::new();
    for test in testset.all("tests/test") {
        tests.push(Test {
            group: test.attribute("group").unwrap_or_default(),
            points: test.parsed("points")?.unwrap_or(0.0),
        });
    }
    let count: usize = testset.one("test-count")?.content()?;
    ensure!(count > 0, "the testset has no tests");
    ensure!(
        count == tests.len(),
        "<test-count> is {count}, but {} tests are listed",
        tests.len()
    );

    let inputs: String = testset.one("input-path-pattern")?.content()?;
    let answers: String = testset.one("answer-path-pattern")?.content()?;
    let case = |number: usize| {
        let name = numbered(&inputs, number)?;
        let answer = files::inside(root, &numbered(&answers, number)?)?;
        let flags = validator_flags(Some("tests"), Some(tests[number - 1].group));
        Ok(Case {
            input: files::inside(root, &name)?,
            answer: files::existing(answer),
            input_validator_flags: vec![flags; validators],
            name,
            ..Case::default()
        })
    };
    let mut cases: Vec<_> = (1..=count).map(case).collect::<Result<_>>()?;

    let declared = testset.all("groups/group").collect_vec();
    let is_scored = tests.iter().any(|test| test.points > 0.0)
        || declared
            .iter()
            .any(|it| it.parsed("points").is_ok_and(|it| it > Some(0.0)));
    let worth = |points| match (is_scored, is_percent) {
        (false, _) => Worth::Optional,
        (true, true) => Worth::PercentOf(points),
        (true, false) if points > 0.0 => Worth::UpTo(points),
        (true, false) => Worth::Usually {
            accepted: 0.0,
            rejected: 0.0,
        },
    };
    let mut groups = Vec::new();
    for name in tests.iter().map(|test| test.group).unique() {
        let members = tests
            .iter()
            .positions(|test| test.group == name)
            .collect_vec();
        let element = declared
            .iter()
            .find(|it| it.attribute("name") == Some(name));
        // A complete group scores as its worst test does, so each test is worth all its points.
        let total = match element.and_then(|it| it.attribute("points-policy")) {
            None | Some("each-test") => None,
            Some("complete-group") => {
                let stated = element.map_or(Ok(None), |it| it.parsed("points"))?;
                Some(stated.unwrap_or(members.iter().map(|&it| tests[it].points).sum()))
            }
            Some(other) => bail!("the points policy {other:?} is not supported"),
        };
        for &index in &members {
            cases[index].worth = worth(total.unwrap_or(tests[index].points));
        }
        let dependencies = element
            .iter()
            .flat_map(|it| it.all("dependencies/dependency"));
        let requires: Vec<_> = dependencies
            .map(|it| it.required("group").map(str::to_owned))
            .try_collect()?;
        let is_known = |name: &&String| {
            let mut names = declared.iter().filter_map(|it| it.attribute("name"));
            names.contains(name.as_str()) || tests.iter().any(|test| test.group == *name)
        };
        if let Some(unknown) = requires.iter().find(|name| !is_known(name)) {
            bail!("the group {name:?} depends on {unknown:?}, which is no group");
        }
        groups.push(Group {
            name: name.to_owned(),
            members: members.into_iter().map(Member::Case).collect(),
            method: Method {
                score: total.map_or(ScoreMode::Sum, |_| ScoreMode::Min),
                continues: is_scored && total.is_none(),
                ..Method::default()
            },
            requires,
            range: None,
        });
    }
    let root = Group {
        members: dependencies_first(groups)?,
        method: Method {
            continues: is_scored,
            ..Method::default()
        },
        ..Group::default()
    };
    Ok(Tests {
        cases,
        root,
        is_scored,
    })
}

/// What Polygon tells a validator of the test that it reads.
pub fn validator_flags(testset: Option<&str>, group: Option<&str>) -> Vec<String> {
    let pairs = [("--testset", testset), ("--group", group)].into_iter();
    let given = pairs.flat_map(|(flag, value)| match value {
        None | Some("") => Vec::new(),
        Some(value) => vec![flag.to_owned(), value.to_owned()],
    });
    given.collect()
}

/// Notes a file among the tests that is numbered like one, but that the testset does not list.
pub fn unlisted(root: &Path, cases: &[Case]) -> Result<Option<Remark>> {
    let inputs: HashSet<_> = cases.iter().map(|it| it.input.with_extension("")).collect();
    let folder = cases.first().and_then(|case| case.input.parent());
    let mut entries = files::entries(folder.unwrap_or(root))?.into_iter();
    let stray = entries.find(|path| {
        let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
        stem.iter().all(u8::is_ascii_digit) && !inputs.contains(&path.with_extension(""))
    });
    Ok(stray.map(|path| {
        let name = files::name_in(root, &path);
        let text = format!("{name} is not played, as the testset does not list it");
        Severity::Unchecked.on(Topic::Cases, text)
    }))
}

fn dependencies_first(mut waiting: Vec<Group>) -> Result<Vec<Member>> {
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |group: &Group| !waiting.iter().any(|it| group.requires.contains(&it.name));
        let next = waiting.iter().position(is_ready);
        let next = next.context("the groups depend on each other in a cycle")?;
        ordered.push(Member::Group(waiting.remove(next)));
    }
    Ok(ordered)
}

/// A path pattern, such as `tests/%02d.a`, for one test.
pub fn numbered(pattern: &str, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{before}{number:0width$}{after}"))
    };
    fill().with_context(|| format!("the path pattern {pattern:?} is not supported"))
}
