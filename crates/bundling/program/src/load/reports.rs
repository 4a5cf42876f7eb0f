//! Asks cargo what only a build can tell about a crate: its build script's output, and what has to
//! change for the bundle's edition.

use anyhow::{Context, Result};
use cargo_metadata::{BuildScript, Edition};
use editions::{lints_into, Migration};
use project::cargo::{BuildOutput, Checks, CrateId, Goal, Graph, Project, Supply, HOST_PLATFORM};

use super::Choices;
use crate::environment::Environment;

/// Cargo's reports, each fetched only if some crate needs it.
pub struct Reports<'a> {
    project: &'a Project,
    graph: &'a Graph<'a>,
    edition: Edition,
    max_piece_size: usize,
    scripts: Checks,
    lints: Checks,
}

impl<'a> Reports<'a> {
    pub fn new(project: &'a Project, graph: &'a Graph<'a>, choices: &Choices) -> Self {
        Self {
            project,
            graph,
            edition: choices.edition,
            max_piece_size: choices.max_piece_size,
            scripts: Checks::default(),
            lints: Checks::default(),
        }
    }

    pub fn environment_of(&self, id: CrateId) -> Result<Environment> {
        let krate = &self.graph[id];
        let is_real = krate.supply == Supply::Source;
        let mut migration = Migration::default();
        if is_real && krate.target.edition < self.edition {
            let goal = Goal::Migration {
                into: self.edition,
                lints: &lints_into(self.edition),
            };
            let ask_cargo = || self.lints.of(self.project, self.graph, goal, id);
            migration = Migration::of(self.project, krate, self.edition, ask_cargo)?;
        }
        let has_script = is_real && krate.package.targets.iter().any(|t| t.is_custom_build());
        let script = if has_script {
            Some(self.script_of(id)?)
        } else {
            None
        };
        Ok(Environment::of(
            krate,
            &self.graph.config,
            script.as_ref(),
            migration,
            self.max_piece_size,
        ))
    }

    /// What the package's build script reported when it ran for the program.
    fn script_of(&self, id: CrateId) -> Result<BuildScript> {
        let (project, graph, package) = (self.project, self.graph, self.graph[id].package);
        let runs_in = |report: &BuildOutput| {
            let runs = report
                .scripts
                .iter()
                .filter(|run| run.package_id == package.id);
            runs.cloned().collect::<Vec<_>>()
        };
        let mut runs = runs_in(&*match self.lints.known(id) {
            Some(lints) => lints,
            None => self.scripts.of(project, graph, Goal::BuildScripts, id)?,
        });
        // It also ran, with other features, for somebody's build script.
        if runs.len() > 1 {
            runs = runs_in(&BuildOutput::of(
                project,
                graph,
                Goal::BuildScriptsApart,
                id,
            )?);
            runs.retain(|run| run.out_dir.iter().any(|folder| folder == HOST_PLATFORM));
        }
        runs.pop().with_context(|| {
            format!(
                "cargo did not run the build script of `{}` for this platform",
                package.name
            )
        })
    }
}
