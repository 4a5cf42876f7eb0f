//! Finds out what a path holds, and has that format's reader make a [`Package`] of it.

mod archive;
pub mod files;
mod kattis;
mod polygon;

use std::path::Path;

use anyhow::{anyhow, bail, ensure, Context, Result};
use runner::text::shown;

use crate::package::Package;

impl Package {
    /// Whether `folder` has the file that marks a package in one of the formats.
    pub fn is_at(folder: &Path) -> bool {
        kattis::is_at(folder) || polygon::is_at(folder)
    }

    /// Reads the package in a folder or a zip archive. It runs nothing, and refuses what it could
    /// not judge rightly.
    pub fn read(path: &Path) -> Result<Self> {
        // Whatever is said here quotes names and values from the package.
        let mut package = open(path).map_err(|error| anyhow!(shown(format!("{error:#}"))))?;
        for remark in &mut package.remarks {
            remark.text = shown(&remark.text);
        }
        Ok(package)
    }
}

fn open(path: &Path) -> Result<Package> {
    let name = || path.display().to_string();
    ensure!(path.exists(), "{} does not exist", name());
    if path.is_dir() {
        return read_folder(&std::path::absolute(path)?).with_context(name);
    }
    let unpacked = archive::unpack(path).with_context(name)?;
    let mut root = unpacked.folder().canonicalize()?;
    if !Package::is_at(&root) {
        let mut inner = files::entries(&root)?;
        inner.retain(|folder| Package::is_at(folder));
        ensure!(inner.len() < 2, "{} holds several packages", name());
        root = inner.pop().unwrap_or(root);
    }
    let mut package = read_folder(&root).with_context(name)?;
    package.archive = Some((path.to_owned(), unpacked));
    Ok(package)
}

fn read_folder(root: &Path) -> Result<Package> {
    if kattis::is_at(root) {
        kattis::read(root)
    } else if polygon::is_at(root) {
        polygon::read(root)
    } else if root.join("task.yaml").exists() || root.join("task.yaml.orig").exists() {
        bail!("it is a CMS task (task.yaml), and CMS's batch and communication tasks are not supported")
    } else {
        bail!("it is no package: it has neither problem.yaml nor problem.xml")
    }
}
