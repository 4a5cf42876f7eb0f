//! The table of languages: which files are in each, and what builds them.

use std::fmt;
use std::path::Path;

use itertools::Itertools;

/// A language that can be compiled or interpreted. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Language {
    /// JavaScript, under Node.js.
    JavaScript,
    /// Python 2.
    Python2,
    /// Python 3, under CPython if that is installed.
    Python3,
    /// Python 3, under PyPy if that is installed.
    PyPy3,
    /// Java.
    Java,
    /// Kotlin, on the JVM.
    Kotlin,
    /// Go.
    Go,
    /// Rust.
    Rust,
    /// C.
    C,
    /// C++.
    Cpp,
}

/// All that differs between two languages that are built in the same way.
pub(crate) struct Row {
    pub language: Language,
    name: &'static str,
    /// Its code in Kattis's package format.
    code: &'static str,
    endings: &'static [&'static str],
    pub recipe: Recipe,
    /// The variable of the environment that may hold another command.
    pub variable: Option<&'static str>,
    /// The first of these that works is used.
    pub commands: &'static [&'static str],
    /// What makes the command print its version. With none, its file's date stands for that.
    pub version_query: &'static [&'static str],
    /// Where none is declared, code is built in the first of these that accepts it.
    pub versions: &'static [&'static str],
}

/// A way to build.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Recipe {
    Gcc,
    Rustc,
    Go,
    Javac,
    Kotlinc,
    Python,
    Node,
}

/// A version manager's stand-in for an interpreter is slow to start, so the real one is asked for.
const PYTHON_QUERY: &[&str] = &[
    "-c",
    "import sys; print(sys.executable); print(sys.version)",
];
const NODE_QUERY: &[&str] = &["-p", "process.execPath + '\\n' + process.version"];
/// On Windows, `python3` is often only an advertisement for the real one.
const CPYTHON_FIRST: &[&str] = if cfg!(windows) {
    &["python", "py", "python3", "pypy3"]
} else {
    &["python3", "pypy3"]
};
const PYPY_FIRST: &[&str] = if cfg!(windows) {
    &["pypy3", "python", "py", "python3"]
} else {
    &["pypy3", "python3"]
};

pub(crate) const TABLE: [Row; 10] = [
    Row {
        language: Language::C,
        name: "C",
        code: "c",
        endings: &["c"],
        recipe: Recipe::Gcc,
        variable: Some("CC"),
        commands: &["gcc", "cc"],
        version_query: &["--version"],
        versions: &["17", "23"],
    },
    Row {
        language: Language::Cpp,
        name: "C++",
        code: "cpp",
        endings: &["cc", "cpp", "cxx", "c++", "cp", "C"],
        recipe: Recipe::Gcc,
        variable: Some("CXX"),
        commands: &["g++", "c++"],
        version_query: &["--version"],
        // None is skipped, since an older one may accept the same code and give it another meaning.
        versions: &["23", "20", "17", "14"],
    },
    Row {
        language: Language::Go,
        name: "Go",
        code: "go",
        endings: &["go"],
        recipe: Recipe::Go,
        variable: None,
        commands: &["go"],
        version_query: &["version"],
        versions: &[],
    },
    Row {
        language: Language::Java,
        name: "Java",
        code: "java",
        endings: &["java"],
        recipe: Recipe::Javac,
        variable: None,
        commands: &["javac"],
        version_query: &["-version"],
        versions: &[],
    },
    Row {
        language: Language::JavaScript,
        name: "JavaScript",
        code: "javascript",
        endings: &["js", "cjs", "mjs"],
        recipe: Recipe::Node,
        variable: None,
        commands: &["node", "nodejs"],
        version_query: NODE_QUERY,
        versions: &[],
    },
    Row {
        language: Language::Kotlin,
        name: "Kotlin",
        code: "kotlin",
        endings: &["kt"],
        recipe: Recipe::Kotlinc,
        variable: None,
        commands: &[if cfg!(windows) {
            "kotlinc.bat"
        } else {
            "kotlinc"
        }],
        // It would take seconds to say.
        version_query: &[],
        versions: &[],
    },
    Row {
        language: Language::Python3,
        name: "Python 3",
        code: "python3",
        endings: &["py", "py3"],
        recipe: Recipe::Python,
        variable: None,
        commands: CPYTHON_FIRST,
        version_query: PYTHON_QUERY,
        versions: &[],
    },
    Row {
        language: Language::PyPy3,
        name: "Python 3",
        code: "python3",
        endings: &[],
        recipe: Recipe::Python,
        variable: None,
        commands: PYPY_FIRST,
        version_query: PYTHON_QUERY,
        versions: &[],
    },
    Row {
        language: Language::Python2,
        name: "Python 2",
        code: "python2",
        endings: &["py2"],
        recipe: Recipe::Python,
        variable: None,
        commands: &["pypy", "python2"],
        version_query: PYTHON_QUERY,
        versions: &[],
    },
    Row {
        language: Language::Rust,
        name: "Rust",
        code: "rust",
        endings: &["rs"],
        recipe: Recipe::Rustc,
        variable: Some("RUSTC"),
        commands: &["rustc"],
        version_query: &["--version", "--verbose"],
        versions: &["2021", "2024"],
    },
];

impl Language {
    /// The language of a file, by its ending and, for Python, by its `#!` line.
    pub fn of_file(path: &Path, contents: &[u8]) -> Option<Self> {
        let with_ending = |ending: &str| TABLE.iter().find(|row| row.endings.contains(&ending));
        let ending = path.extension()?.to_str()?;
        let row = with_ending(ending).or_else(|| with_ending(&ending.to_ascii_lowercase()))?;
        let first_line = contents.split(|&byte| byte == b'\n').next();
        let first_line = String::from_utf8_lossy(first_line.unwrap_or_default());
        if ending == "py" && first_line.starts_with("#!") && first_line.contains("python2") {
            return Some(Self::Python2);
        }
        Some(row.language)
    }

    /// The language with this code in Kattis's package format, such as `cpp`.
    pub fn from_code(code: &str) -> Option<Self> {
        let row = TABLE.iter().find(|row| row.code == code)?;
        Some(row.language)
    }

    /// Its code in Kattis's package format.
    pub fn code(self) -> &'static str {
        self.row().code
    }

    /// Whether a program of several files starts from this one unless another is named: it is in
    /// this language, and is called `main` or `__main__` in any letter case.
    pub fn is_usual_entry(self, path: &Path) -> bool {
        let stem = path.file_stem().unwrap_or_default();
        self.owns(path) && (stem == "__main__" || stem.eq_ignore_ascii_case("main"))
    }

    /// Whether a program in this language compiles the file `path`.
    pub fn owns(self, path: &Path) -> bool {
        Self::of_file(path, b"").is_some_and(|language| {
            language == self
                || [language, self].map(|it| it.row().recipe) == [Recipe::Python; 2]
                || (language, self) == (Self::C, Self::Cpp)
        })
    }

    /// The commonest language; of equally common ones, the last in this type.
    pub(crate) fn prevailing(languages: impl Iterator<Item = Self>) -> Option<Self> {
        let counts = languages.counts().into_iter();
        let most = counts.max_by_key(|&(language, count)| (count, language));
        most.map(|(language, _)| language)
    }

    pub(crate) fn all_names() -> String {
        TABLE.iter().map(|row| row.name).dedup().join(", ")
    }

    pub(crate) fn row(self) -> &'static Row {
        let row = TABLE.iter().find(|row| row.language == self);
        row.expect("every language has a row")
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.row().name)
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
            ("A.CPP", "", Some(Language::Cpp)),
            ("A.PY", "", Some(Language::Python3)),
            ("a.kt", "", Some(Language::Kotlin)),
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
