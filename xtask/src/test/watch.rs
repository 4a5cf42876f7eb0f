//! `--watch`: notices that a file was saved. It polls, which works on every file system and however
//! an editor saves.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{io, thread};

use bundler::{Binary, Project};
use walkdir::WalkDir;

const POLL: Duration = Duration::from_millis(100);
/// An editor may save in several steps, or several files.
const SETTLING: Duration = Duration::from_millis(30);
/// In a large tree, polling takes at most one part in this many of the time.
const IDLE_SHARE: u32 = 10;

/// The date and length of each file.
type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    /// Sources and manifests, and so not a log that is being written beside them.
    Code,
    Everything,
}

/// Files as they were when a run began to read them. One that is off never sees a change.
#[derive(Default)]
pub struct Watch {
    is_on: bool,
    roots: BTreeMap<(PathBuf, Interest), Stamps>,
    /// What a run writes itself.
    ignored: HashSet<PathBuf>,
}

impl Watch {
    pub fn new(is_on: bool) -> Self {
        Self {
            is_on,
            ..Self::default()
        }
    }

    /// Watches a file or a folder, which need not exist yet.
    pub fn add(&mut self, path: &Path) {
        self.add_root(path, Interest::Everything);
    }

    /// Watches a case's file or folder, and the files that are named like it, as its answer may be.
    pub fn add_case(&mut self, path: &Path) {
        self.add(path);
        for ending in ["ans", "out"] {
            self.add(&path.with_extension(ending));
        }
    }

    /// Whether a run has come far enough to know a binary's sources.
    pub fn has_sources(&self) -> bool {
        self.roots
            .keys()
            .any(|(_, interest)| *interest == Interest::Code)
    }

    pub fn ignore(&mut self, folder: &Path) {
        let Ok(folder) = std::path::absolute(folder) else {
            return;
        };
        for ((root, _), stamps) in &mut self.roots {
            if !root.starts_with(&folder) {
                stamps.retain(|file, _| !file.starts_with(&folder));
            }
        }
        self.ignored.insert(folder);
    }

    /// Watches the manifests and cargo's settings at and above `folder`.
    pub fn add_settings(&mut self, folder: &Path) {
        for folder in std::path::absolute(folder)
            .iter()
            .flat_map(|it| it.ancestors())
        {
            for name in [
                "Cargo.toml",
                "compete.toml",
                ".cargo/config.toml",
                "rust-toolchain.toml",
            ] {
                self.add(&folder.join(name));
            }
        }
    }

    /// Watches the code of the binary's package, and of each local one that it depends on.
    pub fn add_sources(&mut self, project: &Project, binary: Binary) {
        let metadata = &project.metadata;
        self.ignore(metadata.target_directory.as_ref());
        let mut unvisited = vec![binary.package];
        let mut seen = HashSet::new();
        while let Some(package) = unvisited.pop() {
            if !self.is_on || package.source.is_some() || !seen.insert(&package.id) {
                continue;
            }
            let folder = package.manifest_path.with_file_name("");
            self.add_settings(folder.as_ref());
            self.add_root(folder.as_ref(), Interest::Code);
            package
                .targets
                .iter()
                .for_each(|it| self.add(it.src_path.as_ref()));
            // Those that are optional, and those that a `[patch]` puts in place of the registry's.
            let is_needed = |name: &str| package.dependencies.iter().any(|it| it.name == name);
            unvisited.extend(metadata.packages.iter().filter(|it| is_needed(&it.name)));
            for path in package
                .dependencies
                .iter()
                .filter_map(|it| it.path.as_ref())
            {
                self.add_root(path.as_ref(), Interest::Code);
            }
        }
        self.add_named_files();
    }

    /// Fails if a file has changed, so that what was made from its old contents is not shown.
    pub fn ensure_fresh(&self) -> io::Result<()> {
        if self.has_changed() {
            return Err(io::Error::other("a file was saved"));
        }
        Ok(())
    }

    pub fn has_changed(&self) -> bool {
        let mut roots = self.roots.iter();
        roots.any(|((root, interest), stamps)| *stamps != self.stamps(root, *interest))
    }

    /// Returns once a file has changed and all are quiet again, and takes them as they are then.
    pub fn wait(&mut self) {
        let mut looked = Instant::now();
        while !self.has_changed() {
            thread::sleep(POLL.max(looked.elapsed() * IDLE_SHARE));
            looked = Instant::now();
        }
        loop {
            for (root, interest) in std::mem::take(&mut self.roots).into_keys() {
                self.add_root(&root, interest);
            }
            thread::sleep(SETTLING);
            if !self.has_changed() {
                return;
            }
        }
    }

    /// Watches the files that a source names in quotes, as for `#[path]` and `include_str!`.
    fn add_named_files(&mut self) {
        let mut unread: Vec<_> = self
            .roots
            .values()
            .flat_map(Stamps::keys)
            .cloned()
            .collect();
        let mut seen: HashSet<_> = unread.iter().cloned().collect();
        while let Some(source) = unread.pop() {
            if !has_ending(&source, &["rs"]) {
                continue;
            }
            let text = std::fs::read_to_string(&source).unwrap_or_default();
            let lines = text
                .lines()
                .filter(|it| it.contains("include") || it.contains("path"));
            for name in lines.flat_map(|line| line.split('"').skip(1).step_by(2)) {
                let Ok(file) = source.with_file_name(name).canonicalize() else {
                    continue;
                };
                if file.is_file() && seen.insert(file.clone()) {
                    self.add(&file);
                    // A module's own modules lie beside it.
                    if let (Some(folder), true) = (file.parent(), has_ending(&file, &["rs"])) {
                        self.add_root(folder, Interest::Code);
                    }
                    unread.push(file);
                }
            }
        }
    }

    fn add_root(&mut self, path: &Path, interest: Interest) {
        let Ok(root) = std::path::absolute(path) else {
            return;
        };
        let key = (root, interest);
        if self.is_on && !self.roots.contains_key(&key) {
            let stamps = self.stamps(&key.0, interest);
            self.roots.insert(key, stamps);
        }
    }

    fn stamps(&self, root: &Path, interest: Interest) -> Stamps {
        let is_wanted = |entry: &walkdir::DirEntry| {
            let (path, name) = (entry.path(), entry.file_name().as_encoded_bytes());
            let is_an_editors = name.starts_with(b".") || name.ends_with(b"~");
            // A package inside this one is watched only if it is a dependency.
            let is_foreign = entry.file_type().is_dir()
                && ["CACHEDIR.TAG", "Cargo.toml"]
                    .iter()
                    .any(|it| path.join(it).exists());
            entry.depth() == 0 || !(is_an_editors || is_foreign || self.ignored.contains(path))
        };
        let entries = WalkDir::new(root)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_wanted);
        let files = entries.flatten().filter(|entry| {
            let is_code = has_ending(entry.path(), &["rs", "toml"]);
            entry.file_type().is_file() && (is_code || interest == Interest::Everything)
        });
        let stamped = files.filter_map(|file| {
            let metadata = file.metadata().ok()?;
            Some((file.into_path(), (metadata.modified().ok(), metadata.len())))
        });
        stamped.collect()
    }
}

fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension()
        .is_some_and(|ending| endings.iter().any(|it| ending == *it))
}
