//! A program to start: its command, its working folder, and what it may touch.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::confinement::Confinement;
use crate::view::View;

/// A program to start, with its arguments. No shell reads them. It displays as its name.
///
/// Each run gets a new working folder, which is also its temporary folder. So that a command means
/// there what it means here, an argument that is a relative path is made absolute, and the folder
/// shows the files of ours that are not hidden.
///
/// It is [confined](Confinement) unless told otherwise: it writes only in that folder, and reads
/// neither what is [hidden](Self::hiding) nor any other [`Scratch`](crate::Scratch).
#[derive(Clone, Debug, Hash)]
pub struct Program {
    pub(crate) executable: OsString,
    pub(crate) arguments: Vec<OsString>,
    /// `None` removes the variable.
    pub(crate) variables: Vec<(OsString, Option<OsString>)>,
    pub(crate) folder: WorkingFolder,
    /// Folders whose files are copied into each new working folder.
    pub(crate) templates: Vec<PathBuf>,
    pub(crate) view: View,
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) confinement: Confinement,
    pub(crate) is_tool: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum WorkingFolder {
    LikeOurs,
    Empty,
    Given(PathBuf),
}

impl Program {
    /// A program by its path, or by a name to look up in `PATH`.
    pub fn new(executable: impl Into<OsString>) -> Self {
        Self {
            executable: executable.into(),
            arguments: Vec::new(),
            variables: Vec::new(),
            folder: WorkingFolder::LikeOurs,
            templates: Vec::new(),
            view: View::default(),
            writable: Vec::new(),
            confinement: Confinement::default(),
            is_tool: false,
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
        self.variables.push((name.into(), Some(value.into())));
        self
    }

    /// Keeps these variables out of its environment.
    #[must_use]
    pub fn without_env(mut self, names: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let removals = names.into_iter().map(|name| (name.into(), None));
        self.variables.extend(removals);
        self
    }

    /// Runs it in `folder`, where it may write, rather than in a new one. A relative path to the
    /// program itself still starts from ours.
    #[must_use]
    pub fn in_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folder = WorkingFolder::Given(folder.into());
        self
    }

    /// Leaves our files out of its new working folder, and its arguments as they are.
    #[must_use]
    pub fn in_fresh_folder(mut self) -> Self {
        self.folder = WorkingFolder::Empty;
        self
    }

    /// Copies all that is in `folder` into each new working folder.
    #[must_use]
    pub fn with_files_of(mut self, folder: impl Into<PathBuf>) -> Self {
        self.templates.push(folder.into());
        self
    }

    /// Keeps it from reading these files and folders, which need not exist yet.
    ///
    /// A path inside a hidden folder stays readable if the command names it or it is given to
    /// [`Self::reading`], unless that very path is hidden too. Clones share the work of finding
    /// what is readable, so hide everything at once, before the first run.
    #[must_use]
    pub fn hiding(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.view.hide(paths);
        self
    }

    /// Lets it read these files and folders, although they lie in a hidden folder or a scratch one.
    #[must_use]
    pub fn reading(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.view.show(paths);
        self
    }

    /// Lets it read and write in these folders too.
    #[must_use]
    pub fn writing(mut self, folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.writable.extend(folders.into_iter().map(Into::into));
        self
    }

    /// Sets whether it is confined.
    #[must_use]
    pub fn confined(mut self, confinement: Confinement) -> Self {
        self.confinement = confinement;
        self
    }

    /// Marks it as working for the judge, as a checker or a compiler does. It may write larger
    /// files and, if nothing is hidden from it, read scratch folders.
    #[must_use]
    pub fn as_tool(mut self) -> Self {
        self.is_tool = true;
        self
    }

    /// Whether it is confined.
    pub fn confinement(&self) -> Confinement {
        self.confinement
    }

    /// Its name and its arguments, as text.
    pub fn words(&self) -> Vec<String> {
        let words = [&self.executable].into_iter().chain(&self.arguments);
        words.map(|word| word.display().to_string()).collect()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.executable.display().fmt(formatter)
    }
}
