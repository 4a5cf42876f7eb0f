//! What differs between systems in handling files.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Command, Stdio};

/// What is the same for every name of one file.
pub(crate) fn identity(metadata: &Metadata) -> Option<(u64, u64)> {
    Some((metadata.dev(), metadata.ino()))
}

pub(crate) fn is_executable(metadata: &Metadata) -> bool {
    metadata.mode() & 0o111 != 0
}

pub(crate) fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// Removes a folder in which a program has left folders that are closed, or nested very deeply.
pub(crate) fn remove_by_force(folder: &Path) {
    let _ = Command::new("/bin/sh")
        .args(["-c", r#"chmod -R u+rwx "$0"; rm -rf "$0""#])
        .arg(folder)
        .stderr(Stdio::null())
        .status();
}

/// Unlike a deleted file, one in memory can be opened as `/dev/stdin` under Landlock.
pub(crate) fn nameless_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    return Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into());
    #[cfg(not(target_os = "linux"))]
    tempfile::tempfile()
}
