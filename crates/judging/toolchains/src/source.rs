//! The files of one program, and how its owner wants it built.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use runner::text::{decode, with_plain_line_ends};
use runner::Limits;

use crate::{script, Language};

const HEADER_ENDINGS: [&str; 4] = ["h", "hh", "hpp", "hxx"];

/// The files of one program, apart from any folder.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Each file's contents, by its relative path.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The language, if the files' endings are not to decide.
    pub language: Option<Language>,
    /// The file, in any subfolder, or the JVM's class to start from, if it is not the usual one.
    pub entry: Option<String>,
    /// How they are built.
    pub options: BuildOptions,
}

/// How a program is built, wherever its files are.
#[derive(Clone, Debug, Default)]
pub struct BuildOptions {
    /// The one version of the language to build in: a standard of C or C++ such as `17`, an edition
    /// of Rust, or a release of Java. Other languages have only the version that is installed.
    pub version: Option<String>,
    /// Whether `ONLINE_JUDGE` is set: as a macro, a `cfg` of Rust or a property of the JVM.
    pub online_judge: bool,
    /// Further folders to search for C and C++ headers.
    pub header_folders: Vec<PathBuf>,
    /// Files and folders that the build must not read.
    pub hidden: Vec<PathBuf>,
    /// What a step of the build may use, if not 60 s and 2 GiB.
    pub limits: Option<Limits>,
    /// The stack in MiB, if not 256, on Windows, where it is fixed in the executable.
    pub stack_mib: Option<u64>,
}

impl Source {
    /// Whether scripts named `build` and `run` take the place of a compiler.
    pub fn has_scripts(&self) -> bool {
        ["build", "run"]
            .iter()
            .any(|name| self.files.contains_key(Path::new(name)))
    }

    /// The language given, or else the one that most files are in.
    pub fn language(&self) -> Option<Language> {
        let languages = self.files.iter();
        let languages = languages.filter_map(|(path, text)| Language::of_file(path, text));
        self.language.or_else(|| Language::prevailing(languages))
    }

    /// Writes the files into `folder`: code in UTF-8 with no BOM, and scripts with no CRLF.
    pub fn write_to(&self, folder: &Path) -> io::Result<()> {
        self.write_each(folder, |path, contents| fs::write(path, contents))
    }

    pub(crate) fn write_each(
        &self,
        folder: &Path,
        write: fn(&Path, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        for (name, contents) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut text = Vec::new();
            decode(&contents[..]).read_to_end(&mut text)?;
            if script::is_script(&text) {
                write(&path, &with_plain_line_ends(text))?;
            } else if is_code(name) {
                write(&path, &text)?;
            } else {
                write(&path, contents)?;
            }
        }
        Ok(())
    }

    /// The files to compile. The one to start from comes first.
    pub(crate) fn units(&self, language: Language) -> Vec<&Path> {
        let names = self.files.keys().map(PathBuf::as_path);
        let mut units: Vec<_> = names.filter(|name| language.owns(name)).collect();
        units.sort_by_key(|&name| {
            let is_not_dunder = name.file_stem().is_some_and(|stem| stem != "__main__");
            let depth = name.components().count();
            let is_usual = language.is_usual_entry(name);
            (!self.is_entry(name), !is_usual, depth, is_not_dunder)
        });
        units
    }

    pub(crate) fn is_entry(&self, name: &Path) -> bool {
        let entry = self.entry.as_deref().map(|it| it.trim_start_matches("./"));
        entry.map(Path::new) == Some(name)
    }
}

fn is_code(name: &Path) -> bool {
    let ending = name.extension().unwrap_or_default();
    Language::of_file(name, b"").is_some() || HEADER_ENDINGS.iter().any(|it| ending == *it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_comes_first_and_then_the_nearest_main() {
        for (names, entry, first) in [
            ("a.py jury/main.py", None, "jury/main.py"),
            ("Main.py jury/__main__.py", None, "Main.py"),
            ("Main.py __main__.py", None, "__main__.py"),
            ("a/a.py b.py main.txt", None, "b.py"),
            ("main.py jury/b.py", Some("./jury/b.py"), "jury/b.py"),
        ] {
            let source = Source {
                files: names.split(' ').map(|it| (it.into(), vec![])).collect(),
                entry: entry.map(str::to_owned),
                ..Source::default()
            };
            assert_eq!(source.units(Language::Python3)[0], Path::new(first));
        }
    }
}
