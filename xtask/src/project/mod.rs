//! What the commands share about the user's project: its saved settings, and its solvers.

mod cargo_built;
mod settings;

pub use cargo_built::built_by_cargo;
pub use settings::Settings;

use anyhow::Result;
use bundler::{Compiled, Project, Purpose, Request, Selection};

use crate::bundle::worded;
use crate::messages::warn;

/// The package that `[workspace.metadata.xtask]` names as holding the workspace's solvers.
pub fn solvers_package(project: &Project) -> Option<&str> {
    project.metadata.workspace_metadata["xtask"]["solvers"].as_str()
}

/// One solver of the workspace around the current folder: bundled, and compiled optimised.
pub fn compiled_solver(name: &str) -> Result<Compiled> {
    let project = Project::open(None)?;
    let binary = project.select(&Selection {
        bins: vec![name.to_owned()],
        home: solvers_package(&project).map(str::to_owned),
        ..Selection::default()
    })?[0];
    let settings = Settings::default().or_saved(&project, binary)?;
    let request = Request::new(&project, binary, settings.options()?);
    let bundle = request.bundle()?;
    warn(bundle.warnings.iter().map(worded));
    let compiled = request.compile(&bundle, Purpose::Run)?.finish(&bundle)?;
    warn(&compiled.warnings);
    Ok(compiled)
}
