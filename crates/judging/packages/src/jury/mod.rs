//! Builds a package's own programs, and has the runner play one game by the package's rules.

mod audit;
mod build;
mod checks;
mod garbage;
mod grader;
mod guest;
mod recipes;
mod record;
mod selection;
mod teller;
mod timing;
mod twins;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use package_formats::{Case, Package, TimeLimit};
use process::{CannotConfine, Confinement};
use runner::text::shown;
use runner::{
    CaseFiles, Checker, FileJudge, Interactor, JudgeFailure, JudgeRole, Limits, Outcome, Program,
    Report, Score, ScoreKind, Unjudged, Verdict,
};
use toolchains::{Compiler, Source};
use trial::Archive;

use crate::event::Plan;
use build::Builder;
use grader::Grader;
use twins::Twins;

/// How a [`Jury`] plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many submissions, or cases of a command, to play side by side.
    pub jobs: NonZeroUsize,
    /// Stops at the first submission that misses its label, or the first case that a command loses.
    pub fails_fast: bool,
    /// How much to play and check.
    pub depth: Depth,
    /// The names of the only cases or groups to play, if any.
    pub cases: Vec<PathBuf>,
    /// Takes the place of the package's own limit. Its margins then only give warnings.
    pub time_limit: Option<Duration>,
    /// Takes the place of the package's own limit.
    pub memory_mib: Option<u64>,
    /// Takes the place of the package's own limit on a validator's time.
    pub judge_time_limit: Option<Duration>,
    /// Unless it is off, a package's programs start only where they can be confined.
    pub confinement: Confinement,
    /// Where the games go that a label forbids, or that a command loses.
    pub archive: Archive,
    /// Saves every game.
    pub saves_all: bool,
}

impl Options {
    /// One job, every check, and the package's own limits.
    pub fn new(archive: Archive) -> Self {
        Self {
            jobs: NonZeroUsize::MIN,
            fails_fast: false,
            depth: Depth::Full,
            cases: Vec::new(),
            time_limit: None,
            memory_mib: None,
            judge_time_limit: None,
            confinement: Confinement::default(),
            archive,
            saves_all: false,
        }
    }
}

/// How much of a package is played and checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Leaves out the checks of inputs and validators, the upper margin, and slow cases that are
    /// unlikely to break a label.
    Quick,
    /// Every check, and every case that could break a label.
    Full,
    /// Every check, and every case.
    AllCases,
}

/// What is lacking for the work that was asked, and the user can make up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Lack {
    /// There is nothing to hold to a label.
    #[error("the package has no submissions")]
    Submissions,
    /// There is nothing to infer a time limit from.
    #[error(
        "the package states no time limit, and no submission that would set it could be judged"
    )]
    TimeLimit,
    /// Its programs are other people's code, and this system cannot confine them.
    #[error(transparent)]
    Confinement(#[from] CannotConfine),
}

/// A package that is ready to judge: its validators are compiled and its cases are at hand.
#[derive(Debug)]
pub struct Jury {
    package: Package,
    options: Options,
    builder: Builder,
    /// The indices of the cases to play, in order.
    selected: Vec<usize>,
    /// For each case.
    files: Vec<CaseFiles>,
    twins: Twins,
    /// Every case's judge is a clone of these, so the runner tries them on garbage only once.
    interactor: Option<Interactor>,
    checker: Option<Checker>,
    grader: Option<Grader>,
}

impl Jury {
    /// Compiles the validators, and makes any tests and answers that the package leaves out.
    pub fn new(package: Package, compiler: Compiler, options: Options) -> Result<Self> {
        let builder = Builder::new(compiler, &package, options.confinement);
        let selected = selection::cases(&package, &options.cases)?;
        let (validation, style) = (&package.validation, package.format.style());
        // A package with recipes has a checker too.
        let programs = [
            &validation.interactor,
            &validation.checker,
            &validation.grader,
        ];
        if programs.iter().any(|it| it.is_some()) {
            builder.check_confinement()?;
        }
        let tool = |source: &Option<Source>, name: &'static str| {
            let built = source.as_ref().map(|it| builder.tool(it)).transpose();
            built.context(name)
        };
        let interactor = tool(&validation.interactor, "the interactor")?
            .map(|it| Interactor::new(it, style).as_sole_judge());
        let checker = tool(&validation.checker, "the checker")?;
        let grader = tool(&validation.grader, "the grader")?.map(Grader::new);
        let files_of = |case: &Case| CaseFiles {
            input: case.input.clone(),
            answer: case.answer.clone(),
        };
        let mut jury = Self {
            interactor: interactor.map(|it| it.with_passes(validation.passes)),
            checker: checker.map(|it| Checker::program(it, style).with_passes(validation.passes)),
            files: package.cases.iter().map(files_of).collect(),
            twins: Twins::among(&package.cases),
            package,
            options,
            builder,
            selected,
            grader,
        };
        let make = |&case: &usize| {
            let name = || format!("case {}", shown(&jury.package.cases[case].name));
            Ok((case, jury.make_files(case).with_context(name)?))
        };
        for (case, files) in jury.all(&jury.selected, make)? {
            jury.files[case] = files;
        }
        Ok(jury)
    }

    fn plan(&self, submissions: Vec<[String; 2]>) -> Plan {
        Plan {
            cases: self.selected.len(),
            linked_cases: self.twins.repeats_among(&self.selected),
            time_limit: match self.time_limit() {
                TimeLimit::Given(time) => Some(time),
                TimeLimit::Inferred { .. } => None,
            },
            memory_mib: self.memory_mib(),
            is_scored: self.package.is_scored,
            submissions,
        }
    }

    fn has_all_cases(&self) -> bool {
        self.options.cases.is_empty()
    }

    fn time_limit(&self) -> TimeLimit {
        let imposed = self.options.time_limit.map(TimeLimit::Given);
        imposed.unwrap_or(self.package.limits.time)
    }

    fn memory_mib(&self) -> u64 {
        let stated = self.package.limits.memory_mib;
        self.options.memory_mib.unwrap_or(stated)
    }

    /// The limits of a game with this much CPU time.
    fn limits(&self, cpu_time: Duration) -> Limits {
        let stated = &self.package.limits;
        let mut limits = Limits::new(cpu_time, self.memory_mib());
        limits.output_mib = stated.output_mib.unwrap_or(limits.output_mib);
        let judge_time = self.options.judge_time_limit.or(stated.judge_time);
        judge_time.map_or(limits, |time| limits.with_judge_time(time))
    }

    /// Plays the case with this index. The report's score is as the validator gave it.
    fn play(&self, index: usize, solution: &Program, limits: Limits) -> Result<Report, Unjudged> {
        let case = &self.package.cases[index];
        let mut program = solution.clone().args(&case.arguments);
        if let Some(folder) = &case.files {
            program = program.with_files_of(folder);
        }
        self.judge(case).play(&self.files[index], &program, limits)
    }

    /// `report`, with the case's points for its score.
    fn scored(&self, index: usize, mut report: Report) -> Result<Report, Unjudged> {
        let (worth, outcome) = (self.package.cases[index].worth, &mut report.outcome);
        let points = if self.scores_a_rejection(index, outcome) {
            Err("rejected the output, but wrote a score file".to_owned())
        } else {
            worth.points(outcome.is_accepted(), outcome.score)
        };
        let role = match self.checker {
            Some(_) => JudgeRole::Checker,
            None => JudgeRole::Interactor,
        };
        match points {
            Ok(points) => {
                outcome.score = points.and_then(|it| Score::new(it, ScoreKind::Points));
                Ok(report)
            }
            Err(problem) => Err(Unjudged::from(JudgeFailure {
                transcript: report.transcript,
                ..role.failed(problem)
            })),
        }
    }

    fn grade(&self, flags: &[String], members: &[Outcome]) -> Result<(Verdict, f64)> {
        let grader = self.grader.as_ref().context("the package has no grader")?;
        grader.grade(flags, members)
    }

    fn judge(&self, case: &Case) -> FileJudge {
        let flags = &case.output_validator_flags;
        let interactor = self.interactor.clone().map(|it| it.with_flags(flags));
        match (
            interactor,
            self.checker.clone().map(|it| it.with_flags(flags)),
        ) {
            (Some(interactor), Some(checker)) => {
                FileJudge::Interactive(interactor.with_checker(checker))
            }
            (Some(interactor), None) => FileJudge::Interactive(interactor),
            (None, checker) => {
                FileJudge::Ordinary(checker.unwrap_or(Checker::tokens(case.comparison)))
            }
        }
    }

    /// Does `work` on the `items` side by side, up to the first error.
    fn all<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let mut results = Vec::new();
        let flow = trial::in_order(self.options.jobs, items, work, |result| match result {
            Ok(result) => {
                results.push(result);
                ControlFlow::Continue(())
            }
            Err(error) => ControlFlow::Break(error),
        });
        flow.break_value().map_or(Ok(results), Err)
    }
}
