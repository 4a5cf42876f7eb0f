//! The flags that choose a project and its binaries.

use std::path::PathBuf;

use anyhow::{ensure, Result};
use bundler::{Binary, Project, Selection};
use itertools::Itertools;

use super::solvers_package;

#[derive(clap::Args)]
pub struct Choice {
    /// The binaries, by name, cargo-compete alias or main file [default: every binary of the package]
    #[arg(value_name = "NAME | PATH.rs")]
    names: Vec<String>,

    /// Take this binary (repeatable)
    #[arg(long = "bin", value_name = "NAME")]
    bins: Vec<String>,

    /// Take this example (repeatable)
    #[arg(long = "example", value_name = "NAME")]
    examples: Vec<String>,

    /// Look only in this package (repeatable)
    #[arg(short, long = "package", value_name = "PACKAGE")]
    packages: Vec<String>,

    /// The project's Cargo.toml [default: the nearest one]
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
}

impl Choice {
    pub fn open(&self) -> Result<Project> {
        match (&self.manifest_path, self.selection().source_file()) {
            (None, Some(source)) => Project::around(source),
            (manifest, _) => Project::open(manifest.as_deref()),
        }
    }

    pub fn binaries<'p>(&self, project: &'p Project) -> Result<Vec<Binary<'p>>> {
        project.select(&Selection {
            home: solvers_package(project).map(str::to_owned),
            ..self.selection()
        })
    }

    /// Whether the binaries are named, rather than being all of a package's.
    pub fn names_binaries(&self) -> bool {
        [&self.names, &self.bins, &self.examples]
            .iter()
            .any(|it| !it.is_empty())
    }

    fn selection(&self) -> Selection {
        Selection {
            names: self.names.clone(),
            bins: self.bins.clone(),
            examples: self.examples.clone(),
            packages: self.packages.clone(),
            home: None,
        }
    }
}

/// Fails unless there is just one binary. `reason` is as in "--stdout prints one bundle".
pub fn ensure_one(binaries: &[Binary], reason: &str) -> Result<()> {
    let mut names = binaries.iter().map(Binary::name);
    ensure!(
        binaries.len() == 1,
        "{reason}, so name one of: {}",
        names.join(", ")
    );
    Ok(())
}
