//! Chooses the comments that go into the bundle: all of the solution's, and of a library's those
//! that give credit or state a licence.

use std::cell::RefMut;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use program::tree::{Kind, NodeId};
use project::cargo::Supply;
use syntax::print::{Comment, Comments};

use super::licence::comment;
use super::listing::Listing;
use super::Emitter;

/// Words, in lower case, that make a comment a notice for its whole file.
const LEGAL: [&str; 6] = [
    "copyright",
    "©",
    "licence",
    "license",
    "public domain",
    "spdx-",
];
/// Words that make it a credit for the item that it stands at.
const CREDITING: [&str; 14] = [
    "adapted from",
    "author:",
    "authors:",
    "based on http",
    "borrowed from http",
    "copied from",
    "courtesy of",
    "credit",
    "ported from",
    "taken from",
    "thanks to",
    "translated from",
    "written by",
    "参考",
];
/// In the user's own crates a link is a credit too. In other people's it is mostly a bug report.
const LINKS: [&str; 2] = ["http://", "https://"];

#[derive(Default)]
pub struct Remarks {
    comments: HashMap<Arc<Path>, Comments>,
    notices: HashMap<Arc<Path>, Vec<Notice>>,
    /// A notice that heads every file of a crate is given once.
    given: HashSet<String>,
}

struct Notice {
    text: String,
    /// The line of the code that it is about; `None` for the whole file.
    line: Option<usize>,
}

impl Emitter<'_> {
    /// The comments that are left of the file that `id` stands in.
    pub(super) fn comments_around(&self, id: NodeId) -> RefMut<'_, Comments> {
        RefMut::map(self.remarks.borrow_mut(), |remarks| {
            let known = remarks.comments.entry(self.tree[id].origin.file.clone());
            known.or_insert_with(|| Comments::of(&self.source_around(id)))
        })
    }

    fn source_around(&self, id: NodeId) -> String {
        let node = &self.tree[id];
        let environment = &self.tree.crates[&node.krate].environment;
        let is_real = self.graph[node.krate].supply == Supply::Source;
        let source = is_real.then(|| environment.source_text(&node.origin.file).ok());
        source.flatten().unwrap_or_default()
    }

    /// Writes the comments that come before an item. Unless it is printed as written, those inside
    /// it come before it too.
    pub(super) fn write_remarks(
        &self,
        id: NodeId,
        is_as_written: bool,
        depth: usize,
        listing: &mut Listing,
    ) {
        if !self.is_solution(id) {
            return self.write_notices(id, listing);
        }
        let written = self
            .tree
            .ancestry(id)
            .find(|&id| !self.tree[id].is_generated);
        let written = written.filter(|&it| self.tree[it].origin.file == self.tree[id].origin.file);
        let node = &self.tree[written.unwrap_or(id)];
        let first_token = node.tokens.clone().into_iter().next();
        let first_line = first_token
            .map(|token| token.span().start().line)
            .filter(|&line| line > 1);
        let first_line = first_line.unwrap_or(node.origin.line).min(node.origin.line);
        let mut comments = self.comments_around(id).take_above(first_line);
        if !is_as_written {
            comments.extend(
                self.comments_around(id)
                    .take_within(first_line..=node.last_line),
            );
        }
        self.push(id, laid_out(&comments, first_line, depth), listing);
    }

    /// Writes the comments after the last item of a module that has a file of its own.
    pub(super) fn write_last_remarks(&self, module: NodeId, depth: usize, listing: &mut Listing) {
        let node = &self.tree[module];
        let has_own_file = |&&last: &&NodeId| {
            node.parent.is_none() || self.tree[last].origin.file != node.origin.file
        };
        if let Some(&last) = node
            .children
            .last()
            .filter(has_own_file)
            .filter(|&&last| self.is_solution(last))
        {
            let comments = self.comments_around(last).take_above(usize::MAX);
            if !comments.is_empty() {
                self.push(
                    last,
                    format!("\n{}", laid_out(&comments, 0, depth)),
                    listing,
                );
            }
        }
    }

    fn write_notices(&self, id: NodeId, listing: &mut Listing) {
        let node = &self.tree[id];
        let mut remarks = self.remarks.borrow_mut();
        let Remarks { notices, given, .. } = &mut *remarks;
        let notices = notices.entry(node.origin.file.clone()).or_insert_with(|| {
            notices_in(&self.source_around(id), self.graph[node.krate].is_local())
        });
        let lines_of = |id: NodeId| self.tree[id].origin.line..=self.tree[id].last_line;
        let covers = |line: usize| match node.kind {
            Kind::Module { .. } => line == node.origin.line,
            Kind::Impl(_) | Kind::Trait => {
                let mut members = node.children.iter().filter(|&&id| self.kept.contains(id));
                line == node.origin.line || members.any(|&id| lines_of(id).contains(&line))
            }
            _ => lines_of(id).contains(&line),
        };
        for notice in notices.extract_if(.., |notice| notice.line.is_none_or(covers)) {
            if given.insert(notice.text.clone()) {
                self.push(id, notice.text, listing);
            }
        }
    }
}

/// The comments as lines, with the blank lines between them and before `next_line`.
fn laid_out(comments: &[Comment], next_line: usize, depth: usize) -> String {
    let next_lines = comments
        .iter()
        .skip(1)
        .map(|next| next.line)
        .chain([next_line]);
    let with_gap = |(comment, next_line): (&Comment, usize)| {
        let gap = if next_line > comment.line + comment.text.lines().count() {
            "\n"
        } else {
            ""
        };
        format!("{}{}\n{gap}", "    ".repeat(depth), comment.text)
    };
    comments.iter().zip(next_lines).map(with_gap).collect()
}

fn notices_in(source: &str, counts_links: bool) -> Vec<Notice> {
    let has_any = |text: &str, words: &[&str]| {
        let text = text.to_lowercase();
        words.iter().any(|word| text.contains(word))
    };
    let links = if counts_links { &LINKS[..] } else { &[] };
    let words = [&LEGAL[..], &CREDITING, links].concat();
    if !has_any(source, &words) {
        return Vec::new();
    }
    let comments = Comments::of(source);
    let blocks = comments
        .iter()
        .map(|comment| vec![comment])
        .coalesce(|mut block, next| {
            let last = block[block.len() - 1];
            if last.is_doc != next[0].is_doc
                || last.line + last.text.lines().count() != next[0].line
            {
                return Err((block, next));
            }
            block.extend(next);
            Ok(block)
        });
    let notices = blocks.filter_map(|block| {
        let first = block[0];
        let lines = block
            .iter()
            .flat_map(|comment| comment.text.lines())
            .map(without_marks)
            .collect_vec();
        // Documentation is long, so only the paragraphs that matter are taken from it.
        let parts = lines.split(|line| first.is_doc && line.is_empty());
        let lines = parts
            .filter(|part| has_any(&part.join(" "), &words))
            .flatten();
        let text: String = lines.map(|line| comment(line)).collect();
        let is_for_file = first.is_heading && (!first.is_doc || first.text[2..].starts_with('!'))
            || first.is_between_items && has_any(&text, &LEGAL);
        let line = (!is_for_file).then_some(first.code_line);
        (!text.is_empty()).then_some(Notice { text, line })
    });
    notices.collect()
}

fn without_marks(line: &str) -> &str {
    line.trim()
        .trim_end_matches("*/")
        .trim_start_matches(['/', '*', '!'])
        .trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_credits_and_licences_are_notices() {
        let source =
            "/* A table.\n * Copyright 2020 A */\n\n//! Sums.\n//!\n//! Author: B\nuse a;\n\
            // Just a remark.\nconst A: &str = \"// thanks to nobody\";\n\
            // See https://example.org/f\n#[inline]\nfn f() {\n    // Thanks to C.\n    g()\n}\n";
        let found = |counts_links| {
            notices_in(source, counts_links)
                .into_iter()
                .map(|it| (it.text, it.line))
                .collect_vec()
        };
        let mut expected = vec![
            ("// A table.\n// Copyright 2020 A\n".to_owned(), None),
            ("// Author: B\n".to_owned(), None),
            ("// See https://example.org/f\n".to_owned(), Some(12)),
            ("// Thanks to C.\n".to_owned(), Some(14)),
        ];
        assert_eq!(found(true), expected);
        expected.remove(2);
        assert_eq!(found(false), expected);
    }
}
