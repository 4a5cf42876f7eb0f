//! Chooses the compiler that stands in for the site's, and runs it.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context, Result};
use project::cargo::{default_rustc, stdout_of};

use crate::options::Options;

pub struct Compiler {
    pub program: OsString,
    /// Where it is started, which is where rustup looks for a `rust-toolchain.toml`.
    pub folder: PathBuf,
    /// The site's version, if this compiler was chosen for having it.
    pub site_version: Option<String>,
}

impl Compiler {
    /// The one that the user names, or else the site's if it is installed, or else the project's.
    pub fn choose(options: &Options, folder: &Path) -> Result<Self> {
        let mut compiler = Self::of_project(folder);
        if let Some(named) = &options.rustc {
            // It is started in another folder, so a relative path would change its meaning.
            compiler.program = match named.components().count() {
                1 => named.into(),
                _ => std::path::absolute(named)?.into(),
            };
        } else if let Some(installed) = options.site.rust.as_deref().and_then(installed_rustc) {
            compiler.program = installed.into();
            compiler.site_version = options.site.rust.clone();
        }
        Ok(compiler)
    }

    pub fn of_project(folder: &Path) -> Self {
        Self {
            program: default_rustc(),
            folder: folder.to_owned(),
            site_version: None,
        }
    }

    pub fn command(&self) -> Command {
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

fn toolchain_of<'l>(version: &str, listing: &'l str) -> Option<&'l str> {
    let mut names = listing.lines().filter_map(|it| it.split(' ').next());
    names.find(|name| {
        let rest = name.strip_prefix(version);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-']))
    })
}

/// A running compiler, which is stopped when this is dropped.
pub struct Run {
    child: Child,
    /// A file, unlike a pipe, lets several compilers run while we wait for one.
    messages: PathBuf,
}

impl Run {
    pub fn start(mut command: Command, messages: PathBuf) -> Result<Self> {
        command.stdin(Stdio::null()).stdout(Stdio::null());
        let child = command.stderr(File::create(&messages)?).spawn();
        let child =
            child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
        Ok(Self { child, messages })
    }

    /// How it ended, and what it said.
    pub fn wait(&mut self) -> Result<(ExitStatus, String)> {
        let status = self.child.wait()?;
        let messages = std::fs::read(&self.messages)?;
        Ok((status, String::from_utf8_lossy(&messages).into_owned()))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        // Both fail only if it has already finished.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_toolchain_is_found_by_its_whole_minor_version() {
        let listing = "stable-linux (active, default)\n1.9-linux\n1.90.1-linux (active)\n";
        assert_eq!(toolchain_of("1.9", listing), Some("1.9-linux"));
        assert_eq!(toolchain_of("1.90", listing), Some("1.90.1-linux"));
        assert_eq!(toolchain_of("1.89", listing), None);
    }
}
