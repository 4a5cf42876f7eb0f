//! The languages, and which files are in each.

use std::fmt;
use std::path::Path;

use itertools::Itertools;

/// A language that can be compiled or interpreted. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Python 2.
    Python2,
    /// Python 3, under CPython if that is installed.
    Python3,
    /// Python 3, under PyPy if that is installed.
    PyPy3,
    /// Java.
    Java,
    /// Rust.
    Rust,
    /// C.
    C,
    /// C++.
    Cpp,
}

impl Language {
    pub(super) const COUNT: usize = Self::Cpp as usize + 1;

    /// The language of a file, by its ending and, for Python, by its `#!` line.
    pub fn of_file(path: &Path, contents: &[u8]) -> Option<Self> {
        let names_python2 = || {
            let first_line = contents.split(|&byte| byte == b'\n').next();
            let line = String::from_utf8_lossy(first_line.unwrap_or_default());
            line.starts_with("#!") && line.contains("python2")
        };
        Some(match path.extension()?.to_str()? {
            "c" => Self::C,
            "cc" | "cpp" | "cxx" | "c++" | "cp" | "C" | "CC" | "CPP" => Self::Cpp,
            "rs" => Self::Rust,
            "java" => Self::Java,
            "py2" => Self::Python2,
            "py" if names_python2() => Self::Python2,
            "py" | "py3" => Self::Python3,
            _ => return None,
        })
    }

    /// The commonest language; of equally common ones, the last in this type.
    pub(super) fn prevailing(languages: impl Iterator<Item = Self>) -> Option<Self> {
        let counts = languages.counts().into_iter();
        let most = counts.max_by_key(|&(language, count)| (count, language));
        most.map(|(language, _)| language)
    }

    /// Whether a program in this language compiles the file `path`.
    pub(super) fn owns(self, path: &Path) -> bool {
        Self::of_file(path, b"").is_some_and(|language| {
            language == self
                || (language.is_python() && self.is_python())
                || (language, self) == (Self::C, Self::Cpp)
        })
    }

    pub(super) fn is_python(self) -> bool {
        matches!(self, Self::Python2 | Self::Python3 | Self::PyPy3)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Python2 => "Python 2",
            Self::Python3 | Self::PyPy3 => "Python 3",
            Self::Java => "Java",
            Self::Rust => "Rust",
            Self::C => "C",
            Self::Cpp => "C++",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_a_language_by_ending_and_first_line() {
        for (name, text, language) in [
            ("a.c", "", Some(Language::C)),
            ("a.C", "", Some(Language::Cpp)),
            ("a.c++", "", Some(Language::Cpp)),
            ("a.py", "#!/usr/bin/env python2\n", Some(Language::Python2)),
            ("a.py", "#!/bin/python3\n# python2", Some(Language::Python3)),
            ("a.cpp.disabled", "", None),
            ("a.h", "", None),
        ] {
            let found = Language::of_file(Path::new(name), text.as_bytes());
            assert_eq!(found, language, "{name}");
        }
    }
}
