//! Finds files in `data/` that look like cases or settings, but that the format passes over.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use runner::{CaseFinder, Unjudged};

use crate::package::Case;
use crate::read::files;
use crate::remark::{Remark, Severity, Topic};

const NAMED_FILES: usize = 3;

/// That `file`, which is not read, is named like settings.
pub fn settings(root: &Path, file: &Path) -> Option<Remark> {
    if !files::has_ending(file, &["yaml", "yml"]) {
        return None;
    }
    let name = files::name_in(root, file);
    let text = format!("{name} is not read: it is named for no case and no group");
    Some(Severity::Unchecked.on(Topic::Judging, text))
}

/// What in `path`, an entry of `data/`, would be a case anywhere else, but is none of the `cases`.
pub fn cases(root: &Path, path: &Path, cases: &[Case]) -> Option<Remark> {
    if !path.is_dir() && !files::has_ending(path, &["in"]) {
        return None;
    }
    let own_files = cases.iter().filter_map(|case| case.files.as_deref());
    let mut finder = own_files.fold(CaseFinder::default(), CaseFinder::skipping);
    let played: HashSet<_> = cases.iter().map(|case| &case.input).collect();
    let text = match finder.find(path) {
        Ok(found) => {
            let inputs = found.into_iter().map(|case| case.input);
            let unplayed = inputs.filter(|it| !played.contains(it) && !is_illustration(it));
            let names = unplayed.map(|it| files::name_in(root, &it)).collect_vec();
            if names.is_empty() {
                return None;
            }
            let names = first_few(&names);
            format!("not played: {names}; a case is NAME.in in data/sample or data/secret")
        }
        Err(Unjudged::Case { path: file, cause }) if file != path && !is_illustration(&file) => {
            format!("{}: {cause}", files::name_in(root, &file))
        }
        // There is nothing like a case in it.
        Err(_) => return None,
    };
    Some(Severity::Unchecked.on(Topic::Cases, text))
}

pub fn first_few(names: &[String]) -> String {
    let more = if names.len() > NAMED_FILES {
        " and more"
    } else {
        ""
    };
    names.iter().take(NAMED_FILES).join(", ") + more
}

/// A file may be there only to be shown, and so may a whole sample that has no input.
fn is_illustration(file: &Path) -> bool {
    if files::has_ending(file, &["statement", "download"]) {
        return true;
    }
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let base: PathBuf = file.with_file_name(name.split('.').next().unwrap_or_default());
    let mut shown = ["interaction", "in.statement"].into_iter();
    !files::has_ending(file, &["in"]) && shown.any(|it| base.with_extension(it).exists())
}
