//! Chooses the compiler that stands in for the site's, and gives it the site's crates.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use project::cargo::{default_rustc, stdout_of, Binary, Project};
use project::work_folder::WorkFolder;

use crate::options::Options;
use crate::site_crates::SiteCrates;

pub struct Toolchain {
    program: OsString,
    /// Where it is started, which is where rustup looks for a `rust-toolchain.toml`.
    folder: PathBuf,
    /// The site's version, if this compiler was chosen for having it.
    pub site_version: Option<String>,
    /// The arguments that put the site's crates in scope.
    pub linking: Vec<String>,
    scratch: WorkFolder,
}

impl Toolchain {
    /// The compiler that the user names, or else the site's if it is installed, or else the
    /// project's. `optimises` is for the site's crates.
    pub fn prepare(
        project: &Project,
        binary: Binary,
        options: &Options,
        crates: &SiteCrates,
        optimises: bool,
    ) -> Result<Self> {
        let mut toolchain = Self {
            program: default_rustc(),
            folder: binary.folder().to_owned(),
            site_version: None,
            linking: Vec::new(),
            scratch: WorkFolder::claim(&project.work_folder("linking"))?,
        };
        if let Some(named) = &options.rustc {
            // It is started in another folder, so a relative path would change its meaning.
            toolchain.program = match named.components().count() {
                1 => named.into(),
                _ => std::path::absolute(named)?.into(),
            };
        } else if let Some(installed) = options.site.rust.as_deref().and_then(installed_rustc) {
            toolchain.program = installed.into();
            toolchain.site_version = options.site.rust.clone();
        }
        let link = |it: &Self| crates.build(project, it.rustc(), optimises, it.scratch.path());
        let mut linking = link(&toolchain);
        // The project's versions of the site's crates may be too new for the site's compiler.
        if linking.is_err() && toolchain.site_version.take().is_some() {
            toolchain.program = default_rustc();
            linking = link(&toolchain);
        }
        toolchain.linking = linking?;
        Ok(toolchain)
    }

    pub fn rustc(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.folder);
        command
    }

    /// The project's clippy, which takes rustc's arguments.
    pub fn clippy(&self) -> Command {
        let mut command = Command::new("clippy-driver");
        command.current_dir(&self.folder);
        command
    }
}

/// The rustc of this version among rustup's toolchains. Nothing gets installed.
fn installed_rustc(version: &str) -> Option<String> {
    let rustup = |arguments: &[&str]| stdout_of(Command::new("rustup").args(arguments)).ok();
    let toolchains = rustup(&["toolchain", "list"])?;
    let toolchain = toolchain_of(version, &toolchains)?;
    let path = rustup(&["which", "--toolchain", toolchain, "rustc"])?;
    Some(path.trim_end().to_owned())
}

/// Patch releases count as the same version.
fn toolchain_of<'l>(version: &str, listing: &'l str) -> Option<&'l str> {
    let mut names = listing.lines().filter_map(|it| it.split(' ').next());
    names.find(|name| {
        name.split(['.', '-'])
            .take(2)
            .eq(version.split('.').take(2))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_toolchain_is_found_by_its_whole_minor_version() {
        let listing = "stable-linux (active, default)\n1.9-linux\n1.90.1-linux (active)\n";
        assert_eq!(toolchain_of("1.9", listing), Some("1.9-linux"));
        assert_eq!(toolchain_of("1.90", listing), Some("1.90.1-linux"));
        assert_eq!(toolchain_of("1.90.0", listing), Some("1.90.1-linux"));
        assert_eq!(toolchain_of("1.89", listing), None);
    }
}
