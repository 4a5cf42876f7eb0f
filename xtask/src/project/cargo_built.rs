//! Lets a source file stand for the binary or example of a cargo project that it is the root of.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bundler::{Project, Selection};

/// Where cargo finds a package's programs unless it is told otherwise.
const USUAL_FOLDERS: [&str; 2] = ["src", "examples"];

/// Cargo's release build of the program whose main file is `path`; `None` if there is none.
pub fn built_by_cargo(path: &Path) -> Result<Option<PathBuf>> {
    if path.extension().is_none_or(|ending| ending != "rs") || !path.is_file() {
        return Ok(None);
    }
    let path = path.canonicalize()?;
    let mut folders = path.ancestors();
    let Some(package) = folders.find(|folder| folder.join("Cargo.toml").is_file()) else {
        return Ok(None);
    };
    let project = match Project::outline(&package.join("Cargo.toml")) {
        Ok(project) => project,
        // A file that only lies below a broken manifest has nothing to do with it.
        Err(_)
            if !USUAL_FOLDERS
                .iter()
                .any(|it| path.starts_with(package.join(it))) =>
        {
            return Ok(None)
        }
        Err(error) => return Err(error),
    };
    let members = project.metadata.workspace_packages();
    let mut targets = members.iter().flat_map(|package| &package.targets);
    let is_program = targets.any(|target| {
        (target.is_bin() || target.is_example())
            && target.src_path.canonicalize().is_ok_and(|it| it == path)
    });
    if !is_program {
        return Ok(None);
    }
    let selection = Selection {
        names: vec![path.display().to_string()],
        ..Selection::default()
    };
    project.select(&selection)?[0].build().map(Some)
}
