//! The finished bundle: its text, where each line came from, and how it is saved.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{bail, Context, Result};
use cargo_metadata::Edition;
use project::origin::{identity_of, Origin};
use project::{Diagnostic, Remedy};

use crate::emit::program_in_title;
use crate::site_crates::SiteCrates;
use crate::toolchain::Toolchain;
use crate::verify::Source;

/// A submission.
pub struct Bundle {
    /// The whole file.
    pub text: String,
    /// The edition to compile it with, which its first line also gives.
    pub edition: Edition,
    /// Ways in which it may behave differently, and that do not justify a refusal.
    pub warnings: Vec<Diagnostic>,
    /// Whether only rustc can tell if it is right, as when impls were left out that only inference
    /// could have chosen.
    pub(crate) is_in_doubt: bool,
    /// Where each line was written.
    pub(crate) origins: Vec<Origin>,
    pub(crate) site_crates: SiteCrates,
    /// The compiler that has already been set up for it, if any.
    pub(crate) toolchain: Option<Arc<Toolchain>>,
    /// Whether some of it was written for a later edition.
    pub(crate) is_downgraded: bool,
}

impl Bundle {
    /// Whether only rustc can tell if the bundle is right, so that it must be asked regardless.
    pub fn needs_compiling(&self) -> bool {
        self.is_in_doubt
    }

    pub(crate) fn as_source(&self) -> Source<'_> {
        Source {
            text: &self.text,
            edition: self.edition,
            site_crates: &self.site_crates,
            toolchain: self.toolchain.as_ref(),
        }
    }

    /// Where this line of the bundle was written, counting from 1.
    pub fn source_of(&self, line: usize) -> Option<Origin> {
        self.origins.get(line.checked_sub(1)?).cloned()
    }

    /// Writes the bundle to `file`, whole or not at all. If that replaces the bundle of another
    /// program, returns that program's description.
    ///
    /// # Errors
    ///
    /// If `file` cannot be written, is one of the bundle's own sources, or holds anything other
    /// than a bundle.
    pub fn save(&self, file: &Path) -> Result<Option<String>> {
        let refusal = |problem: &str| {
            Diagnostic::new(format!("{} {problem}", file.display())).with(Remedy::WriteElsewhere)
        };
        let identity = identity_of(file);
        if self.origins.iter().any(|it| *it.file == identity) {
            bail!(refusal("is one of its source files"));
        }
        let cannot_write = || format!("cannot write {}", file.display());
        let previous = start_of(file).with_context(cannot_write)?;
        let replaced = program_in_title(previous.trim_start_matches('\u{feff}'));
        if replaced.is_none() && !previous.is_empty() {
            bail!(refusal("is not a bundle, so it is left as it is").with_edit("move or delete it"));
        }
        write_whole(file, &self.text).with_context(cannot_write)?;
        if replaced == program_in_title(&self.text) {
            return Ok(None);
        }
        Ok(replaced.map(str::to_owned))
    }
}

/// Enough of a file to hold a bundle's title; nothing if there is no such file.
fn start_of(file: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    if file.try_exists()? {
        if !file.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        File::open(file)?.take(4096).read_to_end(&mut start)?;
    }
    Ok(String::from_utf8_lossy(&start).into_owned())
}

fn write_whole(file: &Path, text: &str) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    // A plain temporary file could be read by its owner alone.
    let mut staged = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
    staged.write_all(text.as_bytes())?;
    staged.persist(file)?;
    Ok(())
}
