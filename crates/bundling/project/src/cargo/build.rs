//! Has cargo check or build a binary, and collects what it reports on the way.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{bail, Context, Result};
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Edition, Message};
use itertools::Itertools;

use super::{Binary, Project, HOST_PLATFORM};
use crate::Task;

/// Why cargo is asked to check a binary, which it does for release.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// To learn what the build scripts produce.
    BuildScripts,
    /// The same, with the program's crates built apart from those that build scripts use.
    BuildScriptsApart,
    /// To hear what must change for this edition in every crate, those of the registry included.
    Migration { into: Edition, lints: &'a [&'a str] },
}

#[derive(Default)]
pub struct BuildOutput {
    pub scripts: Vec<BuildScript>,
    pub diagnostics: Vec<CompilerMessage>,
    pub artifacts: Vec<Artifact>,
}

impl BuildOutput {
    pub fn of(project: &Project, binary: Binary, goal: Goal) -> Result<Self> {
        let mut command = binary.cargo_release("check");
        match goal {
            Goal::BuildScripts => {}
            Goal::BuildScriptsApart => {
                command.args(["--target", HOST_PLATFORM]);
            }
            Goal::Migration { into, lints } => {
                let flags = lints.iter().map(|lint| format!("--force-warn={lint}"));
                command.env("CARGO_ENCODED_RUSTFLAGS", flags.collect_vec().join("\x1f"));
                // What has to be migrated is the code that the judge compiles.
                command.env("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "false");
                // Only at this verbosity does cargo pass on the warnings of dependencies.
                command.args(["-vv", "--target-dir"]);
                command.arg(project.work_folder(into.as_str()));
            }
        }
        Self::of_command(command)
    }

    /// Runs a `cargo check` or `cargo build`.
    pub fn of_command(mut command: Command) -> Result<Self> {
        let finished = Task::output_of(command.arg("--message-format=json"))?;
        let mut output = Self::default();
        for message in Message::parse_stream(&finished.stdout[..]) {
            match message? {
                Message::BuildScriptExecuted(script) => output.scripts.push(script),
                Message::CompilerMessage(diagnostic) => output.diagnostics.push(diagnostic),
                Message::CompilerArtifact(artifact) => output.artifacts.push(artifact),
                _ => {}
            }
        }
        if !finished.status.success() {
            let cause = output.errors().unwrap_or_else(|| {
                let log = String::from_utf8_lossy(&finished.stderr);
                log[log.find("error").unwrap_or(0)..].to_owned()
            });
            bail!("cargo cannot compile it:\n{}", cause.trim_end());
        }
        Ok(output)
    }

    fn errors(&self) -> Option<String> {
        let rendered = self.diagnostics.iter().flat_map(|d| &d.message.rendered);
        let errors = rendered.filter(|text| text.starts_with("error")).join("");
        (!errors.is_empty()).then_some(errors)
    }
}

impl Binary<'_> {
    /// The executable of cargo's own release build.
    pub fn build(&self) -> Result<PathBuf> {
        let built = BuildOutput::of_command(self.cargo_release("build"))?;
        let is_wanted = |it: &Artifact| it.target.src_path == self.target.src_path;
        let mut artifacts = built.artifacts.into_iter().filter(is_wanted);
        let executable = artifacts.find_map(|artifact| artifact.executable);
        Ok(executable.context("cargo built no executable")?.into())
    }
}
