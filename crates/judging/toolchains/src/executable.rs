//! Tells a source file from a program that the system can start, and makes scripts startable.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::Language;

/// The language of `path`, unless it is no source file or the system can start it as it is.
pub fn source_language(path: &Path) -> io::Result<Option<Language>> {
    if Language::of_file(path, b"").is_none() || !path.is_file() {
        return Ok(None);
    }
    let mut start = Vec::new();
    File::open(path)?.take(256).read_to_end(&mut start)?;
    // Some file systems mark every file as executable, so the mark alone proves nothing.
    let is_script = start.starts_with(b"#!") && !start.starts_with(b"#![");
    let starts_itself = (is_script || start.contains(&0)) && is_executable(path)?;
    Ok(Language::of_file(path, &start).filter(|_| !starts_itself))
}

pub fn write_executable(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(contents)?;
    // A child that another thread has just forked holds the file open too, and until it lets go
    // the system refuses to start it. The lock lasts as long as any copy of the descriptor does.
    file.lock()?;
    drop(file);
    File::open(path)?.lock_shared()?;
    make_executable(path)
}

#[cfg(unix)]
fn is_executable(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::PermissionsExt;
    Ok(path.metadata()?.permissions().mode() & 0o111 != 0)
}

#[cfg(unix)]
pub fn make_executable(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> io::Result<bool> {
    Ok(false)
}

#[cfg(not(unix))]
pub fn make_executable(path: &Path) -> io::Result<()> {
    path.metadata().map(drop)
}
