//! A command that is written as one text, as in `CXX` or for an interactor. Its words are quoted as
//! for `sh`, but on Windows a backslash is part of a path and escapes nothing.

/// On Windows, a character that no text has stands in for a backslash while `shlex` works.
const BACKSLASH: &str = if cfg!(windows) { "\u{ffff}" } else { "\\" };

/// The words of `command`, or `None` if a quote is not closed.
pub fn split(command: &str) -> Option<Vec<String>> {
    let words = shlex::split(&command.replace('\\', BACKSLASH))?;
    Some(words.iter().map(|it| it.replace(BACKSLASH, "\\")).collect())
}

/// The command that [`split`] turns into `words`, or `None` if one holds a NUL.
pub fn join(words: &[String]) -> Option<String> {
    let words = Vec::from_iter(words.iter().map(|it| it.replace('\\', BACKSLASH)));
    let command = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    Some(command.replace(BACKSLASH, "\\"))
}
