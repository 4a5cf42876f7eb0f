//! Has cargo check or build a binary, and collects what it reports on the way.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::rc::Rc;

use anyhow::{bail, Context, Result};
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Edition, Message};
use itertools::Itertools;

use super::narrow::{source_of, Narrowed};
use super::{cargo_on_scratch, Binary, Config, CrateId, Graph, Project, HOST_PLATFORM};
use crate::work_folder::WorkFolder;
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
    omitted: BTreeSet<CrateId>,
}

/// The outputs for one goal, each fetched only when some crate needs it.
#[derive(Default)]
pub struct Checks(RefCell<Vec<Rc<BuildOutput>>>);

impl Checks {
    /// An output that covers this crate, if there is one already.
    pub fn known(&self, id: CrateId) -> Option<Rc<BuildOutput>> {
        self.0.borrow().iter().find(|it| it.covers(id)).cloned()
    }

    /// An output that covers this crate.
    pub fn of(
        &self,
        project: &Project,
        graph: &Graph,
        goal: Goal,
        id: CrateId,
    ) -> Result<Rc<BuildOutput>> {
        if let Some(known) = self.known(id) {
            return Ok(known);
        }
        let output = Rc::new(BuildOutput::of(project, graph, goal, id)?);
        self.0.borrow_mut().push(output.clone());
        Ok(output)
    }
}

impl BuildOutput {
    /// Checks at least the crate `wanted` of the graph.
    pub fn of(project: &Project, graph: &Graph, goal: Goal, wanted: CrateId) -> Result<Self> {
        let narrowed = Narrowed::of(project, graph, wanted);
        let check = |cfgs: &[String]| {
            if let Some(narrowed) = &narrowed {
                match Self::of_narrowed(project, graph, narrowed, (goal, cfgs)) {
                    // An error that has nothing to do with the narrowing need not be found twice.
                    Err(error) if narrowed.may_have_caused(&error, graph) => {}
                    outcome => return outcome,
                }
            }
            let mut command = graph.binary.cargo_release("check");
            match goal {
                Goal::BuildScripts => {}
                Goal::BuildScriptsApart => drop(command.args(["--target", HOST_PLATFORM])),
                Goal::Migration { into, .. } => {
                    command
                        .arg("--target-dir")
                        .arg(project.work_folder(into.as_str()));
                }
            }
            Self::for_goal(command, graph, goal, cfgs)
        };
        let (likeliest, others) = graph.configurations.split_first().context("no cfgs")?;
        let mut output = check(likeliest)?;
        if matches!(goal, Goal::Migration { .. }) {
            let own = graph
                .ids()
                .filter(|&id| graph[id].is_local() && output.covers(id));
            let mut sources = own.map(|id| source_of(&graph[id]));
            if !others.is_empty()
                && sources.any(|text| likeliest.iter().any(|it| text.contains(it)))
            {
                for cfgs in others {
                    output.diagnostics.extend(check(cfgs)?.diagnostics);
                }
            }
        }
        Ok(output)
    }

    /// Whether this crate was among those checked.
    fn covers(&self, id: CrateId) -> bool {
        !self.omitted.contains(&id)
    }

    fn of_narrowed(
        project: &Project,
        graph: &Graph,
        narrowed: &Narrowed,
        (goal, cfgs): (Goal, &[String]),
    ) -> Result<Self> {
        let folder = WorkFolder::claim(&project.work_folder("narrowed"))?;
        let mut command =
            cargo_on_scratch("check", project, (folder.path(), &narrowed.tables), false)?;
        command.current_dir(graph.binary.folder());
        Ok(Self {
            omitted: narrowed.omitted.clone(),
            ..Self::for_goal(command, graph, goal, cfgs)?
        })
    }

    fn for_goal(mut check: Command, graph: &Graph, goal: Goal, cfgs: &[String]) -> Result<Self> {
        if let Goal::Migration { lints, .. } = goal {
            // What has to be migrated is the code that the judge compiles.
            let lints = lints.iter().map(|lint| format!("--force-warn={lint}"));
            let mut flags = lints
                .chain(cfgs.iter().map(|cfg| format!("--cfg={cfg}")))
                .chain(graph.config.kept_cfg_flags())
                .chain(["--cap-lints=warn".to_owned()]);
            check.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
            check.env("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "false");
            // Only at this verbosity does cargo pass on the warnings of dependencies.
            check.arg("-vv");
        }
        Self::of_command(check)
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
        if errors.is_empty() {
            None
        } else {
            Some(errors)
        }
    }
}

impl Binary<'_> {
    /// The executable of cargo's own release build.
    pub fn build(&self) -> Result<PathBuf> {
        self.build_with(self.cargo_release("build"))
    }

    /// The same without the cfgs of `config`, if those are dropped.
    pub fn build_under(&self, project: &Project, config: &Config) -> Result<PathBuf> {
        let mut command = self.cargo_release("build");
        if let Some(flags) = config.flags_without_dropped_cfgs() {
            command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
            command
                .arg("--target-dir")
                .arg(project.work_folder("original"));
        }
        self.build_with(command)
    }

    fn build_with(&self, command: Command) -> Result<PathBuf> {
        let built = BuildOutput::of_command(command)?;
        let is_wanted = |it: &Artifact| it.target.src_path == self.target.src_path;
        let mut artifacts = built.artifacts.into_iter().filter(is_wanted);
        let executable = artifacts.find_map(|artifact| artifact.executable);
        Ok(executable.context("cargo built no executable")?.into())
    }
}
