//! The command line of `judge`: reads it, and writes the one that replays a case.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use itertools::Itertools;
use judges::{Interactor, Limits, Problem, Program};

/// An interactor brings no limits of its own.
const INTERACTOR_LIMITS: Limits = Limits::new(Duration::from_secs(2), 512);

/// Judge a program on an interactive problem
#[derive(clap::Args)]
pub struct Args {
    /// One of our problems, such as guess-the-modulo
    #[arg(required_unless_present = "interactor", conflicts_with = "interactor")]
    pub problem: Option<String>,

    /// Judge with this program instead: a path, or a quoted command such as 'python3 judge.py'
    #[arg(long, value_name = "PROGRAM", requires_all = ["cases", "command"])]
    interactor: Option<String>,

    /// The convention that the interactor follows [default: testlib]
    #[arg(long, conflicts_with = "problem")]
    style: Option<Style>,

    /// Play a case file, a folder of them, or a stock case by name [default: the stock cases]
    #[arg(long = "case", value_name = "FILE_OR_DIR", num_args = 1..)]
    pub cases: Vec<PathBuf>,

    /// Play random cases up to the first failure, and shrink it
    #[arg(long, value_name = "COUNT", conflicts_with = "interactor")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub random: Option<u64>,

    /// The seed of the random cases [default: a fresh one]
    #[arg(long, requires = "random", conflicts_with = "interactor")]
    pub seed: Option<u64>,

    /// The limit on CPU time [default: the problem's, or 2 with an interactor]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    /// The limit on memory [default: the problem's, or 512 with an interactor]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(1..))]
    memory_limit: Option<u64>,

    /// Where failing cases and their transcripts go [default: target/failures/PROBLEM]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// Print one JSON object a case, and all else on standard error
    #[arg(long)]
    pub json: bool,

    /// The contestant's program and its arguments [default: our own bundle]
    #[arg(last = true)]
    pub command: Vec<OsString>,
}

/// A convention for calling an interactor.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Style {
    /// Called with `input output [answer]`; exits 0 accepted, 1 wrong answer, 2 malformed output
    #[default]
    Testlib,
    /// Called with `input answer feedback_dir/`; exits 42 accepted, 43 rejected
    Kattis,
}

impl Args {
    pub fn limits(&self, problem: Option<&Problem>) -> Limits {
        let usual = problem.map_or(INTERACTOR_LIMITS, Problem::limits);
        Limits::new(
            self.time_limit.unwrap_or(usual.cpu_time),
            self.memory_limit.unwrap_or(usual.memory_mib),
        )
    }

    pub fn interactor(&self) -> Result<Interactor> {
        let text = self.interactor.as_deref().unwrap_or_default();
        let program = if Path::new(text).is_file() {
            // A bare name would be looked up in PATH.
            Program::new(std::path::absolute(text)?)
        } else {
            let words = shlex::split(text).context("--interactor has an unclosed quote")?;
            let (program, arguments) = words.split_first().context("--interactor is empty")?;
            Program::new(program).args(arguments)
        };
        let style = match self.style.unwrap_or_default() {
            Style::Testlib => judges::Style::Testlib,
            Style::Kattis => judges::Style::Kattis,
        };
        Ok(Interactor::new(program, style))
    }

    pub fn save_folder(&self) -> PathBuf {
        let name = self.problem.as_deref().unwrap_or("interactor");
        self.save
            .clone()
            .unwrap_or_else(|| ["target", "failures", name].iter().collect())
    }

    /// The shell command that plays `case` alone, as this one played it.
    pub fn replay_command(&self, case: &Path) -> String {
        let mut words = own_invocation();
        words.push("judge".to_owned());
        words.extend(self.problem.clone());
        let options = [
            ("--interactor", self.interactor.clone()),
            (
                "--style",
                (self.style == Some(Style::Kattis)).then(|| "kattis".to_owned()),
            ),
            ("--case", Some(case.display().to_string())),
            (
                "--time-limit",
                self.time_limit.map(|limit| limit.as_secs_f64().to_string()),
            ),
            (
                "--memory-limit",
                self.memory_limit.map(|limit| limit.to_string()),
            ),
            (
                "--save",
                self.save
                    .as_ref()
                    .map(|folder| folder.display().to_string()),
            ),
        ];
        for (flag, value) in options {
            match value {
                Some(value) if value.starts_with('-') => words.push(format!("{flag}={value}")),
                Some(value) => words.extend([flag.to_owned(), value]),
                None => {}
            }
        }
        if !self.command.is_empty() {
            words.push("--".to_owned());
            words.extend(self.command.iter().map(|word| word.display().to_string()));
        }
        // Only a NUL cannot be quoted, and no argument holds one.
        words
            .iter()
            .flat_map(|word| shlex::try_quote(word))
            .join(" ")
    }
}

/// The words that started this program.
fn own_invocation() -> Vec<String> {
    if env::var("CARGO_PKG_NAME").is_ok_and(|package| package == env!("CARGO_PKG_NAME")) {
        return vec!["cargo".to_owned(), "xtask".to_owned()];
    }
    env::args_os()
        .take(1)
        .map(|program| program.display().to_string())
        .collect()
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected seconds from 0.001 to 86400, such as 1.5")
}
