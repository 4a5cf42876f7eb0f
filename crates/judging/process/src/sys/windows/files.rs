//! What differs between systems in handling files.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::Duration;
use std::{io, thread};

/// Where a link is not possible, as across volumes, a file up to this size is copied instead.
const LARGEST_COPY_BYTES: u64 = 16 << 20;

pub(crate) fn identity(_metadata: &Metadata) -> Option<(u64, u64)> {
    None
}

/// A copy of a program starts as well as the program does.
pub(crate) fn is_executable(_metadata: &Metadata) -> bool {
    false
}

/// A symbolic link would take a privilege.
pub(crate) fn link(original: &Path, link: &Path) -> io::Result<()> {
    let metadata = original.metadata()?;
    if metadata.is_dir() {
        return junction::create(original, link);
    }
    match fs::hard_link(original, link) {
        Err(_) if metadata.len() <= LARGEST_COPY_BYTES && !link.exists() => {
            fs::copy(original, link).map(drop)
        }
        linked => linked,
    }
}

/// A virus scanner, or a process that has only just ended, may hold a file for a moment.
pub(crate) fn remove_by_force(folder: &Path) {
    for _ in 0..10 {
        thread::sleep(Duration::from_millis(10));
        if fs::remove_dir_all(folder).is_ok() {
            return;
        }
    }
}

pub(crate) fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}
