//! Finds the cargo project, and reads cargo's description of it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{ensure, Result};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, Package};

use super::{cargo, stdout_of, Binary, HOST_PLATFORM};
use crate::{Diagnostic, Remedy};

/// A cargo workspace, seen from one of its manifests.
pub struct Project {
    /// What `cargo metadata` reports.
    pub metadata: Metadata,
    /// Whether `metadata` also lists what only other platforms depend on.
    pub(super) covers_all_platforms: bool,
}

impl Project {
    /// Opens the given manifest or the one in the given folder, or else the nearest one at or
    /// above the current folder.
    pub fn open(manifest: Option<&Path>) -> Result<Self> {
        let Some(given) = manifest else {
            return Self::around(&std::env::current_dir()?);
        };
        let mut manifest = std::path::absolute(given)?;
        if manifest.is_dir() {
            manifest.push("Cargo.toml");
        }
        ensure!(manifest.is_file(), "no manifest at {}", manifest.display());
        Self::read(|| cargo("metadata", &manifest))
    }

    /// Opens the nearest manifest at or above a file or folder.
    pub fn around(path: &Path) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let mut candidates = path.ancestors().map(|folder| folder.join("Cargo.toml"));
        let manifest = candidates.find(|it| it.is_file()).ok_or_else(|| {
            let path = path.display();
            Diagnostic::new(format!("no Cargo.toml in {path} or above it"))
                .with(Remedy::NameManifest)
        })?;
        Self::read(|| cargo("metadata", &manifest))
    }

    pub fn described(metadata: Metadata) -> Self {
        Self {
            metadata,
            covers_all_platforms: false,
        }
    }

    /// Only the members of the workspace of `manifest`, which is enough to select and build one of
    /// their binaries. It is quick, and neither fetches nor writes anything.
    pub fn outline(manifest: &Path) -> Result<Self> {
        let json =
            stdout_of(cargo("metadata", manifest).args(["--format-version=1", "--no-deps"]))?;
        Ok(Self::described(MetadataCommand::parse(json)?))
    }

    /// The project with the optional dependencies that `binary`'s features turn on, if it has any.
    pub fn widened_for(&self, binary: Binary) -> Result<Option<Self>> {
        let mut dependencies = self
            .metadata
            .packages
            .iter()
            .flat_map(|it| &it.dependencies);
        let may_add_one = binary.has_extra_features() && dependencies.any(|it| it.optional);
        if !may_add_one {
            return Ok(None);
        }
        Self::read(|| binary.cargo_beside("metadata")).map(Some)
    }

    fn read(command: impl Fn() -> Command) -> Result<Self> {
        let read = |options: &[&str]| -> Result<Metadata> {
            let json = stdout_of(command().arg("--format-version=1").args(options))?;
            Ok(MetadataCommand::parse(json)?)
        };
        // Asking for one platform keeps cargo from downloading crates that no build here fetches.
        let metadata = read(&["--filter-platform", HOST_PLATFORM])?;
        let covers_all_platforms = metadata.packages.iter().any(has_platform_path_dependency);
        Ok(Self {
            metadata: if covers_all_platforms {
                read(&[])?
            } else {
                metadata
            },
            covers_all_platforms,
        })
    }

    /// The packages that `cargo build` would build here.
    pub(super) fn default_packages(&self) -> Vec<&Package> {
        let metadata = &self.metadata;
        // A project may pin a cargo from before 1.71, which does not say.
        match (
            metadata.workspace_default_members.is_available(),
            metadata.root_package(),
        ) {
            (true, _) => metadata.workspace_default_packages(),
            (false, Some(root)) => vec![root],
            (false, None) => metadata.workspace_packages(),
        }
    }

    /// A folder for the bundler's own builds, which spares the user's build cache.
    pub fn work_folder(&self, name: &str) -> PathBuf {
        self.metadata
            .target_directory
            .join("bundler")
            .join(name)
            .into()
    }
}

fn has_platform_path_dependency(package: &Package) -> bool {
    package.dependencies.iter().any(|dependency| {
        dependency.kind == DependencyKind::Normal
            && dependency.target.is_some()
            && dependency.path.is_some()
    })
}
