//! Reads a package's files as people save them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, ensure, Context, Result};
use itertools::Itertools;
use runner::text;
use toolchains::Source;
use walkdir::WalkDir;

const MAX_SETTINGS_MIB: u64 = 4;
const MAX_PROGRAM_MIB: u64 = 256;
const MAX_PROGRAM_ENTRIES: usize = 10_000;

/// The text of a file of settings, or `None` if there is no such file.
pub fn text(path: &Path) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    let name = path.file_name().unwrap_or_default().display();
    ensure!(
        path.is_file() && path.metadata()?.len() <= MAX_SETTINGS_MIB << 20,
        "{name} is not a file of up to {MAX_SETTINGS_MIB} MiB"
    );
    let bytes = text::read(path).with_context(|| format!("cannot read {name}"))?;
    Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
}

/// What is in `folder`, sorted. A folder that is missing is empty.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    walk(WalkDir::new(folder).min_depth(1).max_depth(1)).collect()
}

/// The program that is the file or folder `path`.
pub fn source(path: &Path) -> Result<Source> {
    let folder = match path.parent() {
        Some(parent) if !path.is_dir() => parent,
        _ => path,
    };
    let (mut files, mut bytes) = (BTreeMap::new(), 0);
    for (count, file) in walk(WalkDir::new(path)).enumerate() {
        let file = file?;
        bytes += file.metadata()?.len();
        ensure!(
            count < MAX_PROGRAM_ENTRIES && bytes <= MAX_PROGRAM_MIB << 20,
            "{} is a program of over {MAX_PROGRAM_MIB} MiB or {MAX_PROGRAM_ENTRIES} files",
            path.display()
        );
        if file.is_file() {
            // A shell stumbles over a CR, and javac over a BOM.
            let read = text::read(&file).with_context(|| format!("cannot read {}", file.display()));
            let contents = text::with_plain_line_ends(read?);
            files.insert(file.strip_prefix(folder)?.to_owned(), contents);
        }
    }
    Ok(Source {
        files,
        ..Source::default()
    })
}

/// The C and C++ headers that are directly in `folder`.
pub fn headers(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut headers = BTreeMap::new();
    for path in entries(folder)? {
        if has_ending(&path, &["h", "hh", "hpp"]) {
            headers.append(&mut source(&path)?.files);
        }
    }
    Ok(headers)
}

pub fn existing(path: PathBuf) -> Option<PathBuf> {
    if path.exists() {
        Some(path)
    } else {
        None
    }
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let ending = path.extension().unwrap_or_default();
    endings.iter().any(|it| ending.eq_ignore_ascii_case(it))
}

/// The path from `root` to `path`, with `/` on every system.
pub fn name_in(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts.map(OsStr::display).join("/")
}

/// The file that a package's settings call `name`.
pub fn inside(root: &Path, name: &str) -> Result<PathBuf> {
    let mut parts = Path::new(name).components();
    ensure!(
        parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir)),
        "{name} is not a path inside the package"
    );
    Ok(root.join(name))
}

pub fn seconds(seconds: f64) -> Result<Duration> {
    ensure!(
        (0.001..=86_400.0).contains(&seconds),
        "a time of {seconds} s is not from 0.001 to 86400"
    );
    Ok(Duration::from_secs_f64(seconds))
}

fn walk(walk: WalkDir) -> impl Iterator<Item = Result<PathBuf>> {
    let is_auxiliary = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        name == "__pycache__" || matches!(name.as_encoded_bytes(), [b'.' | b'-', ..])
    };
    let entries = walk.follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(move |it| it.depth() == 0 || !is_auxiliary(it.path()));
    entries.filter_map(move |entry| match entry {
        Ok(entry) => Some(Ok(entry.into_path())),
        Err(error) => match error.path() {
            // An editor's lock is such a link.
            Some(link) if link.is_symlink() && is_auxiliary(link) => None,
            Some(link) if link.is_symlink() && !link.exists() => {
                Some(Err(anyhow!("the link {} is broken", link.display())))
            }
            _ => Some(Err(anyhow!("{error}"))),
        },
    })
}
