//! Reads the programs that `problem.xml` names, each in the language and version that it declares.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toolchains::{Language, Source};

use super::xml::Element;
use crate::read::files;

pub struct Programs<'a> {
    root: &'a Path,
    /// The resources that a program may include or import, such as `testlib.h`.
    resources: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Programs<'a> {
    pub fn read(root: &'a Path, problem: Element) -> Result<Self> {
        let mut resources = files::headers(&root.join("files"))?;
        for resource in problem.all("files/resources/file") {
            let path = files::inside(root, resource.required("path")?)?;
            if files::has_ending(&path, &["h", "hpp", "py"]) && path.exists() {
                resources.append(&mut files::source(&path)?.files);
            }
        }
        Ok(Self { root, resources })
    }

    /// The program whose `<source>` is in `owner`.
    pub fn source(&self, owner: Element) -> Result<Source> {
        let element = owner.one("source")?;
        let path = files::inside(self.root, element.required("path")?)?;
        let mut source = files::source(&path)?;
        source.options.online_judge = true;
        let Some(language) = source.language() else {
            return Ok(source);
        };
        let (language, version) = declared(language, element.attribute("type").unwrap_or_default());
        source.language = Some(language);
        source.options.version = version.map(str::to_owned);
        source.entry = source
            .files
            .keys()
            .next()
            .map(|it| it.display().to_string());
        let mut files = self.resources.clone();
        files.append(&mut files::headers(path.parent().unwrap_or(self.root))?);
        files.append(&mut source.files);
        Ok(Source { files, ..source })
    }
}

/// The language and version that `kind` gives to a file whose ending says `language`.
fn declared(language: Language, kind: &str) -> (Language, Option<&str>) {
    let ending_among = |versions: &[&'static str]| {
        let mut versions = versions.iter().copied();
        versions.find(|version| kind.ends_with(version))
    };
    match language {
        Language::Python3 if matches!(kind, "python.2" | "python.pypy2") => {
            (Language::Python2, None)
        }
        Language::Python3 if kind.contains("pypy") => (Language::PyPy3, None),
        Language::C | Language::Cpp if kind.starts_with("cpp.") => {
            (Language::Cpp, cpp_standard(kind))
        }
        Language::C if kind.starts_with("c.") => (language, Some("11")),
        Language::Java => (language, ending_among(&["8", "11", "17", "21"])),
        Language::Rust => (language, ending_among(&["2018", "2021", "2024"])),
        _ => (language, None),
    }
}

/// It follows the compiler's name: `cpp.gcc11-64-winlibs-g++20`, `cpp.clang++17-diagnose`.
fn cpp_standard(kind: &str) -> Option<&str> {
    let (_, rest) = kind.rsplit_once("++").or(kind.split_once("ms20"))?;
    match rest.get(..2)? {
        "0x" => Some("11"),
        year => year.parse::<u8>().ok().and(Some(year)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_names_a_language_and_its_version() {
        let cpp = Language::Cpp;
        for (by_ending, kind, expected) in [
            (cpp, "cpp.g++17", (cpp, Some("17"))),
            (cpp, "cpp.gcc11-64-winlibs-g++20", (cpp, Some("20"))),
            (cpp, "cpp.gcc14-64-msys2-g++23", (cpp, Some("23"))),
            (cpp, "cpp.ms2017", (cpp, Some("17"))),
            (cpp, "cpp.clang++17-diagnose", (cpp, Some("17"))),
            (cpp, "cpp.g++0x", (cpp, Some("11"))),
            (cpp, "cpp.g++", (cpp, None)),
            (Language::C, "cpp.g++11", (cpp, Some("11"))),
            (Language::Java, "java11", (Language::Java, Some("11"))),
            (Language::Rust, "rust2021", (Language::Rust, Some("2021"))),
            (Language::Python3, "python.2", (Language::Python2, None)),
            (
                Language::Python3,
                "python.pypy3-64",
                (Language::PyPy3, None),
            ),
        ] {
            assert_eq!(declared(by_ending, kind), expected, "{kind}");
        }
    }
}
