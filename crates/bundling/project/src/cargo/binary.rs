//! One program of a workspace, and how cargo is pointed at it.

use std::path::Path;
use std::process::Command;

use cargo_metadata::{Package, Target};

use super::cargo;

/// A binary or example target of a workspace member.
#[derive(Clone, Copy)]
pub struct Binary<'p> {
    /// The package that it belongs to.
    pub package: &'p Package,
    /// Cargo's description of it.
    pub target: &'p Target,
    features: &'p Features,
}

/// A choice of a package's features, as cargo's flags make it.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// The features to turn on, each a list as cargo takes it.
    pub enabled: Vec<String>,
    /// Whether to leave out the default features.
    pub without_defaults: bool,
}

impl<'p> Binary<'p> {
    pub(super) fn all_of(package: &'p Package) -> impl Iterator<Item = Self> {
        static DEFAULT: Features = Features {
            enabled: Vec::new(),
            without_defaults: false,
        };
        let is_program = |it: &&Target| it.crate_types.contains(&cargo_metadata::CrateType::Bin);
        let targets = package.targets.iter().filter(is_program);
        let targets = targets.filter(|it| it.is_bin() || it.is_example());
        targets.map(move |target| Self {
            package,
            target,
            features: &DEFAULT,
        })
    }

    /// The target's name.
    pub fn name(&self) -> &'p str {
        &self.target.name
    }

    /// The folder of its package's manifest.
    pub fn folder(&self) -> &'p Path {
        let manifest: &Path = self.package.manifest_path.as_ref();
        manifest.parent().unwrap_or(manifest)
    }

    /// Its name, with what else it takes to tell it from the workspace's other programs.
    pub fn description(&self) -> String {
        let (name, package) = (self.name(), self.package.name.as_str());
        if self.target.is_example() {
            format!("{name} (example of {package})")
        } else if name == package {
            name.to_owned()
        } else {
            format!("{name} (in {package})")
        }
    }

    pub fn with_features(self, features: &'p Features) -> Self {
        Self { features, ..self }
    }

    /// The features that it requires, and those that were asked for.
    fn extra_features(&self) -> impl Iterator<Item = &'p String> {
        let required = self.target.required_features.iter();
        required.chain(&self.features.enabled)
    }

    pub(super) fn has_extra_features(&self) -> bool {
        self.extra_features().next().is_some()
    }

    /// A cargo subcommand with this binary's manifest and features.
    pub(super) fn cargo_beside(&self, subcommand: &str) -> Command {
        let mut command = cargo(subcommand, self.package.manifest_path.as_ref());
        command.args(self.extra_features().map(|it| format!("--features={it}")));
        if self.features.without_defaults {
            command.arg("--no-default-features");
        }
        command
    }

    /// A cargo subcommand on this binary's package alone.
    pub(super) fn cargo(&self, subcommand: &str) -> Command {
        let mut command = self.cargo_beside(subcommand);
        command.args(["--package", self.package.name.as_str()]);
        command
    }

    /// `cargo check` or `cargo build` of this binary alone, for release.
    pub fn cargo_release(&self, subcommand: &str) -> Command {
        let kind = if self.target.is_example() {
            "--example"
        } else {
            "--bin"
        };
        let mut command = self.cargo(subcommand);
        command.args(["--release", kind, self.name()]);
        command
    }
}
