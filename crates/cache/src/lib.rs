//! Folders that are named by a hash of what they were made from, and made once. Threads and
//! processes may share a cache, and one that is killed leaves nothing that a later run trusts.
//!
//! ```
//! # let root = tempfile::tempdir()?;
//! let cache = cache::Cache::new(root.path());
//! let folder = cache.folder(("square", 7), |folder| std::fs::write(folder.join("result"), "49"))?;
//! assert_eq!(std::fs::read(folder.join("result"))?, b"49");
//! # std::io::Result::Ok(())
//! ```

#![warn(missing_docs)]

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

/// A folder of folders, one for each key. It is never trimmed, and can be deleted between runs.
#[derive(Clone, Debug)]
pub struct Cache {
    root: PathBuf,
}

/// The sole right to change one folder of a cache. The system frees it if this process dies.
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Cache {
    /// The cache in `root`, which is made when first needed.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The folder that holds all the others.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder for `key`. `fill` is called on it, empty, until it has once succeeded.
    ///
    /// It is filled where it stays, since what fills it may note its path.
    pub fn folder<E: From<io::Error>>(
        &self,
        key: impl Hash,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        let folder = self.place(&key)?;
        // Beside the folder, where nothing that fills it can put the mark.
        let mark = folder.with_extension("complete");
        let is_complete = || mark.exists() && folder.exists();
        if !is_complete() {
            let _lock = self.lock(&folder)?;
            if !is_complete() {
                ignoring_absence(fs::remove_file(&mark))?;
                ignoring_absence(fs::remove_dir_all(&folder))?;
                fs::create_dir(&folder)?;
                fill(&folder)?;
                File::create(&mark)?;
            }
        }
        Ok(folder)
    }

    /// Waits until nobody else holds the folder for `key`, and takes it as it was left. This is for
    /// a caller that can tell only from the contents whether they still hold.
    pub fn claim(&self, key: impl Hash) -> io::Result<Claim> {
        let path = self.place(key)?;
        let _lock = self.lock(&path)?;
        fs::create_dir_all(&path)?;
        Ok(Claim { path, _lock })
    }

    fn place(&self, key: impl Hash) -> io::Result<PathBuf> {
        std::path::absolute(self.root.join(fingerprint(key)))
    }

    fn lock(&self, folder: &Path) -> io::Result<File> {
        let lock = fs::create_dir_all(&self.root)
            .and_then(|()| File::create(folder.with_extension("lock")))
            .map_err(|error| {
                io::Error::new(error.kind(), format!("{}: {error}", self.root.display()))
            })?;
        lock.lock()?;
        Ok(lock)
    }
}

impl Claim {
    /// The folder, which exists.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Sixteen hexadecimal digits that stand for `key`. Another build of this crate may give others.
pub fn fingerprint(key: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn ignoring_absence(removal: io::Result<()>) -> io::Result<()> {
    match removal {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;

    use super::*;

    #[test]
    fn fills_a_folder_once_and_forgets_a_failure() {
        let root = tempfile::tempdir().unwrap();
        let cache = Cache::new(root.path().join("cache"));
        let failed = cache.folder("key", |folder| {
            fs::write(folder.join("litter"), "")?;
            Err(io::Error::other("failed"))
        });
        assert!(failed.is_err());
        let fills = AtomicUsize::new(0);
        let fill = |folder: &Path| {
            fills.fetch_add(1, Ordering::Relaxed);
            thread::yield_now();
            fs::write(folder.join("result"), "whole")
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    let folder = cache.folder("key", fill).unwrap();
                    assert_eq!(fs::read(folder.join("result")).unwrap(), b"whole");
                    assert!(!folder.join("litter").exists());
                });
            }
        });
        assert_eq!(fills.load(Ordering::Relaxed), 1);

        fs::remove_dir_all(cache.folder("key", fill).unwrap()).unwrap();
        assert!(cache.folder("key", fill).unwrap().join("result").exists());
    }
}
