//! Reads the `<solutions>`, and labels each by its tags.

use anyhow::Result;

use super::{Element, Programs};
use crate::grading::{Group, Member};
use crate::label::{Demand, Label, Results};
use crate::package::Submission;

pub(super) fn read(assets: Element, programs: &Programs, root: &Group) -> Result<Vec<Submission>> {
    let read_one = |solution: Element| {
        let tag = solution.required("tag")?;
        let mut label = Label::new(tag);
        let mut tags = vec![(tag, None)];
        for extra in solution.all("extra-tags/extra-tag") {
            if let Some(scope) = extra.attribute("group").and_then(|name| scope(root, name)) {
                tags.push((extra.required("tag")?, Some(scope)));
            }
        }
        let mut source = Ok(programs.source(solution)?);
        for (tag, scope) in tags {
            match demands(tag) {
                Some(demands) => demands.for_each(|demand| label.add(demand, scope.clone())),
                None => source = Err(format!("a solution with the tag {tag:?} is not run")),
            }
        }
        Ok(Submission {
            path: solution.one("source")?.required("path")?.to_owned(),
            label,
            source,
            timed_cases: Vec::new(),
        })
    };
    assets.all("solutions/solution").map(read_one).collect()
}

fn scope(root: &Group, name: &str) -> Option<(String, Vec<usize>)> {
    root.members.iter().find_map(|member| match member {
        Member::Group(group) if group.name == name => {
            Some((format!("group {name}"), group.cases()))
        }
        _ => None,
    })
}

fn demands(tag: &str) -> Option<impl Iterator<Item = Demand>> {
    let (failures, must_fail) = match tag {
        "main" | "accepted" => (Results::default(), false),
        "time-limit-exceeded-or-accepted" => (Results::TLE, false),
        "rejected" => (Results::REJECTED, true),
        "wrong-answer" | "presentation-error" => (Results::WA, true),
        "time-limit-exceeded" => (Results::TLE, true),
        // A JVM, or a program that asks for too much at once, crashes before it is seen to grow.
        "memory-limit-exceeded" | "runtime-error" => (Results::RTE, true),
        "time-limit-exceeded-or-memory-limit-exceeded" => (Results::TLE.or(Results::RTE), true),
        _ => return None,
    };
    let required = must_fail.then_some(Demand::Required(failures));
    Some(
        required
            .into_iter()
            .chain([Demand::Permitted(failures.or(Results::AC))]),
    )
}
