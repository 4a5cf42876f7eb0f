//! What a package's manifest says about its binaries, and the manifest of a new one.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use serde_json::Value;

use super::name;
use crate::compete::Registration;
use crate::problem_file::read_toml;

pub(super) const NAME: &str = "Cargo.toml";

/// Cargo is not asked, since it refuses a package that has no binary yet.
pub(super) struct Manifest(Value);

impl Manifest {
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        Ok(read_toml(&folder.join(NAME))?.map(Self))
    }

    /// The text for a new package in `folder`.
    pub fn text_for(folder: &Path, edition: &str) -> String {
        // No problem's name starts so, and no crate that a solution is likely to use.
        let words = name::safe(&folder.file_name().unwrap_or_default().to_string_lossy());
        let name = ["contest".to_owned()].into_iter().chain(words).join("_");
        let mut text =
            format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"{edition}\"\n");
        // Cargo refuses a package below a workspace unless it is a member or a workspace itself.
        if !is_member_above(folder) {
            text += "\n[workspace]\n";
        }
        text + "\n[dependencies]\n"
    }

    pub fn has_package(&self) -> bool {
        self.0["package"].is_object()
    }

    /// Whether a file in `src/bin` is a binary without being listed.
    pub fn finds_binaries(&self) -> bool {
        self.0["package"]["autobins"] != false
    }

    /// The page that cargo-compete has noted for the binary called `name`.
    pub fn url_of(&self, name: &str) -> Option<&str> {
        self.registered(name)?.1.url
    }

    /// The main file of the binary that is called `name`, or has that alias.
    pub fn source_of(&self, name: &str, folder: &Path) -> Option<PathBuf> {
        let target = self.registered(name).map_or(name, |(target, _)| target);
        let mut listed = self.0["bin"].as_array().into_iter().flatten();
        if let Some(path) = listed
            .find(|it| it["name"] == target)
            .and_then(|it| it["path"].as_str())
        {
            return Some(folder.join(path));
        }
        let mut files = vec![
            format!("src/bin/{target}.rs"),
            format!("src/bin/{target}/main.rs"),
        ];
        if self.0["package"]["name"] == target {
            files.push("src/main.rs".to_owned());
        }
        files
            .iter()
            .map(|file| folder.join(file))
            .find(|file| file.exists())
    }

    /// Whether the manifest gives `file` to a binary that is not called `name`.
    pub fn gives_to_another(&self, file: &Path, name: &str, folder: &Path) -> bool {
        let target = self.registered(name).map_or(name, |(target, _)| target);
        let mut listed = self.0["bin"].as_array().into_iter().flatten();
        listed.any(|it| {
            it["name"] != target
                && it["path"]
                    .as_str()
                    .is_some_and(|path| folder.join(path) == file)
        })
    }

    fn registered(&self, alias: &str) -> Option<(&str, Registration<'_>)> {
        let table = self.0["package"]["metadata"]["cargo-compete"]["bin"].as_object()?;
        let mut entries = table.iter().map(|(key, entry)| {
            let target = entry["name"].as_str().unwrap_or(key);
            (target, Registration::in_entry(key, entry))
        });
        entries.find(|(_, registration)| registration.alias == alias)
    }
}

/// Whether the nearest workspace above `folder` takes it in, as `members = ["*"]` does.
fn is_member_above(folder: &Path) -> bool {
    for root in folder.ancestors().skip(1) {
        let Ok(Some(Manifest(manifest))) = Manifest::in_folder(root) else {
            continue;
        };
        if manifest["workspace"].is_object() {
            let relative = folder.strip_prefix(root).unwrap_or(folder);
            let relative = relative.iter().map(|part| part.display()).join("/");
            let members = manifest["workspace"]["members"]
                .as_array()
                .into_iter()
                .flatten();
            let globs = members.filter_map(Value::as_str);
            let mut globs = globs.map(|it| it.trim_start_matches("./").trim_end_matches('/'));
            return globs.any(|glob| fast_glob::glob_match(glob, &relative));
        }
    }
    false
}
