//! Reads a package's files as people save them.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, ensure, Context, Result};
use itertools::Itertools;
use toolchains::{Compiler, Source};
use walkdir::WalkDir;

const BOM: &str = "\u{feff}";

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The text of a file, or `None` if there is no such file.
pub fn text(path: &Path) -> Result<Option<String>> {
    if !path.exists() {
        return Ok(None);
    }
    Ok(Some(tidy(&String::from_utf8_lossy(&bytes(path)?))))
}

/// What is in `folder`, sorted. A folder that is missing is empty.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = walk(WalkDir::new(folder).min_depth(1).max_depth(1));
    entries.collect()
}

/// The program that is the file or folder `path`.
pub fn source(path: &Path) -> Result<Source> {
    let parent = path.parent().filter(|_| !path.is_dir());
    let folder = parent.unwrap_or(path);
    let mut files = BTreeMap::new();
    for file in walk(WalkDir::new(path)) {
        let file = file?;
        if file.is_file() {
            // A shell stumbles over a CR, and javac over a BOM.
            let contents = String::from_utf8(bytes(&file)?);
            let contents =
                contents.map_or_else(|it| it.into_bytes(), |text| tidy(&text).into_bytes());
            files.insert(file.strip_prefix(folder)?.to_owned(), contents);
        }
    }
    Ok(Source {
        files,
        header_folders: vec![folder.to_owned()],
        ..Source::default()
    })
}

/// `path`, or a copy of it in the cache with no BOM and no CRLF, as a judge on Unix would store it.
pub fn tidied(path: &Path, compiler: &Compiler) -> Result<PathBuf> {
    let mut first_line = Vec::new();
    let read =
        File::open(path).and_then(|file| BufReader::new(file).read_until(b'\n', &mut first_line));
    read.with_context(|| format!("cannot read {}", path.display()))?;
    if !first_line.ends_with(b"\r\n") && !first_line.starts_with(BOM.as_bytes()) {
        return Ok(path.to_owned());
    }
    let Ok(text) = String::from_utf8(bytes(path)?) else {
        return Ok(path.to_owned());
    };
    let write = |folder: &Path| fs::write(folder.join("text"), tidy(&text));
    Ok(compiler.cached(("tidied", &text), write)?.join("text"))
}

fn tidy(text: &str) -> String {
    text.trim_start_matches(BOM).replace("\r\n", "\n")
}

/// The path from `root` to `path`, with `/` on every system.
pub fn name_in(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts.map(OsStr::display).join("/")
}

pub fn seconds(seconds: f64) -> Result<Duration> {
    ensure!(
        (0.001..=86_400.0).contains(&seconds),
        "a time of {seconds} s is not from 0.001 to 86400"
    );
    Ok(Duration::from_secs_f64(seconds))
}

fn walk(walk: WalkDir) -> impl Iterator<Item = Result<PathBuf>> {
    let is_auxiliary = |name: &OsStr| {
        name == "__pycache__" || matches!(name.as_encoded_bytes(), [b'.' | b'-', ..])
    };
    let entries = walk.follow_links(true).sort_by_file_name().into_iter();
    entries
        .filter_entry(move |entry| entry.depth() == 0 || !is_auxiliary(entry.file_name()))
        .map(|entry| Ok(entry.map_err(|error| anyhow!("{error}"))?.into_path()))
}
