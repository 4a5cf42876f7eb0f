//! A temporary folder that no other contestant can read, and that Ctrl-C does not leave behind.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

use crate::sys::{self, SignalDeferral};

/// The name tells the scratch folders of every judge on this machine from other temporary ones.
const PREFIX: &str = "xtask-scratch-";

/// Tells this process from every other judge.
pub(crate) static RUN_ID: LazyLock<String> =
    LazyLock::new(|| format!("{:016x}", RandomState::new().hash_one(std::process::id())));

static PARENT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = env::temp_dir();
    folder.canonicalize().unwrap_or(folder)
});

/// A temporary folder, removed when this is dropped. A contestant reads in it only what it is given.
#[derive(Debug)]
pub struct Scratch {
    folder: PathBuf,
    /// Dropped last, so that a signal waits for the folder's removal.
    _deferral: SignalDeferral,
}

impl Scratch {
    /// Makes an empty one.
    pub fn new() -> io::Result<Self> {
        let deferral = SignalDeferral::begin();
        let prefix = own_prefix();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        Ok(Self {
            folder: builder.prefix(&prefix).tempdir()?.keep(),
            _deferral: deferral,
        })
    }

    /// The folder itself.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The path of `name` in it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Writes the file `name` in it, and returns its path.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.path(name);
        fs::write(&path, bytes)?;
        Ok(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.folder).is_err() {
            sys::remove_by_force(&self.folder);
        }
    }
}

/// How the names of this process's scratch folders start.
pub(crate) fn own_prefix() -> String {
    format!("{PREFIX}{}-", *RUN_ID)
}

/// The resolved folder that holds the scratch folders.
pub(crate) fn parent() -> &'static Path {
    &PARENT
}

/// Whether the resolved `path` is a scratch folder.
pub(crate) fn is(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(PREFIX.as_bytes()) && path.parent() == Some(parent())
}

/// Whether the resolved `path` is in a scratch folder.
pub(crate) fn holds(path: &Path) -> bool {
    path.ancestors().any(is)
}
