//! The `interact` command: one of our judges alone, on standard input and output.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{bail, ensure, Context, Result};
use clap::{CommandFactory, Parser};
use judges::Verdict;

use crate::judge::{file_or_stock_case, Style};

/// How long to wait for output after the answer. Some runners, `oj` among them, never close the
/// judge's input, so waiting for its end would hang.
const LINGER: Duration = Duration::from_secs(1);

/// testlib's code for a failure of the judge's own. Kattis reads it that way too.
const OWN_FAILURE: u8 = 3;

/// Be the judge on standard input and output, for a person or another runner
// The words are parsed in `run`: clap would exit with 2, which here blames the contestant.
#[derive(clap::Args)]
#[command(disable_help_flag = true, override_help = Options::command().render_long_help())]
pub struct Args {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<OsString>,
}

/// Be the judge on standard input and output, for a person or another runner
#[derive(Parser)]
#[command(name = "xtask interact", no_binary_name = true)]
struct Options {
    /// One of our problems, such as guess-the-modulo
    problem: String,

    /// The convention for the arguments and the exit code
    #[arg(long, value_enum, default_value_t)]
    style: Style,

    /// A case file, or a stock case by name
    case: PathBuf,

    /// What the runner passes after the case
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    match Options::try_parse_from(args.words).map(serve) {
        Ok(Ok(code)) => return Ok(code),
        Ok(Err(error)) => eprintln!("error: {error:#}"),
        Err(usage) if usage.use_stderr() => eprint!("{usage}"),
        Err(help) => help.exit(),
    }
    Ok(ExitCode::from(OWN_FAILURE))
}

fn serve(args: Options) -> Result<ExitCode> {
    let case = file_or_stock_case(judges::find(&args.problem)?, &args.case)?;
    let message_file = prepare_files(args.style, &args.arguments)?;

    let linger = if io::stdin().is_terminal() {
        eprintln!("Ask with `?` and answer with `!`, a space before each number. Ctrl-C gives up.");
        Duration::ZERO
    } else {
        LINGER
    };
    let outcome = case
        .serve(io::stdin(), io::stdout(), linger)
        .context("cannot read standard input")?;

    eprintln!("{}: {}", outcome.verdict, outcome.reason);
    if let Some(path) = message_file {
        fs::write(&path, outcome.reason + "\n")
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(ExitCode::from(match (args.style, outcome.verdict) {
        (Style::Testlib, Verdict::Accepted) => 0,
        (Style::Testlib, Verdict::WrongAnswer) => 1,
        (Style::Testlib, _) => 2,
        (Style::Kattis, Verdict::Accepted) => 42,
        (Style::Kattis, _) => 43,
    }))
}

/// Checks the style's arguments before the game, and returns where its message should go.
fn prepare_files(style: Style, arguments: &[PathBuf]) -> Result<Option<PathBuf>> {
    match (style, arguments) {
        (Style::Testlib, []) => Ok(None),
        (Style::Testlib, [output, ..]) => {
            // A checker expects the file. The exit code says it all, so nothing in it is replaced.
            let opened = File::options().create(true).append(true).open(output);
            opened.with_context(|| format!("cannot create {}", output.display()))?;
            Ok(None)
        }
        (Style::Kattis, [_answer, folder, ..]) => {
            ensure!(
                folder.is_dir(),
                "{}: no such feedback folder",
                folder.display()
            );
            Ok(Some(folder.join("judgemessage.txt")))
        }
        (Style::Kattis, _) => bail!("Kattis's style takes CASE ANSWER FEEDBACK_DIR"),
    }
}
