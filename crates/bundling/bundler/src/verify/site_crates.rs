//! Stands in for the judge's copies of its crates. Only those that a bundle names are built, in a
//! package of their own, so that the project's profile (`lto`, `panic`) has no say in it.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::PackageId;
use itertools::Itertools;
use project::cargo::{cargo, BuildOutput, CrateId, Graph, Project, Supply, HOST_PLATFORM};

use super::compiler::Compiler;
use super::Purpose;

const MANIFEST: &str = r#"
[workspace]
[package]
name = "site-crates"
version = "0.0.0"
edition = "2021"
[lib]
path = "empty.rs"
[profile.to-run]
inherits = "release"
debug = false
lto = false
panic = "unwind"
overflow-checks = false
debug-assertions = false
[profile.to-check]
inherits = "to-run"
opt-level = 0
[dependencies]
"#;

/// A crate that the judge has to link.
pub struct SiteCrate {
    pub id: CrateId,
    name: String,
    package: PackageId,
    /// Its line in a manifest, with the project's version and features.
    dependency: String,
}

impl SiteCrate {
    /// The site's crates whose names occur in a bundle.
    pub fn named_in(bundle: &str, graph: &Graph) -> Vec<Self> {
        let mut provided = graph
            .ids()
            .filter(|&id| graph[id].supply == Supply::Site)
            .collect_vec();
        if !provided.is_empty() {
            let words: HashSet<_> = bundle
                .split(|c: char| c != '_' && !c.is_alphanumeric())
                .collect();
            provided.retain(|&id| words.contains(graph[id].name().as_str()));
        }
        let describe = |id: CrateId| {
            let (krate, package) = (&graph[id], graph[id].package);
            let features = krate.features.iter().collect_vec();
            Self {
                id,
                name: krate.name(),
                package: package.id.clone(),
                dependency: format!(
                    "crate{} = {{ package = \"{}\", version = \"={}\", default-features = {}, features = {features:?} }}\n",
                    id.0,
                    package.name,
                    package.version,
                    // Cargo's report leaves out the features of procedural macros.
                    krate.target.is_proc_macro(),
                ),
            }
        };
        provided.into_iter().map(describe).collect()
    }
}

/// Builds the crates, with a manifest in `scratch`, and returns the arguments that link them.
pub fn build(
    crates: &[SiteCrate],
    project: &Project,
    compiler: &Compiler,
    purpose: Purpose,
    scratch: &Path,
) -> Result<Vec<String>> {
    if crates.is_empty() {
        return Ok(Vec::new());
    }
    let manifest = scratch.join("Cargo.toml");
    let dependencies: String = crates.iter().map(|it| it.dependency.as_str()).collect();
    fs::write(&manifest, MANIFEST.to_owned() + &dependencies)?;
    fs::write(scratch.join("empty.rs"), "")?;
    // With the project's versions, nothing has to be fetched.
    if let Ok(lock) = fs::read(project.metadata.workspace_root.join("Cargo.lock")) {
        fs::write(scratch.join("Cargo.lock"), lock)?;
    }
    let profile = match purpose {
        Purpose::Check => "--profile=to-check",
        Purpose::Run => "--profile=to-run",
    };
    let mut command = cargo("build", &manifest);
    command
        .current_dir(&compiler.folder)
        .env("RUSTC", &compiler.program);
    // Naming the target keeps the crates apart from their copies for procedural macros.
    command.args([profile, "--target", HOST_PLATFORM, "--target-dir"]);
    command.arg(project.work_folder("site-crates"));
    let built = BuildOutput::of_command(command).context("cannot build the site's crates")?;

    let mut arguments = Vec::new();
    for krate in crates {
        let artifacts = built
            .artifacts
            .iter()
            .filter(|it| it.package_id == krate.package);
        let files = artifacts.flat_map(|artifact| &artifact.filenames);
        let libraries =
            files.filter(|it| matches!(it.extension(), Some("rlib" | "so" | "dylib" | "dll")));
        let library = libraries.max_by_key(|file| file.iter().any(|it| it == HOST_PLATFORM));
        arguments.extend(library.map(|library| format!("--extern={}={library}", krate.name)));
    }
    let files = built.artifacts.iter().flat_map(|it| &it.filenames);
    let folders = files.filter_map(|file| file.parent()).unique();
    arguments.extend(folders.map(|folder| format!("-Ldependency={folder}")));
    Ok(arguments)
}
