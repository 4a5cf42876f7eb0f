//! Commands for the user to paste: for `sh` and its kin or, on Windows, for PowerShell.

use std::env;

use itertools::Itertools;

/// PowerShell ends a quoted text at any of these.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

/// The line that starts this program again with `arguments`, each of which stays one word.
pub fn own_command(arguments: impl IntoIterator<Item = String>) -> String {
    let words = own_invocation().into_iter().chain(arguments);
    if !cfg!(windows) {
        return words.map(|word| for_sh(&word)).join(" ");
    }
    let line = words.map(|word| for_powershell(&word)).join(" ");
    // Without `&`, a quoted program would be only a text.
    if line.starts_with(['\'', '(']) {
        format!("& {line}")
    } else {
        line
    }
}

fn own_invocation() -> Vec<String> {
    if env::var("CARGO_PKG_NAME").is_ok_and(|package| package == env!("CARGO_PKG_NAME")) {
        return vec!["cargo".to_owned(), "xtask".to_owned()];
    }
    let program = env::args_os().take(1);
    program.map(|it| it.display().to_string()).collect()
}

/// `printf` writes its control characters, which a terminal would obey.
fn for_sh(word: &str) -> String {
    if !word.contains(|it: char| it.is_control() && it != '\n') {
        // Only a NUL cannot be quoted.
        return shlex::try_quote(word).unwrap_or_default().into_owned();
    }
    let octal = word.bytes().map(|byte| format!("\\{byte:03o}")).join("");
    format!("\"$(printf '{octal}')\"")
}

fn for_powershell(word: &str) -> String {
    // A bare `-x.y` would be two words.
    let marks = if word.starts_with('-') {
        "-_"
    } else {
        r"-_./\:"
    };
    let is_plain = |it: char| it.is_ascii_alphanumeric() || marks.contains(it);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    let mut quoted = String::new();
    for character in word.chars() {
        if character.is_control() {
            quoted += &format!("'+[char]{}+'", u32::from(character));
        } else if SINGLE_QUOTES.contains(&character) {
            quoted.extend([character; 2]);
        } else {
            quoted.push(character);
        }
    }
    if word.contains(char::is_control) {
        format!("('{quoted}')")
    } else {
        format!("'{quoted}'")
    }
}
