//! A program to start: its name, its arguments, its environment and its working folder.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{fmt, io};

use tempfile::TempDir;

/// A program to start, with its arguments. No shell reads them. It displays as its name.
#[derive(Clone, Debug, Hash)]
pub struct Program {
    executable: OsString,
    arguments: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    folder: WorkingFolder,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum WorkingFolder {
    Inherited,
    Given(PathBuf),
    Fresh,
}

impl Program {
    /// A program by its path, or by a name to look up in `PATH`.
    pub fn new(executable: impl Into<OsString>) -> Self {
        Self {
            executable: executable.into(),
            arguments: Vec::new(),
            variables: Vec::new(),
            folder: WorkingFolder::Inherited,
        }
    }

    /// Adds arguments.
    #[must_use]
    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Sets a variable of its environment.
    #[must_use]
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Runs it in `folder`. A relative path to the program itself still starts from ours.
    #[must_use]
    pub fn in_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = WorkingFolder::Given(folder.into());
        self
    }

    /// Runs it in a new empty folder each time, so that no pass or game sees another's files.
    #[must_use]
    pub fn in_fresh_folder(mut self) -> Self {
        self.folder = WorkingFolder::Fresh;
        self
    }

    pub fn words(&self) -> Vec<String> {
        let words = [&self.executable].into_iter().chain(&self.arguments);
        words.map(|word| word.display().to_string()).collect()
    }

    /// One of our paths, as the program can open it from its own folder.
    pub fn path_to(&self, file: &Path) -> io::Result<PathBuf> {
        match self.folder {
            WorkingFolder::Inherited => Ok(file.to_owned()),
            _ => path::absolute(file),
        }
    }

    /// The command, and the fresh folder that has to outlive it.
    pub fn command(&self) -> io::Result<(Command, Option<TempDir>)> {
        let executable = Path::new(&self.executable);
        let mut command = match executable.components().count() {
            0 | 1 => Command::new(executable),
            _ => Command::new(self.path_to(executable)?),
        };
        command.args(&self.arguments).envs(self.variables.clone());
        let mut fresh = None;
        match &self.folder {
            WorkingFolder::Inherited => &mut command,
            WorkingFolder::Given(folder) => command.current_dir(folder),
            WorkingFolder::Fresh => command.current_dir(fresh.insert(tempfile::tempdir()?)),
        };
        Ok((command, fresh))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.executable.display().fmt(formatter)
    }
}
