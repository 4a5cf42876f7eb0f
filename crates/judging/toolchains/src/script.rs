//! Files that start with `#!`, and the permission to start a file.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use runner::Program;

use crate::toolchain::in_path;

/// Whether a text names its interpreter. Rust's `#![attribute]` does not.
pub(crate) fn is_script(text: &[u8]) -> bool {
    text.starts_with(b"#!") && !text.starts_with(b"#![")
}

/// The interpreter that a script names, with its one argument, if this machine has it. The system
/// would take a CR for a part of its name.
pub(crate) fn interpreter(script: &[u8]) -> Option<Program> {
    let line = script
        .strip_prefix(b"#!")?
        .split(|&it| it == b'\n')
        .next()?;
    let line = str::from_utf8(line).ok()?.trim();
    let (name, argument) = match line.split_once([' ', '\t']) {
        Some((name, argument)) => (name, Some(argument.trim())),
        None => (line, None),
    };
    let is_installed = match argument {
        Some(command) if name.ends_with("/env") && !command.contains(' ') => {
            in_path(command.as_ref()).is_some()
        }
        _ => true,
    };
    if is_installed && Path::new(name).is_file() {
        Some(Program::new(name).args(argument))
    } else {
        None
    }
}

pub(crate) fn write_executable(path: &Path, contents: &[u8]) -> io::Result<()> {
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
pub(crate) fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata()
        .is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

#[cfg(unix)]
pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755))
}

#[cfg(not(unix))]
pub(crate) fn is_executable(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    let mut endings = ["exe", "com", "bat", "cmd", "out"].iter();
    path.is_file() && endings.any(|it| ending.eq_ignore_ascii_case(it))
}

#[cfg(not(unix))]
pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    path.metadata().map(drop)
}
