//! The `judge` command: finds the cases, the judge and the contestant, and holds a trial.

mod args;
mod cases;
mod fixtures;
pub mod flags;
mod package;
pub mod programs;
pub mod wording;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{bail, Context, Result};
use report::TrialPrinter;
use runner::{Comparison, Program, Unjudged};
use trial::Overall;

pub use args::Args;
pub use fixtures::{Fixtures, USUAL_LIMITS};

pub fn run(args: Args) -> Result<ExitCode> {
    exit_code(match &args.package {
        Some(folder) => package::run(folder, &args),
        None => judge_contestant(&args),
    })
}

pub fn exit_code(overall: Result<Overall>) -> Result<ExitCode> {
    Ok(ExitCode::from(match overall {
        Ok(Overall::Passed) => 0,
        Ok(Overall::Failed) => 1,
        Ok(Overall::Unjudged) => crate::COULD_NOT_RUN,
        // A reader that has seen enough, as `head` does, needs no explanation.
        Err(error) if is_broken_pipe(&error) => crate::COULD_NOT_RUN,
        Err(error) => return Err(error),
    }))
}

pub fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(Unjudged::System(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

fn judge_contestant(args: &Args) -> Result<Overall> {
    let flags = &args.flags;
    let mut fixtures = match args.problem.as_deref() {
        None => {
            let judge = programs::file_judge(flags, Comparison::default())?;
            Fixtures::of_judge(judge, flags.limits(USUAL_LIMITS), flags)?
        }
        Some(name) => match judges::find(name) {
            Err(_) if packages::Package::is_at(Path::new(name)) => {
                bail!("{name} is a problem package; judge it with --package {name}")
            }
            found => Fixtures::of_problem(found?, flags),
        },
    };
    for path in &flags.cases {
        fixtures.add_files(flags.case_finder().find(path)?)?;
    }
    fixtures.settle(flags)?;

    // The solver's executable lasts as long as this value.
    let solver;
    let contestant = if args.command.is_empty() {
        solver = crate::project::compiled_solver(fixtures.name)
            .context("no COMMAND follows `--`, and our own solver could not be built")?;
        Program::new(toolchains::with_stack(
            &solver.executable(),
            fixtures.limits.memory_mib,
        )?)
        .in_fresh_folder()
        .confined(flags.confinement())
    } else {
        programs::from_words(&args.command, fixtures.limits.memory_mib, flags)?
    };
    let mut printer = TrialPrinter::new(flags.console(), args).showing_stderr(flags.show_stderr);
    let summary = fixtures.hold_trial(contestant, flags, &mut |event| printer.print(event))?;
    Ok(summary.overall())
}
