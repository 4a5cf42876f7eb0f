//! The finished bundle: its text, where each line came from, and how it is saved.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use cargo_metadata::Edition;
use project::cargo::CrateId;
use project::origin::{identity_of, Origin};

use crate::emit::{program_in_title, Listing};
use crate::verify::SiteCrate;

/// A submission.
pub struct Bundle {
    /// The whole file.
    pub text: String,
    /// The edition to compile it with, which its first line also gives.
    pub edition: Edition,
    /// Ways in which it may behave differently, and that do not justify a refusal.
    pub warnings: Vec<String>,
    /// Whether impls were left out that only inference could have chosen.
    pub(crate) relies_on_inference: bool,
    pub(crate) sources: SourceMap,
    /// The crates that the judge has to link.
    pub(crate) site_crates: Vec<SiteCrate>,
    /// The crates that were written for a later edition than the bundle's.
    pub(crate) downgraded: Vec<CrateId>,
}

/// Where a bundle's lines came from. Unlike a [`Listing`], it can leave the thread that made it.
pub struct SourceMap(Vec<Stretch>);

struct Stretch {
    last_line: usize,
    krate: CrateId,
    source: (PathBuf, usize),
}

impl Bundle {
    /// Whether only rustc can tell if the bundle is right, so that it must be asked regardless.
    pub fn needs_compiling(&self) -> bool {
        !self.downgraded.is_empty() || self.relies_on_inference
    }

    /// Writes the bundle to `file`, whole or not at all. If that replaces the bundle of another
    /// program, returns that program's description.
    ///
    /// # Errors
    ///
    /// If `file` cannot be written, or is one of the bundle's own sources.
    pub fn save(&self, file: &Path) -> Result<Option<String>> {
        let identity = identity_of(file);
        ensure!(
            self.sources.0.iter().all(|it| it.source.0 != identity),
            "{} is one of its source files; choose another --out",
            file.display()
        );
        let previous = first_line_of(file).unwrap_or_default();
        let replaced = program_in_title(&previous);
        let replaced = replaced.filter(|&it| Some(it) != program_in_title(&self.text));

        let staged = file.with_extension(format!("{}.partial", std::process::id()));
        let written = fs::create_dir_all(file.parent().unwrap_or(file))
            .and_then(|()| fs::write(&staged, &self.text))
            .and_then(|()| fs::rename(&staged, file));
        written
            .inspect_err(|_| drop(fs::remove_file(&staged)))
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(replaced.map(str::to_owned))
    }
}

fn first_line_of(file: &Path) -> Option<String> {
    let start = file
        .is_file()
        .then(|| fs::File::open(file))?
        .ok()?
        .take(4096);
    BufReader::new(start).lines().next()?.ok()
}

impl SourceMap {
    pub fn of(listing: &Listing) -> Self {
        let stretches = listing.parts.iter().scan(0, |lines, part| {
            *lines += part.text.matches('\n').count();
            Some(Stretch {
                last_line: *lines,
                krate: part.krate,
                source: (part.origin.file.to_path_buf(), part.origin.line),
            })
        });
        Self(stretches.collect())
    }

    /// The crate and item that this line of the bundle came from, counting from 1.
    pub fn item_at(&self, line: usize) -> Option<(CrateId, Origin)> {
        let stretch = self.0.iter().find(|it| it.last_line >= line)?;
        let (file, line) = (stretch.source.0.as_path().into(), stretch.source.1);
        Some((stretch.krate, Origin { file, line }))
    }
}
