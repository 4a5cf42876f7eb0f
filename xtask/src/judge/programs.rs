//! Turns the PROGRAMs and the COMMAND of the command line into programs and a judge.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use runner::{Checker, Comparison, FileJudge, Interactor, Program, Style, JUDGE_MEMORY_MIB};
use toolchains::Compiler;

use super::Args;

/// The program that `words` start, compiled first if it is a source file.
pub fn from_words(words: &[OsString], memory_mib: u64) -> Result<Program> {
    let (name, arguments) = words.split_first().context("it is empty")?;
    let program = Compiler::in_user_cache().resolve(name, memory_mib);
    Ok(program
        .with_context(|| name.display().to_string())?
        .args(arguments))
}

/// The value of `flag`: a path, or a quoted command.
pub fn from_flag(flag: &str, value: Option<&str>) -> Result<Option<Program>> {
    let program = |text: &str| {
        if Path::new(text).is_file() {
            // A bare name would be looked up in PATH.
            return from_words(&[std::path::absolute(text)?.into()], JUDGE_MEMORY_MIB);
        }
        let words = shlex::split(text).context("it has an unclosed quote")?;
        from_words(
            &Vec::from_iter(words.into_iter().map(OsString::from)),
            JUDGE_MEMORY_MIB,
        )
    };
    value
        .map(program)
        .transpose()
        .with_context(|| flag.to_owned())
}

pub fn file_judge(args: &Args) -> Result<FileJudge> {
    let style = args.style.unwrap_or(Style::Testlib);
    let checker = from_flag("--checker", args.checker.as_deref())?;
    let checker = checker.map(|program| Checker::program(program, style));
    let Some(program) = from_flag("--interactor", args.interactor.as_deref())? else {
        let comparison = args.tolerance.map(Comparison::within).unwrap_or_default();
        return Ok(FileJudge::Ordinary(
            checker.unwrap_or(Checker::tokens(comparison)),
        ));
    };
    let interactor = Interactor::new(program, style).with_markers(runner::Markers::USUAL);
    Ok(FileJudge::Interactive(match checker {
        Some(checker) => interactor.with_checker(checker),
        None => interactor,
    }))
}
