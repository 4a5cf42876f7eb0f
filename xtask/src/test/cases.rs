//! Finds what a binary is played on, and who judges it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure, Result};
use contest::{Cases, Matching, ProblemFile, Solution, Suite, SuiteCase, SuiteKind};
use itertools::Itertools;
use runner::text::shown;
use runner::{CaseFiles, CaseText, Comparison, FileJudge, Limits, Program, Report, Unjudged};
use trial::{MemoryCase, Playable};

use crate::judge::flags::Flags;
use crate::judge::{programs, Fixtures, USUAL_LIMITS};
use crate::messages::{near, warn};

/// cargo-compete sets no limit that its file does not give. These are past those of most problems.
const SUITE_LIMITS: Limits = Limits::of_statement(10, 1024);

/// There is nothing to play a binary on.
#[derive(Debug, thiserror::Error)]
#[error("no cases in {0}\n  help: `xtask listen` fetches them, --case names others, and `xtask bundle` writes the upload untested")]
pub struct NoCases(String);

/// One of our own problems, on its stock cases unless the flags name others.
pub fn of_problem(problem: &'static judges::Problem, flags: &Flags) -> Result<Fixtures> {
    ensure!(
        !flags.sets_comparison() && flags.generator.is_none(),
        "{} has a judge of ours, which compares no outputs and makes its own random cases",
        problem.name()
    );
    let mut fixtures = Fixtures::of_problem(problem, flags);
    for path in &flags.cases {
        fixtures.add_files(flags.case_finder().find(path)?)?;
    }
    fixtures.settle(flags)?;
    Ok(fixtures)
}

pub fn of_solution(
    solution: &Solution,
    file: Option<&ProblemFile>,
    flags: &Flags,
) -> Result<Fixtures> {
    ensure!(
        flags.random.is_none() || flags.generator.is_some(),
        "--random needs --generator"
    );
    let (files, suite) = match (flags.cases.is_empty(), flags.random) {
        (true, Some(_)) | (false, _) => (Vec::new(), solution.suite()?),
        (true, None) => match solution.cases(&mut flags.case_finder())? {
            Cases::Suite(suite) => (Vec::new(), Some(suite)),
            Cases::Missing => (Vec::new(), None),
            Cases::Files(files) => {
                warn(solution.suite_path()?.map(|path| {
                    format!(
                        "{} is not played, since other cases come first",
                        shown(near(&path))
                    )
                }));
                (files, None)
            }
        },
    };
    let is_interactive = file.is_some_and(|it| it.is_interactive)
        || suite
            .as_ref()
            .is_some_and(|it| it.kind == SuiteKind::Interactive);
    if is_interactive && flags.interactor.is_none() {
        let file = near(&solution.places()?[0].join("problem.toml"));
        bail!(
            "the problem is interactive, and has no interactor\n  help: pass --interactor, or save \
             `interactor = \"FILE\"` in {}; `xtask bundle` writes the upload untested",
            shown(file)
        );
    }

    let mut limits = USUAL_LIMITS;
    if let Some(suite) = &suite {
        limits = SUITE_LIMITS;
        limits.cpu_time = suite.time_limit.unwrap_or(limits.cpu_time);
    }
    let mut judges = Judges {
        solution,
        flags,
        made: Vec::new(),
    };
    let usual = judges.for_matching(suite.as_ref().and_then(|it| it.matching.as_ref()), true)?;
    let mut fixtures = Fixtures::of_judge((*usual).clone(), flags.limits(limits), flags)?;
    fixtures.add_files(files.into_iter().map(nearby).collect())?;
    for path in &flags.cases {
        match &suite {
            Some(suite) if !path.exists() => {
                let named = suite
                    .cases
                    .iter()
                    .filter(|case| Path::new(&case.name) == path);
                let count = fixtures.cases.len();
                for case in named {
                    fixtures.cases.push(judges.playable(case, suite)?);
                }
                let mut names = suite.cases.iter().map(|case| &case.name);
                ensure!(
                    fixtures.cases.len() > count,
                    "{}: no such file, and none of the suite's cases ({})",
                    shown(path),
                    names.join(", ")
                );
            }
            _ => fixtures.add_files(flags.case_finder().find(path)?)?,
        }
    }
    if let (Some(suite), [], None) = (&suite, &flags.cases[..], flags.random) {
        for case in &suite.cases {
            fixtures.cases.push(judges.playable(case, suite)?);
        }
        warn(suite.absent.iter().map(|folder| {
            format!(
                "the system tests are not played, since cargo-compete has not downloaded {}",
                shown(folder)
            )
        }));
    }

    if fixtures.cases.is_empty() && flags.random.is_none() && flags.interactor.is_none() {
        let places = solution.places()?;
        bail!(NoCases(
            places.iter().map(|it| shown(near(it))).join(" or ")
        ));
    }
    fixtures.settle(flags)?;
    Ok(fixtures)
}

fn nearby(files: CaseFiles) -> CaseFiles {
    CaseFiles {
        input: near(&files.input),
        answer: files.answer.as_deref().map(near),
    }
}

/// How a case is matched, and whether it has an answer.
type JudgeKey = (Option<Matching>, bool);

/// Makes one judge for each way of matching, since a judge is tried on garbage when first used.
struct Judges<'a> {
    solution: &'a Solution<'a>,
    flags: &'a Flags,
    made: Vec<(JudgeKey, Arc<FileJudge>)>,
}

impl Judges<'_> {
    fn for_matching(
        &mut self,
        matching: Option<&Matching>,
        has_answer: bool,
    ) -> Result<Arc<FileJudge>> {
        let flags = self.flags;
        let names_program = flags.interactor.is_some() || flags.checker.is_some();
        let key = match matching {
            _ if names_program => (None, true),
            _ => (matching.cloned(), has_answer),
        };
        if let Some((_, judge)) = self.made.iter().find(|(made_for, _)| *made_for == key) {
            return Ok(judge.clone());
        }
        let judge = match &key.0 {
            Some(Matching::Command(command)) if !flags.sets_comparison() => {
                let folder = self.solution.workspace_folder;
                let checker =
                    contest::bash_checker(command, has_answer, folder, flags.confinement());
                FileJudge::Ordinary(checker)
            }
            Some(Matching::Comparison(usual)) => programs::file_judge(flags, *usual)?,
            _ => programs::file_judge(flags, Comparison::default())?,
        };
        let judge = Arc::new(match judge {
            FileJudge::Ordinary(checker) => FileJudge::Ordinary(checker.showing_unanswered()),
            interactive => interactive,
        });
        self.made.push((key, judge.clone()));
        Ok(judge)
    }

    fn playable(&mut self, case: &SuiteCase, suite: &Suite) -> Result<Box<dyn Playable>> {
        let matching = case.matching.as_ref().or(suite.matching.as_ref());
        Ok(Box::new(TimedCase {
            case: MemoryCase {
                name: case.name.clone(),
                text: case.text.clone(),
                judge: self.for_matching(matching, case.text.answer.is_some())?,
            },
            time_limit: self.flags.time_limit.or(case.time_limit),
            files: case.files.clone(),
        }))
    }
}

/// A case of a suite, which may have a limit of its own.
struct TimedCase {
    case: MemoryCase,
    time_limit: Option<Duration>,
    files: CaseFiles,
}

impl Playable for TimedCase {
    fn name(&self) -> String {
        self.case.name()
    }

    fn play(&self, contestant: &Program, mut limits: Limits) -> Result<Report, Unjudged> {
        limits.cpu_time = self.time_limit.unwrap_or(limits.cpu_time);
        self.case.play(contestant, limits)
    }

    fn text(&self) -> Result<Option<CaseText>, Unjudged> {
        self.case.text()
    }

    fn files(&self) -> Option<&CaseFiles> {
        Some(&self.files)
    }

    fn is_interactive(&self) -> bool {
        self.case.is_interactive()
    }
}
