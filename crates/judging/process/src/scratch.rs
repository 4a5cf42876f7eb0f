//! A temporary folder that Ctrl-C does not leave behind.

use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;

use crate::sys::SignalDeferral;

pub struct Scratch {
    folder: TempDir,
    /// Dropped last, so that a signal waits for the folder's removal.
    _deferral: SignalDeferral,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            _deferral: SignalDeferral::begin(),
            folder: tempfile::tempdir()?,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let path = self.path(name);
        fs::write(&path, bytes)?;
        Ok(path)
    }
}
