//! Tells whether a macro may read a token's file, column or source text. The driver gives it only the line as
//! cargo's build would.

use std::fs;
use std::path::Path;

use cargo_metadata::{DependencyKind, Package};
use project::cargo::Project;

/// How source asks a `Span` for those.
const QUESTIONS: [&str; 6] = [
    ".column",
    ".file()",
    "source_text",
    "local_file",
    "Span::column",
    "Span::file",
];

/// Looks in the macro's own source, and in that of the crates in folders that it depends on.
pub fn may_read_positions(project: &Project, package: &Package) -> bool {
    let libraries = package
        .targets
        .iter()
        .filter(|it| it.is_proc_macro() || it.is_lib());
    let mut folders = libraries.filter_map(|it| it.src_path.parent());
    let normal = package
        .dependencies
        .iter()
        .filter(|it| it.kind == DependencyKind::Normal);
    let mut helpers = normal.filter_map(|it| {
        let manifest = it.path.as_ref()?.join("Cargo.toml");
        project
            .metadata
            .packages
            .iter()
            .find(|it| it.manifest_path == manifest)
    });
    folders.any(|it| asks_in(it.as_ref())) || helpers.any(|it| may_read_positions(project, it))
}

fn asks_in(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| {
        let path = entry.path();
        if entry.file_type().is_ok_and(|it| it.is_dir()) {
            return entry.file_name() != "target" && asks_in(&path);
        }
        if path.extension().is_none_or(|it| it != "rs") {
            return false;
        }
        let source = fs::read_to_string(path).unwrap_or_default();
        (source.contains("Span") || source.contains("span()"))
            && QUESTIONS.iter().any(|it| source.contains(it))
    })
}
