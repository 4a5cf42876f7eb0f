//! What a compilation read, and whether it would read the same today.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use crate::build::contents;

/// The compiler's own headers change only with its version.
const SYSTEM_HEADERS: [&str; 2] = ["/usr/include", "/usr/lib"];

/// The files that a compiler says that it read.
pub(crate) struct Inputs {
    pub own: Vec<PathBuf>,
    system: Vec<PathBuf>,
}

impl Inputs {
    /// What the rules of a makefile depend on.
    pub fn from_rules(rules: &str) -> Self {
        let joined = rules.replace("\r\n", "\n").replace("\\\n", " ");
        let rules = joined.lines().filter(|line| !line.starts_with('#'));
        let names = rules
            .filter_map(|rule| Some(rule.split_once(": ")?.1))
            .join(" ");
        // No path holds a NUL, so it can stand for an escaped space.
        let names = names.replace("\\ ", "\0").replace("\\#", "#");
        let (system, own) = names
            .split_ascii_whitespace()
            .map(|name| PathBuf::from(name.replace('\0', " ").replace("$$", "$")))
            .unique()
            .partition(|path| SYSTEM_HEADERS.iter().any(|system| path.starts_with(system)));
        Self { own, system }
    }

    /// A name that changes when one of the files does, and when a header appears that would be
    /// found in place of one of them, or that `__has_include` would now see. `searched` are the
    /// folders that headers are looked for in, besides the one of the file that asks.
    ///
    /// To ask the preprocessor would be simpler, but takes a quarter of a second a program.
    pub fn fingerprint(&self, searched: &[PathBuf]) -> Option<String> {
        if self.own.is_empty() {
            return None;
        }
        let texts = contents(&self.own).ok()?;
        let all = self.own.iter().chain(&self.system);
        let names: BTreeSet<&Path> = all
            .flat_map(|path| tails(path))
            .chain(texts.iter().flat_map(|text| names_asked_for(text)))
            .collect();
        let beside = self.own.iter().filter_map(|file| file.parent());
        let folders = beside.chain(searched.iter().map(PathBuf::as_path)).unique();
        let findable = folders.flat_map(|folder| present_in(folder, &names));
        Some(cache::fingerprint((&texts, findable.collect_vec())))
    }
}

/// Each name that `path` could have been included by: `a/b.h` and `b.h` for `/a/b.h`.
fn tails(path: &Path) -> impl Iterator<Item = &Path> {
    let folders = path.ancestors().skip(1);
    folders.filter_map(|folder| path.strip_prefix(folder).ok())
}

/// The pieces between quotes or angle brackets on the lines that say `include`, and some more.
fn names_asked_for(text: &[u8]) -> impl Iterator<Item = &Path> {
    let lines = text.utf8_chunks().flat_map(|chunk| chunk.valid().lines());
    let asking = lines.filter(|line| line.contains("include"));
    asking.flat_map(|line| line.split(['"', '<', '>']).map(Path::new))
}

/// The names that are files in `folder`. One listing rules out nearly all of them.
fn present_in(folder: &Path, names: &BTreeSet<&Path>) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    // Some file systems ignore case.
    let listed: HashSet<_> = entries
        .map(|it| it.file_name().to_ascii_lowercase())
        .collect();
    let may_be_there = |name: &&&Path| match name.components().next() {
        Some(Component::Normal(first)) => listed.contains(&first.to_ascii_lowercase()),
        _ => true,
    };
    let files = names.iter().filter(may_be_there).map(|it| folder.join(it));
    files.filter(|file| file.is_file()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_names_in_a_make_rule() {
        let rules = "a.exe: /my\\ code/a.cpp /usr/include/stdio.h \\\n /p$$linux/\\#1.h\n\n/b.h:\nb.o: /b.c\n";
        let names = ["/my code/a.cpp", "/p$linux/#1.h", "/b.c"];
        assert_eq!(Inputs::from_rules(rules).own, names.map(PathBuf::from));
    }

    #[test]
    fn only_a_file_that_could_be_included_changes_the_fingerprint() {
        let root = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
            path
        };
        let source = "#include VALUE\n#if __has_include(\"../debug.h\")\n#endif";
        let inputs = Inputs {
            own: vec![write("own/a.c", source), write("far/lib/value.h", "")],
            system: vec!["/usr/include/bits/stdc++.h".into()],
        };
        let fingerprint = || inputs.fingerprint(&[root.path().join("near")]).unwrap();
        for (name, matters) in [
            ("own/b.c", false),
            ("near/bits/other.h", false),
            ("near/lib/value.h", true),
            ("own/lib/value.h", true),
            ("near/bits/stdc++.h", true),
            ("debug.h", true),
        ] {
            let before = fingerprint();
            write(name, "");
            assert_eq!(fingerprint() != before, matters, "{name}");
        }
    }
}
