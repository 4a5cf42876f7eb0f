//! The command line: parses the arguments, runs one command and turns its result into an exit code.

mod bundle;
mod interact;
mod judge;
mod messages;
mod new;
mod own_case;
mod project;

use std::process::ExitCode;

use clap::Parser;

/// Bundles single-file submissions and judges interactive programs.
#[derive(Parser)]
#[command(name = "xtask", version)]
enum Command {
    Bundle(bundle::Args),
    Judge(judge::Args),
    Interact(interact::Args),
    New(new::Args),
}

/// The exit code of a command that could not do its work at all.
const COULD_NOT_RUN: u8 = 2;

fn main() -> ExitCode {
    env_logger::init();
    bundler::on_progress(bundle::show_progress);
    let outcome = match Command::parse() {
        Command::Bundle(args) => bundle::run(args),
        Command::Judge(args) => judge::run(args),
        Command::Interact(args) => interact::run(args),
        Command::New(args) => new::run(args),
    };
    outcome.unwrap_or_else(|error| {
        messages::tell(format_args!(
            "error: {error:#}{}",
            bundle::help_after(&error)
        ));
        ExitCode::from(COULD_NOT_RUN)
    })
}
