//! Looks names up in any letter case, and reads each folder once.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::names::Name;

#[derive(Debug, Default)]
pub(super) struct Listings(HashMap<PathBuf, HashMap<String, Vec<OsString>>>);

impl Listings {
    /// What `folder` holds under the name that is `lower_case` in lower case.
    pub fn find(&mut self, folder: &Path, lower_case: &str) -> Vec<PathBuf> {
        let listing = self.0.entry(folder.to_owned()).or_insert_with(|| {
            let entries = fs::read_dir(Path::new(".").join(folder)).into_iter();
            let names = entries.flatten().flatten().map(|entry| entry.file_name());
            names.into_group_map_by(|name| Name::of(name).as_str().to_owned())
        });
        let names = listing.get(lower_case).into_iter().flatten();
        names.map(|name| folder.join(name)).sorted().collect()
    }
}
