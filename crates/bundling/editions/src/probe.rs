//! Has rustc compile a text to LLVM IR.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::Edition;
use project::rustc::Run;

use crate::ir::CRATE_NAME;
use crate::mixed::{Marker, Reference};

/// The compiler to ask.
pub struct Rustc<'a> {
    /// Starts it with no arguments.
    pub command: &'a dyn Fn() -> Command,
    /// What links the site's crates.
    pub arguments: &'a [String],
    /// Each set of cfgs that the judge may compile with, the likeliest first.
    pub configurations: &'a [Vec<String>],
    /// An empty folder.
    pub scratch: &'a Path,
    /// A folder that lasts from run to run.
    pub cache: &'a Path,
}

/// The IR, or else rustc's errors.
pub type Compiled = Result<String, Vec<Diagnostic>>;

/// A running compiler, which is stopped when this is dropped.
pub struct Probe {
    run: Run,
    folder: PathBuf,
}

impl Rustc<'_> {
    pub(crate) fn start(&self, text: &str, edition: Edition, cfgs: &[String]) -> Result<Probe> {
        self.spawn((self.command)(), "bundle", text, edition, cfgs)
    }

    pub(crate) fn compile_reference(&self, it: &Reference, cfgs: &[String]) -> Result<Compiled> {
        let compile = |rebuilds_markers: bool| {
            let mut command = (self.command)();
            for marker in &it.markers {
                let library = self.library_of(marker, rebuilds_markers)?;
                command.arg(format!("--extern={}={}", marker.name(), library.display()));
                command.env(marker.name(), &marker.switches);
            }
            // Otherwise every position would be that of the macro's call.
            if !it.markers.is_empty() && it.edition >= Edition::E2024 {
                command.arg("-Ccollapse-macro-debuginfo=no");
            }
            self.spawn(command, "reference", &it.text, it.edition, cfgs)?
                .finish()
        };
        match compile(false)? {
            // The stored ones may be another compiler's.
            Err(_) if !it.markers.is_empty() => compile(true),
            compiled => Ok(compiled),
        }
    }

    fn spawn(
        &self,
        mut command: Command,
        name: &str,
        text: &str,
        edition: Edition,
        cfgs: &[String],
    ) -> Result<Probe> {
        let folder = self.scratch.join(name);
        let source = folder.join(CRATE_NAME).with_extension("rs");
        fs::create_dir_all(&folder)?;
        fs::write(&source, text)?;
        command.arg(source).args(["--edition", edition.as_str()]);
        command.args(["--crate-name", CRATE_NAME, "--emit=llvm-ir", "--out-dir"]);
        command.arg(&folder).args(self.arguments);
        command.args(cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        command.args(["--cap-lints=allow", "-Cdebuginfo=1"]);
        command.args(["-Cdebug-assertions=off", "-Cno-prepopulate-passes"]);
        // The older scheme hashes what a closure captures, which 2018 and 2021 do not agree on.
        command.arg("-Csymbol-mangling-version=v0");
        // What is dropped during a panic matters only to a program that goes on afterwards.
        if !text.contains("catch_unwind") {
            command.arg("-Cpanic=abort");
        }
        let run = Run::start(command, folder.join("messages"))?;
        Ok(Probe { run, folder })
    }

    fn library_of(&self, marker: &Marker, rebuilds: bool) -> Result<PathBuf> {
        use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
        let name = format!("{DLL_PREFIX}{}{DLL_SUFFIX}", marker.name());
        let library = self.cache.join(&name);
        if rebuilds || !library.is_file() {
            let source = self.scratch.join(marker.name()).with_extension("rs");
            fs::write(&source, include_str!("mark.rs.in"))?;
            let mut command = (self.command)();
            command
                .arg(source)
                .args(["--edition", marker.edition.as_str()]);
            command.args(["--crate-type=proc-macro", "-Cstrip=debuginfo", "--out-dir"]);
            project::cargo::stdout_of(command.arg(self.scratch))?;
            fs::create_dir_all(self.cache)?;
            fs::rename(self.scratch.join(name), &library)?;
        }
        Ok(library)
    }
}

impl Probe {
    pub fn finish(self) -> Result<Compiled> {
        let report = self.run.finish()?;
        if !report.status.success() {
            return Ok(Err(report.errors().collect()));
        }
        let ir = self.folder.join(CRATE_NAME).with_extension("ll");
        // An `invoke` takes two lines, and is easier to read as one.
        Ok(Ok(
            fs::read_to_string(ir)?.replace("\n          to label", " to label")
        ))
    }
}
