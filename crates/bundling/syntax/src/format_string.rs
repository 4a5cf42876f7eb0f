//! Finds the variables that std's formatting macros take from inside a string.

use std::ops::Range;

/// std's macros whose arguments are plain expressions, each with the position of its format string.
pub fn position_in(macro_name: &str) -> Option<usize> {
    Some(match macro_name {
        "eprint" | "eprintln" | "format" | "format_args" | "panic" | "print" | "println"
        | "todo" | "unimplemented" | "unreachable" => 0,
        "assert" | "debug_assert" | "write" | "writeln" => 1,
        "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => 2,
        "dbg" | "vec" => usize::MAX,
        _ => return None,
    })
}

/// The variables that `text` takes from its surroundings, as `{name:width$.precision$}` does.
pub fn captures(text: &str) -> impl Iterator<Item = &str> {
    places_of_captures(text)
        .into_iter()
        .map(|place| &text[place])
}

/// `text` with those names replaced wherever `rename` gives another.
pub fn rename_captures(text: &str, mut rename: impl FnMut(&str) -> Option<String>) -> String {
    let (mut output, mut copied) = (String::new(), 0);
    for place in places_of_captures(text) {
        if let Some(renamed) = rename(&text[place.clone()]) {
            output.extend([&text[copied..place.start], &renamed]);
            copied = place.end;
        }
    }
    output + &text[copied..]
}

fn places_of_captures(text: &str) -> Vec<Range<usize>> {
    let is_in_name = |c: char| c == '_' || c.is_alphanumeric();
    let mut places = Vec::new();
    let (mut at, mut is_in_braces) = (0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut length = first.len_utf8();
        // Any character, even a brace, can be the fill before an alignment.
        let is_fill = is_in_braces
            && text[..at].ends_with(':')
            && rest[length..].starts_with(['<', '^', '>']);
        if is_fill || !is_in_braces && rest.starts_with("{{") {
            length += 1;
        } else if first == '{' || first == '}' {
            is_in_braces = first == '{';
        } else if is_in_braces && is_in_name(first) && !first.is_ascii_digit() {
            length = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
            if text[..at].trim_end().ends_with('{') || rest[length..].starts_with('$') {
                places.push(at..at + length);
            }
        }
        at += length;
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_kind_of_capture() {
        let found = captures("{A} {{B}} {{{C:?}}} {:>0D$.E$} {F :}<G$} {} H");
        assert_eq!(found.collect::<Vec<_>>(), ["A", "C", "D", "E", "F", "G"]);
    }

    #[test]
    fn renames_arguments_widths_and_precisions_only() {
        let renamed = rename_captures("x {x} {{x}} {{{x:x}}} {0:0x$.x$} é", |_| Some("y".into()));
        assert_eq!(renamed, "x {y} {{x}} {{{y:x}}} {0:0y$.y$} é");
    }
}
