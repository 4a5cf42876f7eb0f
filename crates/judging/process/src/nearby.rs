//! Makes a new working folder look like ours, for the relative paths inside a command such as
//! `sh -c ./a.out`, and for those that a program opens by itself.
//!
//! Small files are copied, so that a program can write over its copy. The rest are linked.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::view::View;
use crate::{scratch, sys};

const LARGEST_COPY_BYTES: u64 = 64 << 10;

/// The entries of a folder that may be shown, the newest first.
pub(crate) struct Listing {
    pub folder: PathBuf,
    entries: Vec<Entry>,
}

struct Entry {
    name: OsString,
    /// Enough to mention it by: `java Main` needs `Main$1.class`.
    first_word: String,
    modified: Option<SystemTime>,
    is_copied: bool,
}

impl Listing {
    pub fn of(folder: &Path, view: &View) -> Self {
        let entry = |found: fs::DirEntry| {
            let path = found.path().canonicalize().ok()?;
            let metadata = path.metadata().ok()?;
            let is_file = metadata.is_file();
            if scratch::is(&path) || (is_file && view.hides(&path, &metadata)) {
                return None;
            }
            let name = found.file_name();
            let first_word = words(&name.to_string_lossy())
                .next()
                .unwrap_or_default()
                .to_owned();
            Some(Entry {
                name,
                first_word,
                modified: metadata.modified().ok(),
                is_copied: is_file
                    && metadata.len() <= LARGEST_COPY_BYTES
                    && !sys::is_executable(&metadata),
            })
        };
        let found = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut entries: Vec<Entry> = found.filter_map(entry).collect();
        entries.sort_by_key(|entry| Reverse(entry.modified));
        Self {
            folder: folder.to_owned(),
            entries,
        }
    }

    /// Puts the `newest` entries in `target`, and those that the `command` mentions. What is there
    /// already stays.
    pub fn show_in(&self, target: &Path, newest: usize, command: &str) {
        for (entry, _) in self
            .choose(newest, command)
            .filter(|&(_, is_shown)| is_shown)
        {
            let (from, to) = (self.folder.join(&entry.name), target.join(&entry.name));
            let shown = if entry.is_copied {
                copy_to_new(&from, &to)
            } else {
                sys::link(&from, &to)
            };
            if let Err(error) = shown {
                log::debug!("{} is not in the working folder: {error}", from.display());
            }
        }
    }

    /// Whether what a program `said` names an entry that [`Self::show_in`] leaves out.
    pub fn is_missed(&self, newest: usize, command: &str, said: &str) -> bool {
        let said: HashSet<&str> = words(said).collect();
        let mut left_out = self
            .choose(newest, command)
            .filter(|&(_, is_shown)| !is_shown);
        // A name such as `a` or `1` is in any text.
        left_out.any(|(entry, _)| entry.first_word.len() > 2 && said.contains(&*entry.first_word))
    }

    /// Each entry, with whether it is shown.
    fn choose<'a>(
        &'a self,
        newest: usize,
        command: &'a str,
    ) -> impl Iterator<Item = (&'a Entry, bool)> {
        let mentioned: HashSet<&str> = words(command).collect();
        let ranked = self.entries.iter().enumerate();
        ranked.map(move |(rank, it)| (it, rank < newest || mentioned.contains(&*it.first_word)))
    }
}

fn copy_to_new(from: &Path, to: &Path) -> io::Result<()> {
    let bytes = fs::read(from)?;
    File::create_new(to)?.write_all(&bytes)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    pieces.filter(|piece| !piece.is_empty())
}
