//! Turns the PROGRAMs and the COMMAND of the command line into programs and a judge.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{anyhow, ensure, Context, Result};
use runner::{
    Checker, Comparison, FileJudge, Interactor, Markers, Program, Style, JUDGE_MEMORY_MIB,
};
use toolchains::{command, with_stack, Compiler};

use super::flags::{Flags, NO_CHECKER};
use super::wording::advice;
use crate::project::built_by_cargo;

/// The program that `words` start, compiled first if it is a source file.
pub fn from_words(words: &[OsString], memory_mib: u64, flags: &Flags) -> Result<Program> {
    let (name, arguments) = words.split_first().context("it is empty")?;
    let program = || {
        let built = built_by_cargo(name.as_ref())?;
        let built = built.map(|it| with_stack(&it, memory_mib)).transpose()?;
        let compiler = Compiler::in_user_cache().confined(flags.confinement());
        let program =
            compiler.resolve(built.as_ref().map_or(name, |it| it.as_os_str()), memory_mib);
        program.map_err(|error| match error.remedy() {
            Some(remedy) => anyhow!("{error}\n  help: {}", advice(remedy)),
            None => error.into(),
        })
    };
    Ok(program()
        .with_context(|| name.display().to_string())?
        .args(arguments))
}

/// The value of `flag`: a path, or a quoted command.
pub fn from_flag(flag: &str, value: Option<&str>, flags: &Flags) -> Result<Option<Program>> {
    let program = |text: &str| {
        if Path::new(text).is_file() {
            // A bare name would be looked up in PATH.
            return from_words(
                &[std::path::absolute(text)?.into()],
                JUDGE_MEMORY_MIB,
                flags,
            );
        }
        let words = command::split(text).context("it has an unclosed quote")?;
        from_words(
            &Vec::from_iter(words.into_iter().map(OsString::from)),
            JUDGE_MEMORY_MIB,
            flags,
        )
    };
    value
        .map(program)
        .transpose()
        .with_context(|| flag.to_owned())
}

/// The judge that the flags describe. Where they do not say how to compare, it does as `usual`.
pub fn file_judge(flags: &Flags, usual: Comparison) -> Result<FileJudge> {
    let style = flags.style.unwrap_or(Style::Testlib);
    let declines_checker = flags.checker.as_deref() == Some(NO_CHECKER);
    let checker = if declines_checker {
        None
    } else {
        from_flag("--checker", flags.checker.as_deref(), flags)?
    };
    let checker = checker.map(|program| Checker::program(program, style));
    let Some(program) = from_flag("--interactor", flags.interactor.as_deref(), flags)? else {
        ensure!(
            !declines_checker,
            "--checker none leaves the verdict to an interactor, but there is no --interactor"
        );
        return Ok(FileJudge::Ordinary(
            checker.unwrap_or(Checker::tokens(flags.comparison(usual))),
        ));
    };
    let interactor = Interactor::new(program, style).with_markers(Markers::USUAL);
    Ok(FileJudge::Interactive(match checker {
        Some(checker) => interactor.with_checker(checker),
        None if declines_checker => interactor.without_checker(),
        None => interactor,
    }))
}
