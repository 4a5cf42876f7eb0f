//! The files that a contestant must not read.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::names::{Kind, Name};
use super::CaseFiles;

impl CaseFiles {
    /// The input and the answer, as far as it has them.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let paths = [&self.input].into_iter().chain(&self.answer);
        paths
            .map(PathBuf::as_path)
            .filter(|path| !path.as_os_str().is_empty())
    }
}

/// The files of `cases`, and those beside them that are named as cases and answers are. A solution
/// may lie in the same folder, so the folder itself cannot be hidden.
pub fn case_secrets<'a>(cases: impl IntoIterator<Item = &'a CaseFiles>) -> Vec<PathBuf> {
    let played: Vec<&Path> = cases.into_iter().flat_map(CaseFiles::paths).collect();
    let name_of = |path: &Path| Name::of(path.file_name().unwrap_or_default());
    let names: Vec<Name> = played.iter().map(|path| name_of(path)).collect();
    let stems: HashSet<&str> = names.iter().map(Name::stem).collect();
    let endings: HashSet<&str> = names.iter().map(Name::ending).collect();
    let is_secret = |path: &PathBuf| {
        let name = name_of(path);
        let is_alike = stems.contains(name.stem()) || endings.contains(name.ending());
        let is_case = matches!(name.kind(), Kind::Input | Kind::Answer) && is_alike;
        // `b.out` may be what a compiler wrote.
        (is_case || name.ending() == "interaction") && process::is_plain_file(path)
    };
    let folders: BTreeSet<&Path> = played.iter().filter_map(|path| path.parent()).collect();
    let listings = folders
        .into_iter()
        .filter_map(|folder| fs::read_dir(folder.join(".")).ok());
    let beside = listings.flatten().flatten().map(|entry| entry.path());
    let played = played.iter().map(|path| path.to_path_buf());
    played.chain(beside.filter(is_secret)).collect()
}
