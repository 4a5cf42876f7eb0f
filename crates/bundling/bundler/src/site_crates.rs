//! Stands in for the judge's copies of its crates. Only those that a bundle uses are built.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::PackageId;
use itertools::Itertools;
use project::cargo::{cargo_on_scratch, mentions, stdout_of, BuildOutput, HOST_PLATFORM};
use project::cargo::{CrateId, Graph, Project, Supply};
use project::site::Site;

const PACKAGE: &str = r#"
[package]
name = "site-crates"
version = "0.0.0"
edition = "2021"
[lib]
path = "empty.rs"
[dependencies]
"#;

/// The site's crates whose names occur in a bundle.
#[derive(Hash)]
pub struct SiteCrates {
    /// Those that the project depends on.
    pub linked: Vec<SiteCrate>,
    /// The names of the others. On the site they are in scope too, and can make an import ambiguous.
    namesakes: Vec<String>,
}

/// A crate that the judge has to link.
#[derive(Hash)]
pub struct SiteCrate {
    pub id: CrateId,
    name: String,
    package: PackageId,
    /// Its line in a manifest.
    dependency: String,
}

impl SiteCrates {
    pub fn named_in(bundle: &str, graph: &Graph, site: &Site) -> Self {
        let mut names = site.crate_names().collect_vec();
        let mut words = HashSet::new();
        if !names.is_empty() {
            words.extend(bundle.split(|c: char| c != '_' && !c.is_alphanumeric()));
        }
        let is_linked = |&id: &CrateId| {
            graph[id].supply == Supply::Site && words.contains(graph[id].name().as_str())
        };
        let describe = |id: CrateId| {
            Some(SiteCrate {
                id,
                name: graph[id].name(),
                package: graph[id].package.id.clone(),
                dependency: graph[id].as_dependency(&format!("crate{}", id.0))?,
            })
        };
        let linked = graph.ids().filter(is_linked).filter_map(describe);
        let linked = linked.collect_vec();
        // Most of these words are variables, such as `num`, and no start of a path.
        names.retain(|name| {
            let is_linked = linked.iter().any(|it| it.name == *name);
            words.contains(name.as_str()) && !is_linked && mentions(bundle, name, true)
        });
        Self {
            linked,
            namesakes: names,
        }
    }

    /// Builds the crates with the compiler that `rustc` starts, and returns the arguments that link
    /// them. Those last as long as `scratch`.
    pub fn build(
        &self,
        project: &Project,
        rustc: Command,
        optimises: bool,
        scratch: &Path,
    ) -> Result<Vec<String>> {
        let (mut arguments, empty) = (Vec::new(), scratch.join("empty.rs"));
        fs::write(&empty, "")?;
        if !self.linked.is_empty() {
            let lines = self.linked.iter().map(|it| &it.dependency).join("");
            let package = (scratch, &*format!("{PACKAGE}{lines}"));
            let mut cargo = cargo_on_scratch("build", project, package, optimises)?;
            cargo.current_dir(rustc.get_current_dir().unwrap_or(scratch));
            cargo.env("RUSTC", rustc.get_program());
            let built = BuildOutput::of_command(cargo).context("cannot build the site's crates")?;
            arguments = self.linking(&built);
        }
        if !self.namesakes.is_empty() {
            let (mut rustc, library) = (rustc, scratch.join("libempty.rlib"));
            stdout_of(
                rustc
                    .arg(empty)
                    .arg("--crate-type=lib")
                    .arg("-o")
                    .arg(&library),
            )?;
            let as_empty = |name| format!("--extern={name}={}", library.display());
            arguments.extend(self.namesakes.iter().map(as_empty));
        }
        Ok(arguments)
    }

    fn linking(&self, built: &BuildOutput) -> Vec<String> {
        let mut arguments = Vec::new();
        for krate in &self.linked {
            let artifacts = built.artifacts.iter();
            let artifacts = artifacts.filter(|it| it.package_id == krate.package);
            let files = artifacts.flat_map(|artifact| &artifact.filenames);
            let libraries =
                files.filter(|it| matches!(it.extension(), Some("rlib" | "so" | "dylib" | "dll")));
            let library = libraries.max_by_key(|file| file.iter().any(|it| it == HOST_PLATFORM));
            arguments.extend(library.map(|library| format!("--extern={}={library}", krate.name)));
        }
        let files = built.artifacts.iter().flat_map(|it| &it.filenames);
        let folders = files.filter_map(|file| file.parent()).unique();
        arguments.extend(folders.map(|folder| format!("-Ldependency={folder}")));
        arguments
    }
}
