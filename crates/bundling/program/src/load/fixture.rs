//! Loads a few files for a unit test, without cargo.

use std::fs;

use anyhow::Result;
use cargo_metadata::Edition;
use project::cargo::{Graph, Project, Selection};
use project::site::Site;
use project::work_folder::WorkFolder;
use serde_json::json;

use super::{load, Choices};
use crate::resolve::{Globs, Resolver};

/// Hands `inspect` the program whose binary is `main.rs`, and whose library `kit` is `lib.rs`.
pub fn with_program<T>(files: &[(&str, &str)], inspect: impl FnOnce(&Resolver) -> T) -> Result<T> {
    let folder = WorkFolder::claim(&std::env::current_exe()?.with_file_name("fixtures"))?;
    let path = |name: &str| folder.path().join(name);
    for (name, text) in files {
        fs::create_dir_all(path(name).with_file_name(""))?;
        fs::write(path(name), text)?;
    }
    let target = |name: &str, kind: &str, file: &str| json!({ "name": name, "kind": [kind], "crate_types": [kind], "src_path": path(file), "edition": "2021" });
    let project = Project::described(serde_json::from_value(json!({
        "packages": [{
            "id": "app", "name": "app", "version": "0.1.0", "manifest_path": path("Cargo.toml"),
            "dependencies": [], "features": {},
            "targets": [target("app", "bin", "main.rs"), target("kit", "lib", "lib.rs")],
        }],
        "workspace_members": ["app"], "workspace_default_members": ["app"], "version": 1,
        "workspace_root": folder.path(), "target_directory": path("target"),
    }))?);
    let binary = project.select(&Selection::default())?[0];
    let graph = Graph::of(&project, binary, &Site::default())?;
    let choices = Choices {
        edition: Edition::E2021,
        written_out: Default::default(),
        max_piece_size: 1000,
    };
    let (tree, _) = load(&project, &graph, &choices)?;
    Ok(inspect(&Resolver::new(
        &tree,
        &graph,
        &Globs::of(&tree, &graph),
    )))
}
