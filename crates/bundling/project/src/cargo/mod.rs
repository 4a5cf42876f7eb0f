//! Everything that the bundler asks of cargo.

mod binary;
mod build;
mod config;
mod graph;
mod links;
mod lints;
mod narrow;
mod profile;
mod project;
mod scratch;
mod select;
mod variables;

pub use binary::{Binary, Features};
pub use build::{BuildOutput, Checks, Goal};
pub use config::{CargoConfig, Config, Setting};
pub use graph::{Crate, CrateId, Graph, Supply};
pub use links::unlinked_crates;
pub use lints::lints_in_manifests;
pub use narrow::mentions;
pub use profile::{instruction_options, unusual_options};
pub use project::Project;
pub use scratch::cargo_on_scratch;
pub use select::Selection;
pub use variables::cargo_variables;

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{bail, Result};

use crate::Task;

/// This machine's target triple.
pub const HOST_PLATFORM: &str = env!("HOST_PLATFORM");

/// The compiler that cargo would use.
pub fn default_rustc() -> OsString {
    std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into())
}

/// A cargo subcommand, started beside the manifest so that the project's configuration applies.
pub fn cargo(subcommand: &str, manifest: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args([subcommand, "--color=never", "--manifest-path"]);
    command.arg(manifest);
    command.current_dir(manifest.parent().unwrap_or(manifest));
    command
}

/// What a command prints, or its complaint as the error.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output = Task::output_of(command)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("{}", complaint.trim().trim_start_matches("error: "));
    }
    Ok(String::from_utf8(output.stdout)?)
}
