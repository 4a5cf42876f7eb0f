//! Builds a package's own programs, and has the runner play one game by the package's rules.

use std::io;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result};
use runner::{
    CaseFiles, Checker, FileJudge, Interactor, Limits, Program, Report, Score, ScoreKind, Unjudged,
    JUDGE_MEMORY_MIB,
};
use tempfile::TempDir;
use toolchains::{CompileError, Compiler, Language, Source};
use trial::Archive;

use crate::files;
use crate::package::{Case, Package};

/// What Python 3 says of a `print` statement.
const SIGN_OF_PYTHON_2: &str = "Missing parentheses in call to";

/// How a [`Jury`] plays and reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How many submissions, or cases of a command, to play side by side.
    pub jobs: NonZeroUsize,
    /// Stops at the first submission that misses its label, or the first case that a command loses.
    pub fails_fast: bool,
    /// Plays a submission on the cases too that are otherwise left out to save time.
    pub plays_all_cases: bool,
    /// Prints a line of JSON for each game on standard output, and all else on standard error.
    pub is_json: bool,
    /// Where the games go that a label forbids, or that a command loses.
    pub archive: Archive,
    /// Saves every game.
    pub saves_all: bool,
}

impl Options {
    /// One job, and nothing switched on.
    pub fn new(archive: Archive) -> Self {
        Self {
            jobs: NonZeroUsize::MIN,
            fails_fast: false,
            plays_all_cases: false,
            is_json: false,
            archive,
            saves_all: false,
        }
    }
}

/// A package that is ready to judge: its validators are compiled and its cases are at hand.
#[derive(Debug)]
pub struct Jury {
    pub(crate) package: Package,
    pub(crate) compiler: Compiler,
    pub(crate) options: Options,
    /// For each case.
    pub(crate) files: Vec<CaseFiles>,
    interactor: Option<Program>,
    checker: Option<Program>,
}

/// A solution that is ready to play.
#[derive(Clone, Debug)]
pub(crate) struct Contestant {
    pub program: Program,
    /// What it finds in its working folder.
    pub files: Option<Source>,
}

impl Jury {
    /// Compiles the validators, and makes any tests and answers that the package leaves out.
    pub fn new(package: Package, compiler: Compiler, options: Options) -> Result<Self> {
        let mut jury = Self {
            package,
            compiler,
            options,
            files: Vec::new(),
            interactor: None,
            checker: None,
        };
        let validation = &jury.package.validation;
        let [interactor, checker] = [&validation.interactor, &validation.checker]
            .map(|source| source.as_ref().map(|it| jury.compile(it, JUDGE_MEMORY_MIB)));
        jury.interactor = interactor.transpose().context("the interactor")?;
        jury.checker = checker.transpose().context("the checker")?;

        let mut files = Vec::new();
        let make = |case: &Case| {
            let interactor = jury.interactor(case);
            let made = jury
                .package
                .recipes
                .files(case, &jury.compiler, interactor.as_ref());
            made.with_context(|| format!("case {}", case.name))
        };
        jury.in_order(&jury.package.cases, make, |made| {
            files.push(made);
            Ok(ControlFlow::Continue(()))
        })?;
        jury.files = files;
        Ok(jury)
    }

    /// The limits of a game with this much CPU time.
    pub(crate) fn limits(&self, cpu_time: Duration) -> Limits {
        let mut limits = Limits::new(cpu_time, self.package.memory_mib);
        limits.output_mib = self.package.output_mib.unwrap_or(limits.output_mib);
        let judge_time = self.package.judge_time_limit;
        judge_time.map_or(limits, |time| limits.with_judge_time(time))
    }

    pub(crate) fn contestant(&self, source: &Source) -> Result<Contestant, CompileError> {
        let source = self.package.includes.added_to(source);
        Ok(Contestant {
            program: self.compile(&source, self.package.memory_mib)?,
            files: (source.files.len() > 1).then_some(source),
        })
    }

    /// Plays the case with this index. The report's score is the case's points.
    pub(crate) fn play(
        &self,
        index: usize,
        contestant: &Contestant,
        limits: Limits,
    ) -> Result<Report, Unjudged> {
        let case = &self.package.cases[index];
        let mut program = contestant.program.clone().args(&case.arguments);
        let folder = working_folder(contestant, case);
        let folder = folder.map_err(|error| Unjudged::System(io::Error::other(error)))?;
        if let Some(folder) = &folder {
            program = program.in_folder(folder.path());
        }
        let mut report = self
            .judge(case)
            .play(&self.files[index], &program, limits)?;
        let given = report
            .outcome
            .score
            .map(|score| (score.kind(), score.value()));
        match case.worth.score(report.outcome.is_accepted(), given) {
            Ok(points) => {
                report.outcome.score = points.and_then(|it| Score::new(it, ScoreKind::Points));
                Ok(report)
            }
            Err(fault) => Err(Unjudged::from(runner::JudgeFailure {
                transcript: report.transcript,
                ..runner::JudgeRole::Checker.failed(fault)
            })),
        }
    }

    /// [`trial::in_order`], for work that may fail.
    pub(crate) fn in_order<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) -> Result<R> + Sync,
        mut consume: impl FnMut(R) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let flow = trial::in_order(self.options.jobs, items, work, |done| {
            match done.and_then(&mut consume) {
                Ok(flow) => flow.map_break(Ok),
                Err(error) => ControlFlow::Break(Err(error)),
            }
        });
        flow.break_value().unwrap_or(Ok(()))
    }

    fn compile(&self, source: &Source, memory_mib: u64) -> Result<Program, CompileError> {
        let compiled = match self.compiler.compile(source) {
            Err(CompileError::Rejected(said))
                if self.package.may_be_python_2 && said.contains(SIGN_OF_PYTHON_2) =>
            {
                let language = Some(Language::Python2);
                self.compiler.compile(&Source {
                    language,
                    ..source.clone()
                })
            }
            compiled => compiled,
        };
        Ok(compiled?.program(memory_mib).in_fresh_folder())
    }

    fn interactor(&self, case: &Case) -> Option<Interactor> {
        let validation = &self.package.validation;
        let interactor = Interactor::new(self.interactor.clone()?, validation.style)
            .with_flags(&case.validator_flags)
            .with_passes(validation.passes)
            .as_sole_judge();
        Some(interactor)
    }

    fn judge(&self, case: &Case) -> FileJudge {
        let validation = &self.package.validation;
        let checker = self.checker.clone().map(|program| {
            Checker::program(program, validation.style)
                .with_flags(&case.validator_flags)
                .with_passes(validation.passes)
        });
        match (self.interactor(case), checker) {
            (Some(interactor), Some(checker)) => {
                FileJudge::Interactive(interactor.with_checker(checker))
            }
            (Some(interactor), None) => FileJudge::Interactive(interactor),
            (None, checker) => {
                FileJudge::Ordinary(checker.unwrap_or(Checker::tokens(case.comparison)))
            }
        }
    }
}

/// A temporary folder with the files that the contestant may read, if there are any.
fn working_folder(contestant: &Contestant, case: &Case) -> Result<Option<TempDir>> {
    let of_case = case.files.as_deref().map(files::source).transpose()?;
    if contestant.files.is_none() && of_case.is_none() {
        return Ok(None);
    }
    let folder = tempfile::tempdir()?;
    for source in contestant.files.iter().chain(&of_case) {
        source.write_to(folder.path())?;
    }
    Ok(Some(folder))
}
