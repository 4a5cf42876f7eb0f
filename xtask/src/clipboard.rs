//! `--copy`. It uses the system's own programs, since on Linux a clipboard needs a process that
//! outlives this one.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use itertools::Itertools;

use crate::messages::{tell, warn};

/// The commands that put standard input on a clipboard. `clip.exe` serves WSL too.
const COMMANDS: &[&[&str]] = if cfg!(windows) {
    &[&["clip.exe"]]
} else if cfg!(target_os = "macos") {
    &[&["pbcopy"]]
} else {
    &[
        &["wl-copy"],
        &["xclip", "-selection", "clipboard"],
        &["xsel", "--input", "--clipboard"],
        &["clip.exe"],
    ]
};

/// Copies an upload, or says why not. `None` stands for one that failed.
pub fn copy(upload: Option<&str>) {
    let Some(text) = upload else {
        return warn(["there is no upload, so the clipboard is as it was"]);
    };
    if COMMANDS
        .iter()
        .any(|words| pipe(words, text).unwrap_or(false))
    {
        return tell("copied to the clipboard");
    }
    let tried = COMMANDS.iter().map(|words| words[0]).join(", ");
    warn([format!(
        "nothing was copied: there is no clipboard here (tried {tried})"
    )]);
}

fn pipe(words: &[&str], text: &str) -> io::Result<bool> {
    let mut bytes = text.as_bytes().to_vec();
    // Without a BOM, and without this locale for `pbcopy`, an old code page would be assumed.
    if words[0] == "clip.exe" && !text.is_ascii() {
        let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
        bytes = units.flat_map(u16::to_le_bytes).collect();
    }
    let mut command = Command::new(words[0]);
    if cfg!(target_os = "macos") {
        command.env("LC_ALL", "en_US.UTF-8");
    }
    // What stays behind to serve the clipboard must not hold our output open.
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.args(&words[1..]).spawn()?;
    let written = child.stdin.take().map(|mut input| input.write_all(&bytes));
    Ok(child.wait()?.success() && matches!(written, Some(Ok(()))))
}
