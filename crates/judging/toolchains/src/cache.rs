//! Folders that are named by a hash of what they were made from, and made once.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub(super) struct Cache {
    root: PathBuf,
}

/// The sole right to change one folder of the cache. The system frees it if this process dies.
pub(super) struct Claim {
    _lock: File,
}

impl Cache {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    /// Where the folder for `key` is, or will be.
    pub fn place(&self, key: impl Hash) -> io::Result<PathBuf> {
        std::path::absolute(self.root.join(fingerprint(key)))
    }

    /// Waits until nobody else is changing `folder`.
    pub fn claim(&self, folder: &Path) -> io::Result<Claim> {
        let lock = fs::create_dir_all(&self.root)
            .and_then(|()| File::create(folder.with_extension("lock")))
            .map_err(about(&self.root))?;
        lock.lock()?;
        fs::create_dir_all(folder)?;
        Ok(Claim { _lock: lock })
    }

    /// The folder for `key`. It is filled where it stays, since a script may note its own path.
    pub fn folder<E: From<io::Error>>(
        &self,
        key: impl Hash,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        let folder = self.place(key)?;
        let mark = folder.join(".complete");
        if !mark.exists() {
            let _claim = self.claim(&folder)?;
            if !mark.exists() {
                fs::remove_dir_all(&folder)?;
                fs::create_dir(&folder)?;
                fill(&folder)?;
                File::create(mark)?;
            }
        }
        Ok(folder)
    }
}

pub(super) fn fingerprint(key: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

pub(super) fn contents(files: &[PathBuf]) -> io::Result<Vec<Vec<u8>>> {
    let read = |file: &PathBuf| fs::read(file).map_err(about(file));
    files.iter().map(read).collect()
}

fn about(path: &Path) -> impl Fn(io::Error) -> io::Error + '_ {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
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
        assert_eq!(fills.into_inner(), 1);
    }
}
