//! What a report says in terms of flags: the command that plays a case again, and advice.

use std::path::Path;
use std::time::Duration;

use clap::ValueEnum;
use report::Wording;
use runner::Remedy;

use super::Args;
use crate::shell;

impl Wording for Args {
    fn replay(&self, name: &str, saved: Option<&Path>) -> String {
        let needs_no_case =
            self.problem.is_none() && self.flags.cases.is_empty() && saved.is_none();
        if needs_no_case {
            return command(self, None);
        }
        command(self, Some(saved.unwrap_or(Path::new(name))))
    }

    fn advice(&self, remedy: Remedy) -> String {
        advice(remedy)
    }
}

pub fn advice(remedy: Remedy) -> String {
    match remedy {
        Remedy::LongerJudgeTime => {
            "if the judge is just slow, --judge-time-limit gives it longer".to_owned()
        }
        Remedy::UseStyle(style) => format!("is it --style {style}?"),
        Remedy::OtherStyle => {
            "--style tcframe reads a verdict in words, and gives a checker `input answer output`; \
                --checker names the checker that goes with an interactor"
                .to_owned()
        }
        Remedy::Unconfined => {
            "confinement may have refused it a file or the network; --unconfined lifts that"
                .to_owned()
        }
        Remedy::NameChecker => {
            "name it with --checker, or say --checker none if the interactor decides".to_owned()
        }
    }
}

/// The shell command that plays `case` alone, as `args` played it.
pub fn command(args: &Args, case: Option<&Path>) -> String {
    let mut words = vec!["judge".to_owned()];
    words.extend(args.problem.clone());
    let path = |path: &Path| path.display().to_string();
    let seconds = |limit: Duration| limit.as_secs_f64().to_string();
    let options = [
        ("--package", args.package.as_deref().map(path)),
        ("--interactor", args.flags.interactor.clone()),
        ("--checker", args.flags.checker.clone()),
        ("--style", args.flags.style.map(|style| style.to_string())),
        (
            "--tolerance",
            args.flags.tolerance.map(|error| error.to_string()),
        ),
        (
            "--compare",
            args.flags
                .compare
                .and_then(|it| Some(it.to_possible_value()?.get_name().to_owned())),
        ),
        ("--case", case.map(path)),
        ("--time-limit", args.flags.time_limit.map(seconds)),
        (
            "--memory-limit",
            args.flags.memory_limit.map(|limit| limit.to_string()),
        ),
        (
            "--judge-time-limit",
            args.flags.judge_time_limit.map(seconds),
        ),
        ("--save", args.flags.save.as_deref().map(path)),
    ];
    for (flag, value) in options {
        match value {
            Some(value) if value.starts_with('-') => words.push(format!("{flag}={value}")),
            Some(value) => words.extend([flag.to_owned(), value]),
            None => {}
        }
    }
    if args.flags.ignore_case {
        words.push("--ignore-case".to_owned());
    }
    if args.flags.unconfined {
        words.push("--unconfined".to_owned());
    }
    if !args.command.is_empty() {
        words.push("--".to_owned());
        words.extend(args.command.iter().map(|word| word.display().to_string()));
    }
    shell::own_command(words)
}
