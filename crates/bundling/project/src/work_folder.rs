//! A folder to compile in. It is reused rather than temporary, so that no way of ending the
//! bundler leaves anything behind that the next run does not clear.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// An empty folder, which nothing else uses while this value lasts.
pub struct WorkFolder {
    path: PathBuf,
    _lock: File,
}

impl WorkFolder {
    /// Takes the first free one among the numbered folders in `parent`.
    pub fn claim(parent: &Path) -> Result<Self> {
        let claim = || -> io::Result<Self> {
            fs::create_dir_all(parent)?;
            let mut number = 0;
            loop {
                let path = parent.join(number.to_string());
                let lock = File::create(path.with_extension("lock"))?;
                match lock.try_lock() {
                    Ok(()) => {
                        let _ = fs::remove_dir_all(&path);
                        fs::create_dir_all(&path)?;
                        return Ok(Self { path, _lock: lock });
                    }
                    Err(TryLockError::WouldBlock) => number += 1,
                    Err(TryLockError::Error(error)) => return Err(error),
                }
            }
        };
        claim().with_context(|| {
            let parent = parent.display();
            format!("cannot work in {parent} (CARGO_TARGET_DIR chooses another place)")
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for WorkFolder {
    fn drop(&mut self) {
        // What cannot be removed now is cleared by the next claim.
        let _ = fs::remove_dir_all(&self.path);
    }
}
