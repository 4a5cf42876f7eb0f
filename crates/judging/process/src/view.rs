//! What a program may read: everything but the hidden paths and the scratch folders.
//!
//! Landlock can only allow, and a folder is allowed with all that is below it. So to hide
//! `/a/b/1.ans`, every other entry of `/`, `/a` and `/a/b` is allowed in turn.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::fs::{self, Metadata};
use std::hash::{Hash, Hasher};
use std::ops::Bound;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, io};

use crate::nearby::Listing;
use crate::{scratch, sys};

/// Root could read any file from its disk's device, so the harmless devices are allowed by name.
const DEVICES: &str = "/dev";

/// Clones share what has been found out about the disk, which is looked at once.
#[derive(Clone, Default)]
pub(crate) struct View {
    hidden: Arc<Hidden>,
    shown: Vec<PathBuf>,
}

#[derive(Default)]
struct Hidden {
    /// With every link resolved.
    paths: BTreeSet<PathBuf>,
    /// A rule holds for a file under all its names, so a hard link must not get one.
    identities: HashSet<(u64, u64)>,
    rest_of_disk: OnceLock<Vec<PathBuf>>,
    our_folder: OnceLock<Listing>,
}

impl View {
    pub fn hide(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        let paths = paths.into_iter().filter_map(|it| resolved(it.as_ref()));
        let is_new = |path: &PathBuf| !self.hidden.paths.contains(path) && !scratch::holds(path);
        let new: Vec<PathBuf> = paths.filter(is_new).collect();
        if new.is_empty() {
            return;
        }
        let mut identities = self.hidden.identities.clone();
        let found = new.iter().filter_map(|path| path.metadata().ok());
        identities.extend(found.filter_map(|it| sys::identity(&it)));
        self.hidden = Arc::new(Hidden {
            paths: self.hidden.paths.iter().cloned().chain(new).collect(),
            identities,
            ..Hidden::default()
        });
    }

    pub fn show(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        let paths = paths.into_iter().filter_map(|it| resolved(it.as_ref()));
        self.shown.extend(paths);
    }

    /// Whether the file at the resolved `path` is hidden.
    pub fn hides(&self, path: &Path, metadata: &Metadata) -> bool {
        let is_shown = |path: &Path| self.shown.iter().any(|shown| shown == path);
        let is_hidden = |path: &Path| self.hidden.paths.contains(path) || scratch::is(path);
        let mut ancestors = path.ancestors();
        let nearest = ancestors.find(|path| is_hidden(path) || is_shown(path));
        nearest.is_some_and(is_hidden) || self.hides_by_name(path, metadata)
    }

    /// What our own working folder holds, but for hidden files.
    pub fn our_folder(&self) -> io::Result<&Listing> {
        if let Some(listing) = self.hidden.our_folder.get() {
            return Ok(listing);
        }
        let listing = Listing::of(&env::current_dir()?, self);
        Ok(self.hidden.our_folder.get_or_init(|| listing))
    }

    fn hides_by_name(&self, path: &Path, metadata: &Metadata) -> bool {
        self.hidden.paths.contains(path)
            || sys::identity(metadata).is_some_and(|it| self.hidden.identities.contains(&it))
    }
}

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
impl View {
    pub fn hides_nothing(&self) -> bool {
        self.hidden.paths.is_empty()
    }

    /// The files and whole folders that make up what is readable, for a command that `names` paths.
    pub fn readable(&self, names: &[PathBuf]) -> Vec<PathBuf> {
        let rest_of_disk = self.hidden.rest_of_disk.get_or_init(|| {
            let mut parts = Vec::new();
            self.add_parts(Path::new("/"), &mut parts);
            self.add_parts(&Path::new(DEVICES).join("shm"), &mut parts);
            parts
        });
        let mut parts = rest_of_disk.clone();
        let names = names.iter().filter_map(|name| name.canonicalize().ok());
        for path in names.chain(self.shown.iter().cloned()) {
            // A file may be newer than the look at the disk. A folder could take long to go through.
            let is_covered = |it: Metadata| it.is_dir() && !self.hides(&path, &it);
            if self.shown.contains(&path) || !path.metadata().is_ok_and(is_covered) {
                self.add_parts(&path, &mut parts);
            }
        }
        parts
    }

    fn add_parts(&self, path: &Path, parts: &mut Vec<PathBuf>) {
        let Ok(metadata) = path.symlink_metadata() else {
            return;
        };
        // What a link leads to is allowed, or not, under its own name.
        if metadata.is_symlink() || self.hides_by_name(path, &metadata) {
            return;
        }
        let holds_hidden = self.hidden_below(path).next().is_some()
            || scratch::parent().starts_with(path)
            || Path::new(DEVICES).starts_with(path);
        if !holds_hidden {
            return parts.push(path.to_owned());
        }
        for entry in self.entries(path) {
            if !scratch::is(&entry) && entry != Path::new(DEVICES) {
                self.add_parts(&entry, parts);
            }
        }
    }

    fn hidden_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let after = (Bound::Excluded(folder), Bound::Unbounded);
        let later = self.hidden.paths.range::<Path, _>(after);
        later.take_while(move |path| path.starts_with(folder))
    }

    /// A folder such as `/home` may be passable and not listable. Then the ways on that we know of
    /// stand in for its entries.
    fn entries(&self, folder: &Path) -> BTreeSet<PathBuf> {
        if let Ok(entries) = fs::read_dir(folder) {
            return entries.flatten().map(|entry| entry.path()).collect();
        }
        let ours = [env::current_dir().ok(), env::home_dir()];
        let known = self.hidden_below(folder).chain(ours.iter().flatten());
        let first_step = |path: &PathBuf| {
            let step = path.strip_prefix(folder).ok()?.components().next()?;
            Some(folder.join(step))
        };
        known.filter_map(first_step).collect()
    }
}

/// `path` from the root, with the links resolved in as much of it as exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = path::absolute(path).ok()?;
    path.ancestors().find_map(|start| {
        let mut whole = start.canonicalize().ok()?;
        whole.extend(path.strip_prefix(start).ok()?);
        Some(whole)
    })
}

/// A program's hash is a key in caches of what it printed, which the view does not change.
impl Hash for View {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for View {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("View").finish_non_exhaustive()
    }
}
