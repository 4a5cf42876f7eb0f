//! Brings the files of one older crate up to date, in memory: no file of the user's changes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use cargo_metadata::Edition;
use proc_macro2::TokenStream;
use project::cargo::{BuildOutput, Crate, Project};
use project::origin::{identity_of, Origin};
use rustfix::{CodeFix, Filter, Replacement, Solution};

use super::lints::{BOXED_SLICES, CLOSURE_CAPTURES, TAIL_TEMPORARIES};
use super::old_paths::with_modern_paths;
use super::reports::advice_on;

#[derive(Default)]
pub struct Migration {
    /// The new text of each file that rustc would change.
    fixed: HashMap<PathBuf, String>,
    /// In edition 2015: the crates that a path in a macro may start with.
    old_externs: Option<HashSet<String>>,
    pub hazards: Vec<Hazard>,
}

/// Code whose behaviour may change, and that rustc cannot rewrite.
pub struct Hazard {
    pub origin: Origin,
    pub description: String,
    /// If it is a temporary that would be dropped earlier: its text, without spaces.
    pub temporary: Option<String>,
}

impl Migration {
    /// `ask_cargo` checks the whole program with the lints into `edition` on.
    pub fn of<'r>(
        project: &Project,
        krate: &Crate,
        edition: Edition,
        ask_cargo: impl FnOnce() -> Result<&'r BuildOutput>,
    ) -> Result<Self> {
        let diagnostics = advice_on(project, krate, edition, ask_cargo)?.into_iter();
        let workspace = project.metadata.workspace_root.as_ref();
        let externs = krate.externs.keys().cloned().chain([krate.name()]);
        Ok(Self {
            old_externs: (krate.target.edition == Edition::E2015).then(|| externs.collect()),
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
        let (mut applied, mut reported) = (HashSet::new(), HashSet::new());
        let mut hazards = Vec::new();
        for diagnostic in diagnostics {
            let lint = diagnostic.code.as_ref().map_or("", |it| &it.code);
            let is_settled = match sure_solution(&diagnostic) {
                None => ![BOXED_SLICES, CLOSURE_CAPTURES, TAIL_TEMPORARIES].contains(&lint),
                // A macro's body is reported once for each expansion.
                Some(solution) if !applied.insert(solution.replacements.clone()) => true,
                Some(solution) => {
                    let file = file_named(&solution.replacements[0].snippet.file_name);
                    let (source, fix) = files.entry(file).or_insert_with_key(|file| {
                        let source = read(file);
                        (source.clone(), CodeFix::new(&source))
                    });
                    fix.apply_solution(&narrowed(solution, source)).is_ok()
                }
            };
            // One diagnostic lists all the temporaries of a tail.
            let is_place = |span: &&DiagnosticSpan| {
                span.is_primary
                    || span
                        .label
                        .as_ref()
                        .is_some_and(|it| it.contains("stored in a temporary"))
            };
            for span in diagnostic
                .spans
                .iter()
                .filter(|_| !is_settled)
                .filter(is_place)
            {
                let file = file_named(&span.file_name);
                let bytes = span.byte_start as usize..span.byte_end as usize;
                if reported.insert((file.clone(), bytes.clone())) {
                    let text = || {
                        read(&file)
                            .get(bytes)
                            .unwrap_or_default()
                            .replace(char::is_whitespace, "")
                    };
                    hazards.push(Hazard {
                        temporary: (lint == TAIL_TEMPORARIES).then(text),
                        description: diagnostic.message.clone(),
                        origin: Origin {
                            file: file.into(),
                            line: span.line_start,
                        },
                    });
                }
            }
        }
        let finished = |(file, (_, fix)): (_, (_, CodeFix))| Some((file, fix.finish().ok()?));
        Self {
            fixed: files.into_iter().filter_map(finished).collect(),
            old_externs: None,
            hazards,
        }
    }

    /// The text of `file` with rustc's fixes, if it has any.
    pub fn fixed_text(&self, file: &Path) -> Option<&str> {
        let has_fixes = !self.fixed.is_empty();
        Some(has_fixes.then(|| self.fixed.get(&identity_of(file)))??)
    }

    /// A file's tokens, with the changes that resolving its names depends on.
    pub fn modernise(&self, code: TokenStream) -> TokenStream {
        match &self.old_externs {
            Some(externs) => with_modern_paths(&code, externs),
            None => code,
        }
    }
}

/// The first fix that rustc is sure of.
fn sure_solution(diagnostic: &Diagnostic) -> Option<Solution> {
    // cargo_metadata and rustfix each have a type for the same JSON.
    let diagnostic = serde_json::from_value(serde_json::to_value(diagnostic).ok()?).ok()?;
    let every_lint = HashSet::<String>::new();
    let suggestion =
        rustfix::collect_suggestions(&diagnostic, &every_lint, Filter::MachineApplicableOnly)?;
    suggestion.solutions.into_iter().next()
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
    fn migrated(source: &str, edits: &[(&str, &str, Option<&str>)]) -> (String, Vec<String>) {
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
        let text = migration
            .fixed_text(Path::new("lib.rs"))
            .unwrap_or(source)
            .to_owned();
        (
            text,
            migration
                .hazards
                .into_iter()
                .map(|it| it.description)
                .collect(),
        )
    }

    #[test]
    fn nested_and_repeated_fixes_apply_once_each() {
        let bare = ("bare_trait_objects", "Shape", Some("dyn\nShape"));
        let unnamed = ("anonymous_parameters", "&Shape", Some("_: &Shape"));
        let (text, hazards) = migrated("f(&Shape)", &[bare, unnamed, bare]);
        assert_eq!((text.as_str(), hazards.len()), ("f(_: &dyn Shape)", 0));
    }

    #[test]
    fn what_cannot_be_fixed_is_a_hazard() {
        let first = ("array_into_iter", "ab", Some("x"));
        let overlapping = ("bare_trait_objects", "bc", Some("y"));
        let (text, hazards) = migrated("abc", &[first, overlapping, (CLOSURE_CAPTURES, "c", None)]);
        assert_eq!(text, "xc");
        assert_eq!(hazards, ["bare_trait_objects", CLOSURE_CAPTURES]);
    }
}
