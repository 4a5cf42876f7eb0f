//! Brings the files of one older crate up to date, in memory: no file of the user's changes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::TokenStream;
use project::cargo::{BuildOutput, Crate, Project};
use project::origin::identity_of;
use rustfix::{CodeFix, Filter, Replacement, Solution};

use super::lints::OVERCAPTURES;
use super::old_paths::with_modern_paths;
use super::reports::advice_on;

/// Keywords of later editions, as migration spells an older crate's names.
pub const RAW_KEYWORDS: [&str; 5] = ["r#async", "r#await", "r#dyn", "r#gen", "r#try"];

#[derive(Default)]
pub struct Migration {
    /// The old and the new text of each file that rustc would change.
    fixed: HashMap<PathBuf, (String, String)>,
    /// In edition 2015: the crates that a path in a macro may start with.
    old_externs: Option<HashSet<String>>,
}

impl Migration {
    /// `ask_cargo` checks the whole program with the lints into `edition` on.
    pub fn of(
        project: &Project,
        krate: &Crate,
        edition: Edition,
        ask_cargo: impl FnOnce() -> Result<Rc<BuildOutput>>,
    ) -> Result<Self> {
        let diagnostics = advice_on(project, krate, edition, ask_cargo)?.into_iter();
        let workspace = project.metadata.workspace_root.as_ref();
        let externs = krate.externs.keys().cloned().chain([krate.name()]);
        Ok(Self {
            old_externs: if krate.target.edition == Edition::E2015 {
                Some(externs.collect())
            } else {
                None
            },
            // Loading reports a file that cannot be read.
            ..Self::following(diagnostics, workspace, |file| {
                std::fs::read_to_string(file).unwrap_or_default()
            })
        })
    }

    fn following(
        diagnostics: impl Iterator<Item = Diagnostic>,
        workspace: &Path,
        read: impl Fn(&Path) -> String,
    ) -> Self {
        let file_named = |name: &str| identity_of(&workspace.join(name));
        let mut files: HashMap<PathBuf, (String, CodeFix)> = HashMap::new();
        let mut applied = HashSet::new();
        for mut solution in diagnostics.filter_map(|it| solution_of(&it)) {
            // A macro's body is reported once for each expansion, and a function for each `impl Trait`.
            solution
                .replacements
                .retain(|it| applied.insert(it.clone()));
            let Some(first) = solution.replacements.first() else {
                continue;
            };
            let file = file_named(&first.snippet.file_name);
            let (source, fix) = files.entry(file).or_insert_with_key(|file| {
                let source = read(file);
                (source.clone(), CodeFix::new(&source))
            });
            // One that overlaps another is left out, and the check of the bundle finds what it was for.
            let _ = fix.apply_solution(&narrowed(unnested(solution, source), source));
        }
        let finished =
            |(file, (old, fix)): (_, (_, CodeFix))| Some((file, (old, fix.finish().ok()?)));
        Self {
            fixed: files.into_iter().filter_map(finished).collect(),
            old_externs: None,
        }
    }

    pub fn has_fixes(&self) -> bool {
        !self.fixed.is_empty()
    }

    /// The text of `file` with rustc's fixes, if it has any.
    pub fn fixed_text(&self, file: &Path) -> Option<&str> {
        Some(&self.texts_of(file)?.1)
    }

    /// The text of `file` without rustc's fixes, if it has any.
    pub fn written_text(&self, file: &Path) -> Option<&str> {
        Some(&self.texts_of(file)?.0)
    }

    fn texts_of(&self, file: &Path) -> Option<&(String, String)> {
        if self.fixed.is_empty() {
            return None;
        }
        self.fixed.get(&identity_of(file))
    }

    /// A file's tokens, with the changes that resolving its names depends on.
    pub fn modernise(&self, code: TokenStream) -> TokenStream {
        match &self.old_externs {
            Some(externs) => with_modern_paths(&code, externs),
            None => code,
        }
    }
}

/// The first fix that rustc is sure of, or that names the `impl Trait` arguments of a function so
/// that its result can list what it captures.
fn solution_of(diagnostic: &Diagnostic) -> Option<Solution> {
    let filter = match diagnostic.code.as_ref()?.code.as_str() {
        OVERCAPTURES => Filter::Everything,
        _ => Filter::MachineApplicableOnly,
    };
    // cargo_metadata and rustfix each have a type for the same JSON.
    let diagnostic = serde_json::from_value(serde_json::to_value(diagnostic).ok()?).ok()?;
    let every_lint = HashSet::<String>::new();
    let suggestion = rustfix::collect_suggestions(&diagnostic, &every_lint, filter)?;
    suggestion.solutions.into_iter().next()
}

/// rustc's fix for `impl Iterator<Item = impl Copy>` replaces both, and copies the outer one as it
/// was into the list of generics. This moves the inner replacement into that copy.
fn unnested(mut solution: Solution, source: &str) -> Solution {
    let all = solution.replacements.clone();
    let is_inner = |it: &Replacement| {
        let inner = &it.snippet.range;
        let mut ranges = all.iter().map(|outer| &outer.snippet.range);
        ranges.any(|outer| outer.start < inner.start && inner.end < outer.end)
    };
    solution.replacements.retain(|it| !is_inner(it));
    // The outer ones go first, since their text holds the inner ones'.
    let inner = all.iter().filter(|it| is_inner(it));
    for inner in inner.sorted_by_key(|it| it.snippet.range.start) {
        let old = source.get(inner.snippet.range.clone()).unwrap_or_default();
        for Replacement { replacement, .. } in &mut solution.replacements {
            *replacement = replacement.replacen(old, &inner.replacement, 1);
        }
    }
    solution
}

/// The same edits, leaving room for others and adding no lines, so that line numbers stay true.
fn narrowed(mut solution: Solution, source: &str) -> Solution {
    for Replacement {
        snippet,
        replacement,
    } in &mut solution.replacements
    {
        let old = source.get(snippet.range.clone()).unwrap_or_default();
        if let Some(inserted) = replacement.strip_suffix(old).filter(|_| !old.is_empty()) {
            *replacement = inserted.to_owned();
            snippet.range.end = snippet.range.start;
        }
        if !replacement.contains("//") {
            let old = source.get(snippet.range.clone()).unwrap_or_default();
            *replacement = replacement.replace('\n', " ") + &"\n".repeat(old.matches('\n').count());
        }
    }
    solution
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Migrates `source` by diagnostics that each replace the first `old` with `new`.
    fn migrated(source: &str, edits: &[(&str, &str, Option<&str>)]) -> String {
        let diagnostics = edits.iter().map(|&(lint, old, new)| {
            let start = source.find(old).unwrap();
            let spans = json!([{
                "file_name": "lib.rs", "byte_start": start, "byte_end": start + old.len(),
                "line_start": 1, "line_end": 1, "column_start": 1, "column_end": 1,
                "is_primary": true, "text": [], "suggested_replacement": new,
                "suggestion_applicability": "MachineApplicable",
            }]);
            let help = json!({"message": "", "level": "help", "spans": spans, "children": []});
            let diagnostic = json!({
                "message": lint, "code": {"code": lint}, "level": "warning", "spans": spans, "children": [help],
            });
            serde_json::from_value(diagnostic).unwrap()
        });
        let migration = Migration::following(diagnostics, Path::new(""), |_| source.to_owned());
        let text = migration.fixed_text(Path::new("lib.rs"));
        text.unwrap_or(source).to_owned()
    }

    #[test]
    fn nested_and_repeated_fixes_apply_once_each() {
        let bare = ("bare_trait_objects", "Shape", Some("dyn\nShape"));
        let unnamed = ("anonymous_parameters", "&Shape", Some("_: &Shape"));
        assert_eq!(
            migrated("f(&Shape)", &[bare, unnamed, bare]),
            "f(_: &dyn Shape)"
        );
    }

    #[test]
    fn a_fix_that_overlaps_an_earlier_one_is_left_out() {
        let first = ("array_into_iter", "ab", Some("x"));
        let overlapping = ("bare_trait_objects", "bc", Some("y"));
        assert_eq!(migrated("abc", &[first, overlapping]), "xc");
    }
}
