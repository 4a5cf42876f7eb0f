//! What every recipe works with: one program's files, its toolchain, and a way to run a step.

use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use cache::Cache;
use runner::text::{indented, shown};
use runner::{capture_tool, Confinement, Limits, Program, Unjudged};

use crate::toolchain::Toolchain;
use crate::{BuildOptions, CompileError};

pub(crate) const USUAL_LIMITS: Limits = Limits::of_statement(60, 2 << 10);
/// A compiler's first complaints are the useful ones.
const SHOWN_LINES: usize = 30;

/// One program to be built.
pub(crate) struct Build<'a> {
    pub cache: &'a Cache,
    pub toolchain: &'a Toolchain,
    /// The folder that holds the program's other files.
    pub home: &'a Path,
    /// The files to compile. The one to start from comes first.
    pub units: &'a [PathBuf],
    /// The file or the class to start from, if one is named.
    pub entry: Option<&'a str>,
    pub options: &'a BuildOptions,
    pub confinement: Confinement,
}

impl Build<'_> {
    /// What a result depends on, if the units name no other file.
    pub fn key(&self) -> io::Result<impl Hash + '_> {
        Ok((self.toolchain, self.units, contents(self.units)?))
    }

    pub fn run(&self, step: Program, folder: &Path) -> Result<Vec<u8>, CompileError> {
        run_step(step.confined(self.confinement), folder, self.options)
    }
}

/// Runs one step of a build in `folder`, and returns its standard output.
pub(crate) fn run_step(
    step: Program,
    folder: &Path,
    options: &BuildOptions,
) -> Result<Vec<u8>, CompileError> {
    log::debug!("building with {step:?}");
    let limits = options.limits.unwrap_or(USUAL_LIMITS);
    let step = step.in_folder(folder).hiding(&options.hidden);
    let run = match capture_tool(&step, None, limits) {
        Ok(run) => run,
        Err(Unjudged::Interrupted) => return Err(CompileError::Interrupted),
        Err(error) => return Err(io::Error::other(error).into()),
    };
    let reason = run.report.outcome.reason;
    match run.status {
        Some(status) if status.success() => Ok(run.output),
        Some(_) => {
            let said = indented(run.report.stderr_tail.iter().take(SHOWN_LINES));
            Err(CompileError::Rejected(format!("the build {reason}{said}")))
        }
        None => Err(CompileError::OverLimit(reason)),
    }
}

pub(crate) fn contents(files: &[PathBuf]) -> io::Result<Vec<Vec<u8>>> {
    let read = |file: &PathBuf| {
        let about = |error: io::Error| format!("{}: {error}", shown(file));
        fs::read(file).map_err(|error| io::Error::new(error.kind(), about(error)))
    };
    files.iter().map(read).collect()
}

/// The folders in a variable such as `CPATH`, as a program in another folder has to be given them.
pub(crate) fn folders_in(variable: &str) -> Vec<PathBuf> {
    let value = env::var_os(variable).unwrap_or_default();
    if value.is_empty() {
        return Vec::new();
    }
    // An empty element means the current folder.
    let folders = env::split_paths(&value).map(|it| std::path::absolute(Path::new(".").join(it)));
    folders.flatten().collect()
}

pub(crate) fn joined(folders: &[PathBuf]) -> io::Result<OsString> {
    env::join_paths(folders).map_err(io::Error::other)
}
