//! Turns the bytes of users' files into text, and makes other programs' bytes safe to show.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a BOM, turns UTF-16 that has one into UTF-8, and passes other bytes through.
pub fn decode(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// A file that a user saved, as [`decode`] gives it.
pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    decode(File::open(path)?).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// As [`read`] does, for a file that then has to be UTF-8.
pub fn read_to_string(path: impl AsRef<Path>) -> io::Result<String> {
    io::read_to_string(decode(File::open(path)?))
}

/// `bytes` with LF for CRLF, unless a NUL shows that they are not lines of text.
pub fn with_plain_line_ends(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.contains(&b'\r') && !bytes.contains(&0) {
        bytes.dedup_by(|byte, before| {
            let is_crlf = (*before, *byte) == (b'\r', b'\n');
            if is_crlf {
                *before = b'\n';
            }
            is_crlf
        });
    }
    bytes
}

/// The first `max_chars` characters of `bytes`, with everything that a terminal would obey or hide
/// written as an escape.
pub fn printable(bytes: &[u8], max_chars: usize) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut characters = text.chars();
    let mut shown = String::new();
    for character in characters.by_ref().take(max_chars) {
        match character {
            '"' | '\'' | '\\' | '\t' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    if characters.next().is_some() {
        shown.push_str("...");
    }
    shown
}

/// A name or a path, whole and safe to print.
pub fn shown(name: impl AsRef<OsStr>) -> String {
    printable(name.as_ref().as_encoded_bytes(), usize::MAX)
}

/// A token as it stands in a message.
pub fn quoted(token: &[u8]) -> String {
    format!("`{}`", printable(token, 60))
}

/// The first `max_chars` characters of a text that is safe already.
pub(crate) fn shortened(mut text: String, max_chars: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(max_chars) {
        text.replace_range(end.., "...");
    }
    text
}

/// The lines that are not blank, each as [`printable`] gives it.
pub fn printable_lines(bytes: &[u8], max_chars: usize) -> Vec<String> {
    let lines = bytes
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end);
    lines
        .filter(|line| !line.is_empty())
        .map(|line| printable(line, max_chars))
        .collect()
}

/// Lines to follow a sentence, each on an indented line of its own.
pub fn indented<'a>(lines: impl IntoIterator<Item = &'a String>) -> String {
    lines
        .into_iter()
        .flat_map(|line| ["\n    ", line])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_a_terminal_would_obey_or_hide() {
        let shown = printable("\x1b[2J\u{feff}é\"\r\0".as_bytes(), 20);
        assert_eq!(shown, r#"\u{1b}[2J\u{feff}é"\r\0"#);
        assert_eq!(printable(b"\xff12345", 3), "\u{fffd}12...");
    }
}
