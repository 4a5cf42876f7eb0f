//! A package of the bundler's own, which depends on some of a project's crates and so has cargo
//! compile those alone. The project's profile (`lto`, `panic`) has no say in it.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use itertools::Itertools;

use super::{cargo, Crate, Project, HOST_PLATFORM};

const PROFILES: &str = r#"
[workspace]
resolver = "2"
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
"#;

/// Writes the package into `folder`, and returns a cargo subcommand on it. `tables` are those of
/// its manifest.
pub fn cargo_on_scratch(
    subcommand: &str,
    project: &Project,
    (folder, tables): (&Path, &str),
    optimises: bool,
) -> Result<Command> {
    let manifest = folder.join("Cargo.toml");
    fs::write(&manifest, format!("{PROFILES}{tables}"))?;
    // With the project's versions, nothing has to be fetched.
    if let Ok(lock) = fs::read(project.metadata.workspace_root.join("Cargo.lock")) {
        fs::write(folder.join("Cargo.lock"), lock)?;
    }
    let mut command = cargo(subcommand, &manifest);
    command.args(["--profile", if optimises { "to-run" } else { "to-check" }]);
    // Naming the target keeps the crates apart from their copies for procedural macros, which all
    // such packages then share, whatever their flags.
    command.args(["--target", HOST_PLATFORM, "--target-dir"]);
    command.arg(project.work_folder("crates"));
    Ok(command)
}

impl Crate<'_> {
    /// Its line among a manifest's dependencies, with the project's version and features. `None` if
    /// it is from a registry other than crates.io.
    pub fn as_dependency(&self, name: &str) -> Option<String> {
        let package = self.package;
        let source = match &package.source {
            None => format!("path = {}", quoted(package.manifest_path.parent()?)),
            Some(source) if source.is_crates_io() => format!("version = \"={}\"", package.version),
            Some(source) => {
                let address = source.repr.strip_prefix("git+")?.split('#').next()?;
                let (url, query) = address.split_once('?').unwrap_or((address, ""));
                let choice = query.split_once('=');
                let choice = choice.map(|(key, value)| format!(", {key} = {}", quoted(value)));
                format!("git = {}{}", quoted(url), choice.unwrap_or_default())
            }
        };
        Some(format!(
            "{} = {{ package = \"{}\", {source}, default-features = {}, features = [{}] }}\n",
            quoted(name),
            package.name,
            // Cargo's report leaves out the features of procedural macros.
            self.target.is_proc_macro(),
            self.features.iter().map(quoted).join(", "),
        ))
    }
}

/// A string of JSON's is one of TOML's too.
pub(super) fn quoted(text: impl AsRef<str>) -> String {
    serde_json::Value::from(text.as_ref()).to_string()
}
