//! What there is to play: the cases, each with its judge, and where random ones come from.

use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{ensure, Result};
use judges::Problem;
use runner::{CaseFiles, FileJudge, Limits, Program, Style, Unjudged};
use trial::{Archive, FileCase, Generator, Playable, Sink, Summary, Trial, TrialOptions};

use super::flags::{Flags, NO_CHECKER, USUAL_SAVE_FOLDER};
use super::{cases, programs};
use crate::messages::{tell, warn};

/// For all but our own problems, which bring theirs.
pub const USUAL_LIMITS: Limits = Limits::of_statement(2, 512);

pub struct Fixtures {
    /// Names the folder for failures.
    pub name: &'static str,
    pub limits: Limits,
    pub cases: Vec<Box<dyn Playable>>,
    opponent: Opponent,
}

enum Opponent {
    Ours(&'static Problem),
    Outside(Arc<FileJudge>, Option<Box<Generator>>),
}

impl Fixtures {
    /// One of our problems, with no cases yet.
    pub fn of_problem(problem: &'static Problem, flags: &Flags) -> Self {
        Self {
            name: problem.name(),
            limits: flags.limits(problem.limits()),
            cases: Vec::new(),
            opponent: Opponent::Ours(problem),
        }
    }

    /// A judge of files, with no cases yet.
    pub fn of_judge(judge: FileJudge, limits: Limits, flags: &Flags) -> Result<Self> {
        let name = match judge {
            FileJudge::Interactive(_) => "interactor",
            FileJudge::Ordinary(_) => "ordinary",
        };
        let judge = Arc::new(judge);
        let reference = programs::from_flag("--reference", flags.reference.as_deref(), flags)?;
        let program = programs::from_flag("--generator", flags.generator.as_deref(), flags)?;
        let generator = program.map(|program| {
            let judge = judge.clone();
            Box::new(Generator {
                program,
                reference,
                judge,
            })
        });
        Ok(Self {
            name,
            limits,
            cases: Vec::new(),
            opponent: Opponent::Outside(judge, generator),
        })
    }

    /// The case in `files`, with this judge.
    pub fn open(&self, files: CaseFiles) -> Result<Box<dyn Playable>> {
        match &self.opponent {
            Opponent::Ours(problem) => cases::open(problem, files),
            Opponent::Outside(judge, _) => Ok(Box::new(FileCase::open(judge, files)?)),
        }
    }

    pub fn add_files(&mut self, cases: Vec<CaseFiles>) -> Result<()> {
        for files in cases {
            self.cases.push(self.open(files)?);
        }
        Ok(())
    }

    /// Once all cases are added: if there is nothing to play, takes what the judge has of its own.
    pub fn settle(&mut self, flags: &Flags) -> Result<()> {
        let has_cases = !self.cases.is_empty() || flags.random.is_some();
        let takes_no_case = flags.interactor.is_some() && flags.style == Some(Style::Plain);
        match &self.opponent {
            _ if has_cases && takes_no_case => {
                warn(["with --style plain, the interactor is not given the cases"]);
            }
            _ if has_cases => {}
            Opponent::Ours(problem) => {
                self.cases
                    .extend(problem.stock_cases().into_iter().map(cases::playable));
            }
            Opponent::Outside(judge, _) => {
                ensure!(
                    takes_no_case,
                    "--interactor needs --case or --generator, unless it has --style plain"
                );
                ensure!(
                    flags.checker.as_ref().is_none_or(|it| it == NO_CHECKER),
                    "--checker needs --case or --generator"
                );
                self.cases.push(Box::new(FileCase::without_files(judge)));
            }
        }
        Ok(())
    }

    /// Plays the cases, and then the random ones that the flags ask for.
    pub fn hold_trial(
        &self,
        contestant: Program,
        flags: &Flags,
        sink: Sink,
    ) -> Result<Summary, Unjudged> {
        let options = TrialOptions {
            limits: self.limits,
            jobs: flags.jobs,
            fails_fast: flags.fail_fast,
            archive: Archive::new(flags.save_folder(self.name)),
            saves_all: flags.save_all,
        };
        // The failures of other kinds of run lie beside those of this one.
        let contestant = contestant.hiding([USUAL_SAVE_FOLDER]);
        let mut trial = Trial::new(&contestant, &options, sink);
        trial.play(&self.cases)?;
        if let Some(count) = flags.random {
            let seed = flags.seed.unwrap_or_else(fresh_seed);
            tell(format_args!(
                "playing {count} random cases with --seed {seed}"
            ));
            trial.stress(count, |number| self.random_case(seed, number))?;
        }
        trial.finish()
    }

    /// `number` counts from 1.
    fn random_case(&self, seed: u64, number: u64) -> Result<Box<dyn Playable>, Unjudged> {
        match &self.opponent {
            Opponent::Ours(problem) => Ok(cases::playable(problem.random_case(seed, number))),
            Opponent::Outside(_, Some(generator)) => {
                generator.case(seed.wrapping_add(number - 1), self.limits)
            }
            Opponent::Outside(_, None) => Err(Unjudged::Generation {
                problem: "there is no generator".into(),
                remedy: None,
            }),
        }
    }
}

/// A seed that differs from run to run, and is short enough to type.
fn fresh_seed() -> u64 {
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    now.subsec_micros().into()
}
