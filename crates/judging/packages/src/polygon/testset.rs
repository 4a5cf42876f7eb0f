//! Reads a `<testset>`: its tests, their points, and the groups with their dependencies.

use std::path::Path;

use anyhow::{bail, ensure, Context, Result};
use itertools::Itertools;

use super::Element;
use crate::grading::{Group, Member, Method, ScoreMode, Worth};
use crate::package::Case;

pub struct Tests {
    pub cases: Vec<Case>,
    pub root: Group,
    pub is_scored: bool,
}

struct Test<'a> {
    group: &'a str,
    points: f64,
}

pub(super) fn read(root: &Path, testset: Element, is_percent: bool) -> Result<Tests> {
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
    let case = |number| {
        let name = numbered(&inputs, number)?;
        Ok(Case {
            input: root.join(&name),
            answer: Some(root.join(numbered(&answers, number)?)).filter(|path| path.is_file()),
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
        (false, _) => Worth::PassFail,
        (true, true) => Worth::PercentOf(points),
        (true, false) => Worth::Usually {
            accepted: points,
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
        groups.push(Group {
            name: name.to_owned(),
            members: members.into_iter().map(Member::Case).collect(),
            method: Method {
                score: total.map_or(ScoreMode::Sum, |_| ScoreMode::Min),
                continues: is_scored && total.is_none(),
                ..Method::default()
            },
            requires: dependencies
                .map(|it| it.required("group").map(str::to_owned))
                .try_collect()?,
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
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let fill = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
        Some(format!("{before}{number:0width$}{after}"))
    };
    fill().with_context(|| format!("the path pattern {pattern:?} is not supported"))
}
