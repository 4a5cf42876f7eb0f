//! Finds each language's compiler or interpreter, and runs it under limits.

use std::path::Path;
use std::sync::OnceLock;
use std::{env, io};

use itertools::Itertools;

use crate::{CompileError, Language};
use runner::text::indented;
use runner::{capture_tool, Limits, Program, Unjudged};

const COMPILE_LIMITS: Limits = Limits::of_statement(60, 2 << 10);
/// A compiler's first complaints are the useful ones.
const SHOWN_LINES: usize = 30;
/// A version manager's stand-in for `python3` is slow to start, so the real one is asked for.
const PYTHON_PROBE: &str = "import sys; print(sys.executable); print(sys.version)";

/// A compiler or an interpreter that works. Its version is part of every key in the cache.
#[derive(Debug, Hash)]
pub(super) struct Toolchain {
    pub language: Language,
    command: String,
    version: String,
}

impl Toolchain {
    pub fn program(&self) -> Program {
        Program::new(&self.command)
    }
}

/// Each language's toolchain, looked for once.
#[derive(Debug, Default)]
pub(super) struct Toolchains([OnceLock<Option<Toolchain>>; Language::COUNT]);

impl Toolchains {
    pub fn find(&self, language: Language) -> Result<&Toolchain, CompileError> {
        let commands = commands(language);
        let first_working = || commands.iter().find_map(|it| probe(language, it));
        let found = self.0[language as usize].get_or_init(first_working);
        found.as_ref().ok_or_else(|| CompileError::MissingTool {
            language,
            tools: commands.iter().map(|it| format!("`{it}`")).join(" or "),
        })
    }
}

fn commands(language: Language) -> Vec<String> {
    let (variable, usual): (_, &[_]) = match language {
        Language::C => (Some("CC"), &["gcc", "cc"]),
        Language::Cpp => (Some("CXX"), &["g++", "c++"]),
        Language::Rust => (Some("RUSTC"), &["rustc"]),
        Language::Java => (None, &["javac"]),
        Language::Python2 => (None, &["pypy", "python2"]),
        Language::Python3 => (None, &["python3", "pypy3"]),
        Language::PyPy3 => (None, &["pypy3", "python3"]),
    };
    let chosen = variable.and_then(|name| env::var(name).ok());
    match chosen.filter(|command| !command.is_empty()) {
        Some(command) => vec![command],
        None => usual.iter().map(|&command| command.to_owned()).collect(),
    }
}

fn probe(language: Language, command: &str) -> Option<Toolchain> {
    let question: &[_] = match language {
        Language::C | Language::Cpp | Language::Rust => &["--version"],
        Language::Java => &["-version"],
        Language::Python2 | Language::Python3 | Language::PyPy3 => &["-c", PYTHON_PROBE],
    };
    let answer = capture_tool(&Program::new(command).args(question), None, COMPILE_LIMITS).ok()?;
    let version = String::from_utf8_lossy(&answer.output).into_owned();
    let real = version.lines().next().filter(|_| language.is_python());
    answer.status?.success().then(|| Toolchain {
        language,
        command: real.unwrap_or(command).to_owned(),
        version: version.clone(),
    })
}

/// Runs one step of a build in `folder`, and returns its standard output.
pub(super) fn run_step(step: Program, folder: &Path) -> Result<Vec<u8>, CompileError> {
    log::debug!("building with {step:?}");
    let run = match capture_tool(&step.in_folder(folder), None, COMPILE_LIMITS) {
        Ok(run) => run,
        Err(Unjudged::Interrupted) => return Err(CompileError::Interrupted),
        Err(error) => return Err(io::Error::other(error).into()),
    };
    let reason = run.report.outcome.reason;
    match run.status {
        Some(status) if status.success() => Ok(run.output),
        Some(_) => {
            let said = run.report.stderr_tail.iter().take(SHOWN_LINES);
            let said = indented(said);
            Err(CompileError::Rejected(format!("the build {reason}{said}")))
        }
        None => Err(CompileError::OverLimit(reason)),
    }
}
