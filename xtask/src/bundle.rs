//! The `bundle` command.

use std::process::ExitCode;

/// Bundle binaries into single-file submissions
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<ExitCode> {
    anyhow::bail!("the bundler is not built yet")
}
