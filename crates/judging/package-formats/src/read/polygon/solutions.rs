//! Reads the `<solutions>`, and labels each by its tags.

use anyhow::{bail, Context, Result};

use super::programs::Programs;
use super::xml::Element;
use crate::package::grading::Group;
use crate::package::label::{Demand, Label, Scope, Verdicts};
use crate::package::Submission;

/// `failed` is for a solution on which the checker fails.
const UNRUN_TAGS: [&str; 2] = ["do-not-run", "failed"];
const RIGHT_TAGS: [&str; 2] = ["main", "accepted"];

pub fn read(assets: Element, programs: &Programs, root: &Group) -> Result<Vec<Submission>> {
    let read_one = |solution: Element| {
        let tag = solution.required("tag")?;
        let mut submission = Submission {
            path: solution.one("source")?.required("path")?.to_owned(),
            label: Label::new(tag),
            source: programs.source(solution)?,
            skipped: None,
            is_model: RIGHT_TAGS.contains(&tag),
            fast_cases: Vec::new(),
            slow_cases: Vec::new(),
        };
        let mut tags = vec![(tag, Scope::default())];
        for extra in solution.all("extra-tags/extra-tag") {
            if extra.attribute("testset").is_none_or(|it| it == "tests") {
                let scope = extra.attribute("group").map(|name| scope(root, name));
                let scope = scope.transpose()?.unwrap_or_default();
                tags.push((extra.required("tag")?, scope));
            }
        }
        for (tag, scope) in tags {
            if UNRUN_TAGS.contains(&tag) {
                submission.skipped = Some(format!("a solution with the tag {tag:?} is not run"));
                continue;
            }
            for demand in demands(tag)? {
                submission.label.add(demand, &scope);
            }
        }
        Ok(submission)
    };
    assets.all("solutions/solution").map(read_one).collect()
}

fn scope(root: &Group, name: &str) -> Result<Scope> {
    let group = root.groups().into_iter().find(|group| group.name == name);
    let group =
        group.with_context(|| format!("a tag is for the group {name:?}, which has no tests"))?;
    Ok(Scope {
        name: Some(format!("group {name}")),
        cases: Some(group.cases()),
    })
}

fn demands(tag: &str) -> Result<Vec<Demand>> {
    let failures = match tag {
        _ if RIGHT_TAGS.contains(&tag) => {
            return Ok(vec![Demand::Permitted(Verdicts::AC), Demand::FullPoints])
        }
        "time-limit-exceeded-or-accepted" => {
            return Ok(vec![Demand::Permitted(Verdicts::AC.or(Verdicts::TLE))])
        }
        "rejected" => Verdicts::REJECTED,
        "wrong-answer" | "presentation-error" => Verdicts::WA,
        "time-limit-exceeded" => Verdicts::TLE,
        // A JVM, or a program that asks for too much at once, crashes before it is seen to grow.
        "memory-limit-exceeded" | "runtime-error" => Verdicts::RTE,
        "time-limit-exceeded-or-memory-limit-exceeded" => Verdicts::TLE.or(Verdicts::RTE),
        _ => bail!("the tag {tag:?} is unknown"),
    };
    let permitted = failures.or(Verdicts::AC);
    Ok(vec![
        Demand::Required(failures),
        Demand::Permitted(permitted),
    ])
}
