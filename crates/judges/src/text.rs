//! Makes other programs' bytes safe and short enough to show.

/// The first `max_chars` characters of `bytes`, with everything that a terminal would obey or hide
/// written as an escape.
pub(crate) fn printable(bytes: &[u8], max_chars: usize) -> String {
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

/// A token as it stands in a message.
pub(crate) fn quoted(token: &[u8]) -> String {
    format!("`{}`", printable(token, 60))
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
