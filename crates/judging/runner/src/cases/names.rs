//! What a name says about a file, in any letter case. Nothing here does I/O.
//!
//! A word of the name marks an input or an answer, and the answer's name is the input's with that
//! word exchanged: `1.in` and `1.out`, `in1.txt` and `out1.txt`, `task.in.1` and `task.out.1`.

use std::ffi::OsStr;
use std::ops::Range;

use itertools::{iproduct, Itertools};

pub(super) const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];
/// The best first: an `out` beside an `ans` is the contestant's own.
pub(super) const ANSWER_WORDS: [&str; 8] = [
    "ans", "a", "answer", "answers", "expected", "out", "output", "outputs",
];
/// Programs, documents and settings. A file of any other kind may be a case.
const OTHER_ENDINGS: &str = "c cc cpp cxx h hpp rs py java kt go js sh class exe o \
    md pdf tex html png jpg svg toml yaml yml lock interaction";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Input,
    Answer,
    /// It may be a case, but does not say so.
    Unmarked,
    Other,
}

/// A file's name in lower case.
pub(super) struct Name(String);

impl Name {
    pub fn of(name: &OsStr) -> Self {
        Self(name.to_string_lossy().to_lowercase())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn kind(&self) -> Kind {
        // `a.out` is what a compiler writes. It is still the answer of an `a.in`.
        if self.0 == "a.out" || OTHER_ENDINGS.split(' ').contains(self.ending()) {
            return Kind::Other;
        }
        match self.marker() {
            Some(word) if INPUT_WORDS.contains(&&self.0[word.clone()]) => Kind::Input,
            Some(_) => Kind::Answer,
            None => Kind::Unmarked,
        }
    }

    /// The names that this input's answer may have, the best first.
    pub fn answers(&self) -> Vec<String> {
        let bare = self.without_txt();
        let mut frames = Vec::new();
        if let Some(word) = self.marker() {
            frames.push((bare[..word.start].to_owned(), &bare[word.end..]));
        }
        frames.push((format!("{}.", self.0), ""));
        frames.push((format!("{}.", self.without_ending()), ""));
        iproduct!(ANSWER_WORDS, &frames, ["", ".txt"])
            .filter(|(word, (before, after), _)| {
                *word != "a" || (before.ends_with('.') && after.is_empty())
            })
            .map(|(word, (before, after), txt)| format!("{before}{word}{after}{txt}"))
            .collect()
    }

    /// What follows the last dot, if there is one.
    pub fn ending(&self) -> &str {
        self.0.rsplit_once('.').map_or("", |(_, ending)| ending)
    }

    /// A number is no ending: `test.1` and `test.2` are different cases.
    pub fn without_ending(&self) -> &str {
        self.stems().nth(1).unwrap_or(&self.0)
    }

    /// The name, and then the name less one more ending each time.
    pub fn stems(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.as_str()), |name| match name.rsplit_once('.')? {
            (_, ending) if ending.starts_with(|it: char| it.is_ascii_digit()) => None,
            (stem, _) => Some(stem),
        })
    }

    /// The name without any of its endings.
    pub fn stem(&self) -> &str {
        self.stems().last().unwrap_or_default()
    }

    pub fn has_number(&self) -> bool {
        self.0.contains(|it: char| it.is_ascii_digit())
    }

    /// The name without its endings and digits, which the cases of a series share.
    pub fn series(&self) -> String {
        self.stem().replace(|it: char| it.is_ascii_digit(), "")
    }

    /// Whether it has an input's ending under another, as `2.in.gz` does.
    pub fn is_wrapped_input(&self) -> bool {
        self.0.contains(".in.")
    }

    /// Windows adds `.txt` unasked.
    fn without_txt(&self) -> &str {
        self.0.strip_suffix(".txt").unwrap_or(&self.0)
    }

    /// The last word that marks an input or an answer, unless an unknown ending follows it.
    fn marker(&self) -> Option<Range<usize>> {
        let bare = self.without_txt();
        let mut end = bare.len();
        for word in bare.rsplit(|it: char| !it.is_ascii_alphabetic()) {
            if word.is_empty() {
                continue;
            }
            let start = bare[..end].rfind(word)?;
            let is_ending = bare[..start].ends_with('.');
            let is_marker = match word {
                "a" => is_ending && start + 1 == bare.len(),
                _ => INPUT_WORDS.contains(&word) || ANSWER_WORDS.contains(&word),
            };
            if is_marker {
                return Some(start..start + word.len());
            }
            // COCI numbers its cases as `task.in.1a`, so a letter after a digit is no ending.
            if is_ending {
                return None;
            }
            end = start;
        }
        None
    }
}
