//! Finds cases and their answer files on disk.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::unjudged::Unjudged;

/// Files that sit beside cases without being cases.
const COMPANION_EXTENSIONS: [&str; 5] = ["ans", "a", "out", "interaction", "md"];

/// The files of one case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CaseFiles {
    /// What the contestant or the interactor reads.
    pub input: PathBuf,
    /// The expected output, or whatever else the judge needs to know.
    pub answer: Option<PathBuf>,
}

impl CaseFiles {
    /// `input`, and the first of `NAME.ans`, `NAME.a` and `NAME.out` that is beside it.
    pub fn beside(input: impl Into<PathBuf>) -> Self {
        Self::with_answer_among(input.into(), &["ans", "a", "out"])
    }

    pub(crate) fn with_answer_among(input: PathBuf, extensions: &[&str]) -> Self {
        // The NAME of `test.1` may be `test.1` as well as `test`.
        let added = extensions.iter().map(|it| input.with_added_extension(it));
        let answer = added
            .chain(extensions.iter().map(|it| input.with_extension(it)))
            .find(|answer| *answer != input && answer.is_file());
        Self { input, answer }
    }
}

/// The cases that `path` names, in order: itself, unless it is a folder.
///
/// A folder gives every `.in` file below it. If it has none, it gives every file but `.ans`, `.a`,
/// `.out`, `.interaction` and `.md`. Hidden files and links to folders are left out.
pub fn find_cases(path: &Path) -> Result<Vec<PathBuf>, Unjudged> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .min_depth(1)
        .into_iter()
        .filter_entry(is_shown)
    {
        let file = entry
            .map_err(|error| Unjudged::case(path, format!("cannot read the folder: {error}")))?
            .into_path();
        // A broken link stays, to be reported rather than skipped.
        if file.is_file() || !file.exists() {
            files.push(file);
        }
    }
    let has_extension = |file: &Path, wanted: &str| file.extension().is_some_and(|it| it == wanted);
    if files.iter().any(|file| has_extension(file, "in")) {
        files.retain(|file| has_extension(file, "in"));
    }
    files.retain(|file| {
        !COMPANION_EXTENSIONS
            .iter()
            .any(|it| has_extension(file, it))
    });
    if files.is_empty() {
        return Err(Unjudged::case(path, "the folder holds no case files"));
    }
    files.sort();
    Ok(files)
}
