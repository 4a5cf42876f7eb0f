//! What the commands share about the user's project: its binaries, their settings and their uploads.

mod cargo_built;
mod choice;
mod settings;
mod upload;

pub use cargo_built::built_by_cargo;
pub use choice::{ensure_one, Choice};
pub use settings::Settings;
pub use upload::Upload;

use anyhow::Result;
use bundler::{Binary, Compiled, Project, Purpose, Selection};
use contest::Solution;
use judges::Problem;

/// The package that `[workspace.metadata.xtask]` names as holding the workspace's solvers.
pub fn solvers_package(project: &Project) -> Option<&str> {
    project.metadata.workspace_metadata["xtask"]["solvers"].as_str()
}

/// The problem of ours that `binary` is the workspace's solver for.
pub fn own_problem(project: &Project, binary: Binary) -> Option<&'static Problem> {
    if solvers_package(project) != Some(&binary.package.name) {
        return None;
    }
    judges::find(binary.name()).ok()
}

/// `binary`, in the terms that its cases are looked for in.
pub fn solution_of<'p>(project: &'p Project, binary: Binary<'p>) -> Solution<'p> {
    let binaries = binary.package.targets.iter().filter(|it| it.is_bin());
    Solution {
        target: binary.name(),
        is_example: binary.target.is_example(),
        is_alone: binary.target.is_bin() && binaries.count() == 1,
        package_folder: binary.folder(),
        workspace_folder: project.metadata.workspace_root.as_ref(),
        metadata: &binary.package.metadata,
    }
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
    let upload = Upload::plan(&project, binary, &settings, &[binary])?;
    Ok(upload.build(Purpose::Run)?.1)
}
