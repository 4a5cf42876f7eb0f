//! Makes a new working folder look like ours, for the relative paths inside a command such as
//! `sh -c ./a.out`, and for those that a program opens by itself.
//!
//! Small files are copied, so that a program can write over its copy. The rest are linked.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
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
            Some(Entry {
                name: found.file_name(),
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
        let mentioned: HashSet<&str> = words(command).collect();
        for (rank, entry) in self.entries.iter().enumerate() {
            // The first word of a name is enough: `java Main` needs `Main$1.class`.
            let name = entry.name.to_string_lossy();
            let is_mentioned = || words(&name).next().is_some_and(|it| mentioned.contains(it));
            if rank >= newest && !is_mentioned() {
                continue;
            }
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
}

fn copy_to_new(from: &Path, to: &Path) -> std::io::Result<()> {
    let bytes = fs::read(from)?;
    std::io::Write::write_all(&mut fs::File::create_new(to)?, &bytes)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|it: char| !it.is_alphanumeric() && it != '_');
    pieces.filter(|piece| !piece.is_empty())
}
