//! `judge --package`: checks a package and its submissions, or judges one COMMAND on its cases.

use std::cell::Cell;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, Error, Result};
use packages::{Depth, Event, Jury, Lack, Options, Package};
use report::{PackagePrinter, PackageWording, TrialPrinter, Wording};
use runner::Remedy;
use toolchains::Compiler;
use trial::{Archive, Overall};

use super::{wording, Args};
use crate::project::built_by_cargo;

pub fn run(path: &Path, args: &Args) -> Result<Overall> {
    let package = Package::read(path)?;
    let compiler = Compiler::in_user_cache();
    let mut options = Options::new(Archive::new(save_folder(path, args, &compiler)?));
    options.jobs = args.flags.jobs;
    options.fails_fast = args.flags.fail_fast;
    options.saves_all = args.flags.save_all;
    options.cases.clone_from(&args.flags.cases);
    options.time_limit = args.flags.time_limit;
    options.memory_mib = args.flags.memory_limit;
    options.judge_time_limit = args.flags.judge_time_limit;
    options.confinement = args.flags.confinement();
    if args.quick {
        options.depth = Depth::Quick;
    } else if args.all_cases {
        options.depth = Depth::AllCases;
    }

    let words = Words {
        args,
        package: path,
        inferred_limit: Cell::new(None),
    };
    let trial =
        TrialPrinter::new(args.flags.console(), &words).showing_stderr(args.flags.show_stderr);
    let mut printer = PackagePrinter::new(args.flags.console(), &words, trial);
    let mut sink = |event| {
        if let Event::Inferred(time) = event {
            words.inferred_limit.set(Some(time));
        }
        printer.print(event)
    };
    let mut command = args.command.clone();
    if let Some(name) = command.first_mut() {
        if let Some(built) = built_by_cargo(name.as_ref())? {
            *name = built.into();
        }
    }
    let judged = Jury::new(package, compiler, options).and_then(|jury| match &command[..] {
        [] => jury.judge_submissions(&mut sink),
        command => jury.judge_command(command, &mut sink),
    });
    judged.map_err(with_advice)
}

fn with_advice(error: Error) -> Error {
    match error.downcast_ref() {
        Some(Lack::Submissions) => anyhow!("{error}; give a COMMAND after `--` to judge that"),
        Some(Lack::TimeLimit) => anyhow!("{error}; give one with --time-limit"),
        Some(Lack::Confinement(_)) => {
            anyhow!("{error:#}; if you trust the package, judge it with --unconfined")
        }
        None => error,
    }
}

/// The usual folder is below the current one, so from inside the package the cache takes its place.
fn save_folder(package: &Path, args: &Args, compiler: &Compiler) -> io::Result<PathBuf> {
    let package = package.canonicalize()?;
    if args.flags.save.is_none() && Path::new(".").canonicalize()?.starts_with(&package) {
        return compiler.cached(("failures", &package), |_| Ok(()));
    }
    let name = if package.is_dir() {
        package.file_name()
    } else {
        package.file_stem()
    };
    Ok(args
        .flags
        .save_folder(&name.unwrap_or_default().to_string_lossy()))
}

struct Words<'a> {
    args: &'a Args,
    package: &'a Path,
    /// A replay is given it, so that it need not play the submissions to infer it again.
    inferred_limit: Cell<Option<Duration>>,
}

impl Words<'_> {
    fn command(&self, case: &str, command: Vec<OsString>) -> String {
        let mut args = self.args.clone();
        args.flags.time_limit = args.flags.time_limit.or(self.inferred_limit.get());
        args.command = command;
        wording::command(&args, Some(Path::new(case)))
    }
}

impl Wording for Words<'_> {
    fn replay(&self, name: &str, _: Option<&Path>) -> String {
        self.command(name, self.args.command.clone())
    }

    fn advice(&self, remedy: Remedy) -> String {
        match remedy {
            Remedy::UseStyle(_) | Remedy::OtherStyle | Remedy::NameChecker => {
                "the validator has to be called, and to answer, as the package's format says".into()
            }
            other => self.args.advice(other),
        }
    }
}

impl PackageWording for Words<'_> {
    fn replay_submission(&self, path: &str, case: &str) -> String {
        let file = self.package.join(path);
        let name = if file.exists() { file } else { path.into() };
        self.command(case, vec![name.into()])
    }

    fn shortcut(&self) -> Option<&str> {
        if !self.args.flags.cases.is_empty() {
            Some("--case")
        } else if self.args.quick {
            Some("--quick")
        } else {
            None
        }
    }
}
