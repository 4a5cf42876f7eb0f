//! The `judge` command: finds the cases, the judge and the contestant, and holds a trial.

mod args;
mod cases;
mod package;
mod programs;
mod wording;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{bail, ensure, Context, Result};
use report::TrialPrinter;
use runner::{Limits, Program, Style, Unjudged};
use trial::{Archive, FileCase, Generator, Overall, Playable, Trial, TrialOptions};

pub use args::Args;

use crate::messages::{tell, warn};

/// For all but our own problems, which bring theirs.
const USUAL_LIMITS: Limits = Limits::of_statement(2, 512);

/// Makes a random case from the seed and the case's number, counted from 1.
type RandomCase = Box<dyn Fn(u64, u64) -> Result<Box<dyn Playable>, Unjudged> + Sync>;

/// What there is to play.
struct Fixtures {
    /// Names the folder for failures.
    name: &'static str,
    limits: Limits,
    cases: Vec<Box<dyn Playable>>,
    random_case: Option<RandomCase>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let overall = match &args.package {
        Some(folder) => package::run(folder, &args),
        None => judge_contestant(&args),
    };
    Ok(ExitCode::from(match overall {
        Ok(Overall::Passed) => 0,
        Ok(Overall::Failed) => 1,
        Ok(Overall::Unjudged) => crate::COULD_NOT_RUN,
        // A reader that has seen enough, as `head` does, needs no explanation.
        Err(error) if is_broken_pipe(&error) => crate::COULD_NOT_RUN,
        Err(error) => return Err(error),
    }))
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(Unjudged::System(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

fn judge_contestant(args: &Args) -> Result<Overall> {
    let fixtures = match &args.problem {
        Some(name) => of_problem(name, args)?,
        None => of_files(args)?,
    };
    // The solver's executable lasts as long as this value.
    let solver;
    let contestant = if args.command.is_empty() {
        solver = crate::project::compiled_solver(fixtures.name)
            .context("no COMMAND follows `--`, and our own solver could not be built")?;
        Program::new(solver.executable())
            .in_fresh_folder()
            .confined(args.confinement())
    } else {
        programs::from_words(&args.command, fixtures.limits.memory_mib, args)?
    };
    // The failures of other kinds of run lie beside those of this one.
    let contestant = contestant.hiding([args::USUAL_SAVE_FOLDER]);
    Ok(hold_trial(&contestant, &fixtures, args)?)
}

fn hold_trial(contestant: &Program, fixtures: &Fixtures, args: &Args) -> Result<Overall, Unjudged> {
    let options = TrialOptions {
        limits: fixtures.limits,
        jobs: args.jobs,
        fails_fast: args.fail_fast,
        archive: Archive::new(args.save_folder(fixtures.name)),
        saves_all: args.save_all,
    };
    let mut printer = TrialPrinter::new(args.console(), args).showing_stderr(args.show_stderr);
    let mut sink = |event| printer.print(event);
    let mut trial = Trial::new(contestant, &options, &mut sink);
    trial.play(&fixtures.cases)?;
    if let Some((count, random_case)) = args.random.zip(fixtures.random_case.as_ref()) {
        let seed = args.seed.unwrap_or_else(fresh_seed);
        tell(format_args!(
            "playing {count} random cases with --seed {seed}"
        ));
        trial.stress(count, |number| random_case(seed, number))?;
    }
    Ok(trial.finish()?.overall())
}

fn of_problem(name: &str, args: &Args) -> Result<Fixtures> {
    let problem = match judges::find(name) {
        Err(_) if packages::Package::is_at(Path::new(name)) => {
            bail!("{name} is a problem package; judge it with --package {name}")
        }
        found => found?,
    };
    let cases = match args.cases.as_slice() {
        [] if args.random.is_none() => problem
            .stock_cases()
            .into_iter()
            .map(cases::playable)
            .collect(),
        _ => cases::of_problem(problem, args)?,
    };
    Ok(Fixtures {
        name: problem.name(),
        limits: args.limits(problem.limits()),
        cases,
        random_case: Some(Box::new(|seed, number| {
            Ok(cases::playable(problem.random_case(seed, number)))
        })),
    })
}

fn of_files(args: &Args) -> Result<Fixtures> {
    let has_cases = !args.cases.is_empty() || args.generator.is_some();
    let takes_no_case = args.interactor.is_some() && args.style == Some(Style::Plain);
    ensure!(
        has_cases || takes_no_case,
        "--interactor needs --case or --generator, unless it has --style plain"
    );
    ensure!(
        has_cases
            || args
                .checker
                .as_ref()
                .is_none_or(|it| it == args::NO_CHECKER),
        "--checker needs --case or --generator"
    );
    if has_cases && takes_no_case {
        warn(["with --style plain, the interactor is not given the cases"]);
    }
    let limits = args.limits(USUAL_LIMITS);
    let judge = Arc::new(programs::file_judge(args)?);
    let mut cases = cases::of_judge(&judge, args)?;
    if !has_cases {
        cases.push(Box::new(FileCase::without_files(&judge)));
    }
    let reference = programs::from_flag("--reference", args.reference.as_deref(), args)?;
    let random_case =
        programs::from_flag("--generator", args.generator.as_deref(), args)?.map(|program| {
            let generator = Generator {
                program,
                reference,
                judge,
            };
            Box::new(move |seed: u64, number: u64| {
                generator.case(seed.wrapping_add(number - 1), limits)
            }) as RandomCase
        });
    let name = args
        .interactor
        .as_ref()
        .map_or("ordinary", |_| "interactor");
    Ok(Fixtures {
        name,
        limits,
        cases,
        random_case,
    })
}

/// A seed that differs from run to run, and is short enough to type.
fn fresh_seed() -> u64 {
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default();
    now.subsec_micros().into()
}
