//! What a problem is called in a package: the name of a binary, a file and a folder.

use itertools::Itertools;

use crate::site;

const MAX_LENGTH: usize = 48;
/// Cargo refuses the first four as a binary's name, and Windows the others as a file's.
const RESERVED: [&str; 8] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "aux",
    "con",
    "nul",
    "prn",
];

/// The names to try, best first: `a`, `a-2`, `a-3` and so on.
pub(super) fn candidates(title: &str, url: &str) -> impl Iterator<Item = String> {
    let from_url = || safe(site::parts(url).skip(1).last()?);
    let name = letter(title).or_else(|| safe(title)).or_else(from_url);
    let name = name.unwrap_or_else(|| "problem".to_owned());
    let plain = Some(name.clone()).into_iter().filter(|it| !is_reserved(it));
    plain.chain((2..).map(move |number| format!("{name}-{number}")))
}

/// The `a` of `A. Sum` or `A - Sum`, the `b1` of `B1. Easy`, and AtCoder's `ex`; not `A Plus B`.
fn letter(title: &str) -> Option<String> {
    let title = title.trim_start();
    let (label, rest) = title.split_at(title.find(|it: char| !it.is_ascii_alphanumeric())?);
    let is_label = match label.as_bytes() {
        b"Ex" => true,
        [first, digits @ ..] => {
            first.is_ascii_alphabetic()
                && digits.len() <= 2
                && digits.iter().all(u8::is_ascii_digit)
        }
        [] => false,
    };
    let after_mark = rest
        .trim_start()
        .strip_prefix(['.', ':', ')', '-', '–', '—'])?;
    // `A-B Problem` and `U.S. Elections` go on at once.
    let is_set_off = !after_mark.starts_with(|it: char| it.is_ascii_alphanumeric());
    if is_label && is_set_off {
        Some(label.to_ascii_lowercase())
    } else {
        None
    }
}

/// The ASCII words of a text, joined by hyphens, if it has any.
pub(super) fn safe(text: &str) -> Option<String> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric());
    let mut name = words.filter(|word| !word.is_empty()).join("-");
    name.truncate(MAX_LENGTH);
    match name.trim_end_matches('-') {
        "" => None,
        name => Some(name.to_ascii_lowercase()),
    }
}

fn is_reserved(name: &str) -> bool {
    let is_device = matches!(
        name.as_bytes(),
        [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    is_device || RESERVED.contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_the_letter_or_the_title_made_safe() {
        for (title, name) in [
            ("A. Sum", "a"),
            ("B - Frog 2", "b"),
            ("C2. Hard Version", "c2"),
            ("Ex - Last", "ex"),
            ("D.Сумма", "d"),
            ("A Plus B", "a-plus-b"),
            ("A+B", "a-b"),
            ("A-B Problem", "a-b-problem"),
            ("U.S. Elections", "u-s-elections"),
            ("001 - Yokan Party（★4）", "001-yokan-party-4"),
            ("../../.bashrc\n\0", "bashrc"),
            ("CON", "con-2"),
            ("Build", "build-2"),
            ("두 수의 합", "1000"),
            (&"long ".repeat(99), &"long-".repeat(10)[..MAX_LENGTH]),
        ] {
            let found = candidates(title, "https://example.com/problem/1000?x").next();
            assert_eq!(found.as_deref(), Some(name), "{title}");
        }
        let names = candidates("", "").take(2).collect_vec();
        assert_eq!(names, ["problem", "problem-2"]);
    }
}
