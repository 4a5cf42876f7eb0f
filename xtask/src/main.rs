//! The command line: parses the arguments, runs one command and turns its result into an exit code.

mod bundle;
mod clipboard;
mod completions;
mod interact;
mod judge;
mod listen;
mod messages;
mod new;
mod own_case;
mod project;
mod shell;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// Fetches samples, tests and bundles single-file submissions, and judges programs.
#[derive(Parser)]
#[command(name = "xtask", version)]
enum Command {
    Listen(listen::Args),
    Test(test::Args),
    Bundle(bundle::Args),
    Judge(judge::Args),
    Interact(interact::Args),
    New(new::Args),
    Completions(completions::Args),
}

/// The exit code of a command that could not do its work at all.
const COULD_NOT_RUN: u8 = 2;

fn main() -> ExitCode {
    env_logger::init();
    bundler::on_progress(bundle::show_progress);
    let matches = Command::command().get_matches();
    let outcome = match Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()) {
        Command::Listen(args) => listen::run(args),
        Command::Test(args) => test::run(args, matches.subcommand().map_or(&matches, |it| it.1)),
        Command::Bundle(args) => bundle::run(args),
        Command::Judge(args) => judge::run(args),
        Command::Interact(args) => interact::run(args),
        Command::New(args) => new::run(args),
        Command::Completions(args) => completions::run(args),
    };
    outcome.unwrap_or_else(|error| {
        messages::tell(format_args!(
            "error: {error:#}{}",
            bundle::help_after(&error)
        ));
        ExitCode::from(COULD_NOT_RUN)
    })
}
