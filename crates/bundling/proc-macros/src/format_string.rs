//! Finds the variables that std's formatting macros take from inside a string.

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

/// `text` with the names in `{name:width$.precision$}` replaced wherever `rename` gives another.
pub fn rename_captures(text: &str, mut rename: impl FnMut(&str) -> Option<String>) -> String {
    let is_name = |c: char| c == '_' || c.is_alphanumeric();
    let mut output = String::new();
    let mut is_in_braces = false;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        let mut renamed = None;
        if !is_in_braces && rest.starts_with("{{") {
            length = 2;
        } else if first == '{' || first == '}' {
            is_in_braces = first == '{';
        } else if is_in_braces && is_name(first) && !first.is_ascii_digit() {
            length = rest.find(|c| !is_name(c)).unwrap_or(rest.len());
            if output.ends_with('{') || rest[length..].starts_with('$') {
                renamed = rename(&rest[..length]);
            }
        }
        output += renamed.as_deref().unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renames_arguments_widths_and_precisions_only() {
        let renamed = rename_captures("x {x} {{x}} {{{x:x}}} {0:0x$.x$} é", |_| Some("y".into()));
        assert_eq!(renamed, "x {y} {{x}} {{{y:x}}} {0:0y$.y$} é");
    }
}
