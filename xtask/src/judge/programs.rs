//! Turns the PROGRAMs and the COMMAND of the command line into programs and a judge.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{ensure, Context, Result};
use runner::{Checker, FileJudge, Interactor, Markers, Program, Style, JUDGE_MEMORY_MIB};
use toolchains::Compiler;

use super::args::{Args, NO_CHECKER};

/// The program that `words` start, compiled first if it is a source file.
pub fn from_words(words: &[OsString], memory_mib: u64, args: &Args) -> Result<Program> {
    let (name, arguments) = words.split_first().context("it is empty")?;
    let program = Compiler::in_user_cache()
        .confined(args.confinement())
        .resolve(name, memory_mib);
    Ok(program
        .with_context(|| name.display().to_string())?
        .args(arguments))
}

/// The value of `flag`: a path, or a quoted command.
pub fn from_flag(flag: &str, value: Option<&str>, args: &Args) -> Result<Option<Program>> {
    let program = |text: &str| {
        if Path::new(text).is_file() {
            // A bare name would be looked up in PATH.
            return from_words(&[std::path::absolute(text)?.into()], JUDGE_MEMORY_MIB, args);
        }
        let words = shlex::split(text).context("it has an unclosed quote")?;
        from_words(
            &Vec::from_iter(words.into_iter().map(OsString::from)),
            JUDGE_MEMORY_MIB,
            args,
        )
    };
    value
        .map(program)
        .transpose()
        .with_context(|| flag.to_owned())
}

pub fn file_judge(args: &Args) -> Result<FileJudge> {
    let style = args.style.unwrap_or(Style::Testlib);
    let declines_checker = args.checker.as_deref() == Some(NO_CHECKER);
    let checker = if declines_checker {
        None
    } else {
        from_flag("--checker", args.checker.as_deref(), args)?
    };
    let checker = checker.map(|program| Checker::program(program, style));
    let Some(program) = from_flag("--interactor", args.interactor.as_deref(), args)? else {
        ensure!(
            !declines_checker,
            "--checker none leaves the verdict to an interactor, but there is no --interactor"
        );
        return Ok(FileJudge::Ordinary(
            checker.unwrap_or(Checker::tokens(args.comparison())),
        ));
    };
    let interactor = Interactor::new(program, style).with_markers(Markers::USUAL);
    Ok(FileJudge::Interactive(match checker {
        Some(checker) => interactor.with_checker(checker),
        None if declines_checker => interactor.without_checker(),
        None => interactor,
    }))
}
