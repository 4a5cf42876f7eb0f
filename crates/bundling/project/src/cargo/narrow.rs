//! A copy of a binary's package without the dependencies that its source never names. A contest
//! package often lists all of a site's crates, and checking those takes most of a minute.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::scratch::quoted;
use super::{Crate, CrateId, Graph, Project, Supply};

pub struct Narrowed {
    /// The tables of its manifest. Its targets are the package's own files.
    pub tables: String,
    pub omitted: BTreeSet<CrateId>,
}

impl Narrowed {
    /// A package that has `wanted` in any case. `None` if it would spare nothing, or if cargo might
    /// not treat it as it does the real one.
    pub fn of(project: &Project, graph: &Graph, wanted: CrateId) -> Option<Self> {
        let package = graph.binary.package;
        let is_own = |id: CrateId| graph[id].package.id == package.id;
        let dependencies = &graph[CrateId::BINARY].externs;
        if dependencies.values().all(|&id| graph[id].is_local()) {
            return None;
        }
        let mut source = source_of(&graph[CrateId::BINARY]);
        let leads_to_wanted =
            |id| id == wanted || !is_own(id) && graph.closure(id).contains(&wanted);
        let is_named = |source: &str, name: &str, id: CrateId| {
            leads_to_wanted(id) || mentions(source, name, graph[id].supply == Supply::Site)
        };
        let mut libraries = dependencies.iter().filter(|(_, &id)| is_own(id));
        let library = libraries.find(|(name, &id)| is_named(&source, name, id));
        source.extend(library.map(|(_, &id)| source_of(&graph[id])));
        let named = dependencies
            .iter()
            .filter(|(name, &id)| !is_own(id) && is_named(&source, name, id));
        let needed: BTreeSet<_> = named.flat_map(|(_, &id)| graph.closure(id)).collect();
        let mut omitted: BTreeSet<_> = graph.ids().filter(|id| !needed.contains(id)).collect();
        omitted.retain(|&id| id != CrateId::BINARY && library.is_none_or(|(_, &it)| it != id));

        let workspace =
            fs::read_to_string(project.metadata.workspace_root.join("Cargo.toml")).ok()?;
        let has_script = |id: CrateId| {
            let mut targets = graph[id].package.targets.iter();
            graph[id].is_local() && targets.any(|it| it.is_custom_build())
        };
        if omitted.iter().all(|&id| graph[id].is_local())
            || needed
                .iter()
                .copied()
                .chain([CrateId::BINARY])
                .any(has_script)
            || workspace.contains("[patch")
            || workspace.contains("[replace")
            || source.contains("CARGO_MANIFEST")
        {
            return None;
        }

        let target = |table: &str, krate: &Crate| {
            let (name, path) = (quoted(&krate.target.name), quoted(&krate.target.src_path));
            let edition = krate.target.edition;
            format!("{table}\nname = {name}\npath = {path}\nedition = \"{edition}\"\n")
        };
        let features = graph[CrateId::BINARY].features.iter();
        let features = features
            .filter(|it| *it != "default")
            .map(quoted)
            .collect_vec();
        let mut tables = format!(
            "[package]\nname = \"{}\"\nversion = \"{}\"\nedition = \"{}\"\n[features]\ndefault = [{}]\n",
            package.name,
            package.version,
            package.edition,
            features.join(", ")
        );
        tables.extend(features.iter().map(|it| format!("{it} = []\n")));
        tables += &target("[[bin]]", &graph[CrateId::BINARY]);
        tables.extend(library.map(|(_, &id)| target("[lib]", &graph[id])));
        tables += "[dependencies]\n";
        // Listing the indirect ones too gives each the features that it has in the whole graph.
        for &id in needed.iter().filter(|&&id| graph[id].platforms.is_empty()) {
            let name = dependencies.iter().find(|(_, &it)| it == id);
            // The graph does not have the features of procedural macros.
            if graph[id].supply == Supply::ProceduralMacro && !graph[id].package.features.is_empty()
            {
                match name {
                    Some(_) => return None,
                    None => continue,
                }
            }
            let name = name.map_or(format!("crate{}", id.0), |(name, _)| name.clone());
            tables += &graph[id].as_dependency(&name)?;
        }
        Some(Self { tables, omitted })
    }

    /// Whether the real package might not give this error: it names a crate that was left out, or
    /// is not about a line of source.
    pub fn may_have_caused(&self, error: &anyhow::Error, graph: &Graph) -> bool {
        let text = format!("{error:#}");
        let externs = graph[CrateId::BINARY].externs.iter();
        let mut omitted = externs.filter(|(_, id)| self.omitted.contains(id));
        !text.contains(".rs:") || omitted.any(|(name, _)| text.contains(&format!("`{name}`")))
    }
}

/// Whether `name` is a word of `source`; or, with `as_path`, one that is used as a crate's name is.
pub fn mentions(source: &str, name: &str, as_path: bool) -> bool {
    let is_in_word = |c: char| c == '_' || c.is_alphanumeric();
    source.match_indices(name).any(|(at, _)| {
        let (before, after) = (&source[..at], &source[at + name.len()..]);
        let is_path = after.trim_start().starts_with("::")
            || ["use", "crate"]
                .iter()
                .any(|it| before.trim_end().ends_with(it));
        !before.ends_with(is_in_word) && !after.starts_with(is_in_word) && (is_path || !as_path)
    })
}

/// The text of the files that a crate probably consists of: those beside and below its root, other
/// than the roots of other targets.
pub(super) fn source_of(krate: &Crate) -> String {
    fn read(path: &Path, skipped: &[PathBuf], text: &mut String) {
        if skipped.iter().any(|it| it == path) {
            return;
        }
        if path.extension().is_some_and(|it| it == "rs") {
            *text += &fs::read_to_string(path).unwrap_or_default();
        } else if !path.is_symlink() && !path.join("CACHEDIR.TAG").exists() {
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                read(&entry.path(), skipped, text);
            }
        }
    }
    let root = &krate.target.src_path;
    let others = krate.package.targets.iter().map(|it| &it.src_path);
    let others = others
        .filter(|it| *it != root)
        .map(PathBuf::from)
        .collect_vec();
    let mut text = String::new();
    read(root.parent().unwrap_or(root).as_ref(), &others, &mut text);
    text
}
