//! Chooses the comments that go into the bundle: all of the solution's, and of a library's those
//! that give credit or state a licence.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use program::tree::{Kind, NodeId, Tree};
use prune::Kept;
use syntax::print::{line_comment, Comment, Comments};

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

pub struct Remarks<'a> {
    tree: &'a Tree,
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

impl<'a> Remarks<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            comments: HashMap::new(),
            notices: HashMap::new(),
            given: HashSet::new(),
        }
    }

    /// The comments that are left of the file that `id` stands in.
    pub fn around(&mut self, id: NodeId) -> &mut Comments {
        let source = self.source_around(id);
        let known = self.comments.entry(self.tree[id].origin.file.clone());
        known.or_insert_with(|| Comments::of(source))
    }

    /// A stand-in has none.
    fn source_around(&self, id: NodeId) -> &'a str {
        let file = self.tree.files.get(&self.tree[id].origin.file);
        file.map_or("", |it| &it.text)
    }

    /// Takes the comments that come before an item of the solution. Unless it is printed as
    /// written, those inside it come before it too.
    pub fn take_above(&mut self, id: NodeId, is_as_written: bool, depth: usize) -> String {
        let tree = self.tree;
        let written = &tree[tree.written_node_of(id)];
        let node = if written.origin.file == tree[id].origin.file {
            written
        } else {
            &tree[id]
        };
        let first_token = node.tokens.clone().into_iter().next();
        let first_line = match first_token.map(|token| token.span().start().line) {
            Some(line) if line > 1 => line.min(node.origin.line),
            _ => node.origin.line,
        };
        let mut comments = self.around(id).take_above(first_line);
        if !is_as_written {
            comments.extend(self.around(id).take_within(first_line..=node.last_line));
        }
        laid_out(&comments, first_line, depth)
    }

    /// Takes the comments that end the file in which `last` is the last item.
    pub fn take_below(&mut self, last: NodeId, depth: usize) -> String {
        let comments = self.around(last).take_above(usize::MAX);
        if comments.is_empty() {
            return String::new();
        }
        format!("\n{}", laid_out(&comments, 0, depth))
    }

    /// Takes the notices that belong above an item of a library.
    pub fn take_notices(&mut self, id: NodeId, kept: &Kept, counts_links: bool) -> String {
        let (tree, source) = (self.tree, self.source_around(id));
        let node = &tree[id];
        let notices = self.notices.entry(node.origin.file.clone());
        let notices = notices.or_insert_with(|| notices_in(source, counts_links));
        let lines_of = |id: NodeId| tree[id].origin.line..=tree[id].last_line;
        let covers = |line: usize| match node.kind {
            Kind::Module { .. } => line == node.origin.line,
            Kind::Impl(_) | Kind::Trait => {
                let mut members = node.children.iter().filter(|&&id| kept.contains(id));
                line == node.origin.line || members.any(|&id| lines_of(id).contains(&line))
            }
            _ => lines_of(id).contains(&line),
        };
        let due = notices.extract_if(.., |notice| notice.line.is_none_or(covers));
        due.map(|it| it.text)
            .filter(|it| self.given.insert(it.clone()))
            .collect()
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
        let text: String = lines.map(|line| line_comment(line)).collect();
        let is_for_file = first.is_heading && (!first.is_doc || first.text[2..].starts_with('!'))
            || first.is_between_items && has_any(&text, &LEGAL);
        let line = if is_for_file {
            None
        } else {
            Some(first.code_line)
        };
        if text.is_empty() {
            None
        } else {
            Some(Notice { text, line })
        }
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
