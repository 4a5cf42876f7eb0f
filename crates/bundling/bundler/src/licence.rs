//! Writes the licence notices of the crates that are somebody else's.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use cargo_metadata::Package;
use itertools::Itertools;
use project::cargo::{CrateId, Graph, Supply};
use spdx::expression::{ExprNode, Operator};
use spdx::{Expression, ParseMode};
use syntax::print::line_comment;

/// A longer licence, such as Apache's, is named and not reproduced.
const MAX_TEXT_BYTES: usize = 4096;

/// How the names of files with terms or credits start, in lower case.
const TERMS: [&str; 4] = ["copying", "licence", "license", "unlicense"];
const CREDITS: [&str; 2] = ["copyright", "notice"];

/// The comment that each of these libraries stands under, which is empty for the user's own.
pub fn headings(graph: &Graph, libraries: &[CrateId]) -> HashMap<CrateId, String> {
    let mut notices = Notices::default();
    let heading_of = |&id: &CrateId| {
        let (krate, package) = (&graph[id], graph[id].package);
        // A folder with a licence of its own is a copy of somebody's library.
        let is_foreign = || {
            package.source.is_some()
                || package.id != graph.binary.package.id && !files_of(package).is_empty()
        };
        let heading = match krate.supply {
            Supply::Stub(_) => line_comment(&format!(
                "A stand-in for {} that writes nothing.",
                krate.name()
            )),
            _ if is_foreign() => notices.of(package),
            _ => String::new(),
        };
        (id, heading)
    };
    libraries.iter().map(heading_of).collect()
}

#[derive(Default)]
struct Notices {
    /// Paragraphs of terms that an earlier notice has already given.
    given: HashSet<String>,
}

impl Notices {
    /// The notice for one package, as comment lines.
    fn of(&mut self, package: &Package) -> String {
        let terms = package.license.as_deref().unwrap_or("see its licence file");
        let mut lines = vec![format!(
            "{} {}, licence: {terms}",
            package.name, package.version
        )];
        if !package.authors.is_empty() {
            lines.push(format!("By {}", package.authors.join(", ")));
        }
        lines.extend(package.repository.clone());

        let files = files_of(package).into_iter().filter_map(|file| {
            let text = String::from_utf8_lossy(&std::fs::read(&file).ok()?).into_owned();
            Some((name_of(&file), text))
        });
        lines.extend(self.lines_from(terms, &files.collect_vec()));
        lines.iter().map(|line| line_comment(line)).collect()
    }

    /// The terms that bind us, and the copyright lines of every file. `files` are names and texts.
    fn lines_from(&mut self, expression: &str, files: &[(String, String)]) -> Vec<String> {
        // Where a crate offers a choice, MIT is the usual short one.
        let offered = files
            .iter()
            .filter(|(name, _)| starts_with_any(name, &TERMS) && !is_general(name));
        let chosen = offered.min_by_key(|(name, text)| (!name.contains("mit"), text.len()));
        let has_choice = offers_a_choice(expression);

        let mut lines = Vec::new();
        let (mut copyrights, mut repeats_terms) = (HashSet::new(), false);
        for file @ (name, text) in files {
            let is_credit = starts_with_any(name, &CREDITS);
            let binds = is_credit || is_general(name) || !has_choice || Some(file) == chosen;
            let is_given = binds && (is_credit || text.len() <= MAX_TEXT_BYTES);
            let text_lines = text.trim_start_matches('\u{feff}').lines().collect_vec();
            for paragraph in text_lines.split(|line| line.trim().is_empty()) {
                let words = paragraph
                    .iter()
                    .flat_map(|line| line.split_whitespace())
                    .join(" ");
                let wanted = paragraph
                    .iter()
                    .copied()
                    .filter(|line| is_given || is_copyright(line));
                if paragraph.iter().any(|line| is_copyright(line)) {
                    lines.extend(
                        wanted
                            .filter(|&line| !is_copyright(line) || copyrights.insert(line.trim()))
                            .map(str::to_owned),
                    );
                } else if is_given && !words.is_empty() {
                    if self.given.insert(words) {
                        lines.extend(wanted.map(str::to_owned))
                    } else {
                        repeats_terms = true
                    }
                }
            }
        }
        if repeats_terms {
            lines.push("Its other terms are the same as those given above.".into());
        }
        lines
    }
}

/// Whether any one of the licences in an SPDX expression is enough. If it cannot be read, all apply.
fn offers_a_choice(expression: &str) -> bool {
    Expression::parse_mode(expression, ParseMode::LAX).is_ok_and(|parsed| {
        parsed.requirements().count() > 1
            && !parsed
                .iter()
                .any(|it| matches!(it, ExprNode::Op(Operator::And)))
    })
}

fn files_of(package: &Package) -> Vec<PathBuf> {
    let folder = package.manifest_path.parent().map(std::fs::read_dir);
    let entries = folder.into_iter().flatten().flatten().flatten();
    let is_legal = |file: &PathBuf| {
        let name = name_of(file);
        (starts_with_any(&name, &TERMS) || starts_with_any(&name, &CREDITS))
            && !name.ends_with(".rs")
            && file.is_file()
    };
    let found = entries.map(|entry| entry.path()).filter(is_legal).sorted();
    let named = package.license_file().map(PathBuf::from);
    named.into_iter().chain(found).unique().collect()
}

fn name_of(file: &Path) -> String {
    file.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

/// Whether a file's name, unlike `LICENSE-MIT`, does not make it one licence among others.
fn is_general(name: &str) -> bool {
    let stem = name.trim_end_matches(".md").trim_end_matches(".txt");
    stem != "unlicense" && (TERMS.contains(&stem) || !starts_with_any(stem, &TERMS))
}

/// A real copyright line, rather than a licence's template for one or its talk about them.
fn is_copyright(line: &str) -> bool {
    let line = line.trim().to_lowercase();
    let names_holder =
        line.contains(|c: char| c.is_ascii_digit() || c == '©') || line.contains("(c)");
    (line.starts_with("copyright") || line.starts_with('©'))
        && names_holder
        && !line.contains("yyyy")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(notices: &mut Notices, expression: &str) -> String {
        let long = format!(
            "Copyright 2001 A\n\nCopyright [yyyy]\n\n{}",
            "terms ".repeat(1000)
        );
        let files = [
            ("license-apache", long.as_str()),
            ("license-data", "Copyright © D\r\n\r\ndata terms"),
            (
                "license-mit",
                "Copyright 2001 A\n\nshort terms that are longer",
            ),
            ("notice", "credit"),
        ];
        notices
            .lines_from(
                expression,
                &files.map(|(name, text)| (name.into(), text.into())),
            )
            .join("|")
    }

    #[test]
    fn a_choice_gives_one_licence_and_every_copyright() {
        let found = lines(
            &mut Notices::default(),
            "MIT OR Apache-2.0 or Zlib/Unicode-3.0",
        );
        assert_eq!(
            found,
            "Copyright 2001 A|Copyright © D|short terms that are longer|credit"
        );
    }

    #[test]
    fn licences_that_all_apply_are_all_given_once() {
        let (mut notices, expression) = (Notices::default(), "(MIT OR Apache-2.0) AND Unicode-3.0");
        let first = lines(&mut notices, expression);
        assert_eq!(
            first,
            "Copyright 2001 A|Copyright © D|data terms|short terms that are longer|credit"
        );
        let second = lines(&mut notices, expression);
        assert_eq!(
            second,
            "Copyright 2001 A|Copyright © D|Its other terms are the same as those given above."
        );
    }
}
