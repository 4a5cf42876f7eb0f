//! A bundle whose parts were written in several editions, and how to compile it as if each part
//! were still in its own.
//!
//! rustc takes the rules for a construct from the edition of its tokens, and a token that a
//! procedural macro touches has that macro's edition. So the whole text goes through one such macro
//! for each older edition.

use cargo_metadata::Edition;
use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use syntax::tokens::{trees, Shapes};

use crate::ir::Position;

/// How many tokens `crate::mark! { .. }` puts before its contents.
const TOKENS_OF_A_CALL: usize = 6;

/// The text of a bundle.
pub struct MixedText<'a> {
    pub text: &'a str,
    /// The edition that the judge compiles it in.
    pub edition: Edition,
    /// The edition that it was written in, from each of these ascending offsets on.
    pub origins: &'a [(usize, Edition)],
    /// Whether a macro can show its arguments, so that those must not be rewritten.
    pub keeps_arguments: &'a dyn Fn(&str) -> bool,
}

/// A program that behaves as the bundle's crates do. Its code has the bundle's lines and columns.
pub struct Reference {
    pub text: String,
    pub edition: Edition,
    pub markers: Vec<Marker>,
}

/// One use of the macro in `mark.rs.in`.
pub struct Marker {
    pub edition: Edition,
    /// The value of its variable.
    pub switches: String,
}

impl Marker {
    /// That of its crate and of its variable.
    pub fn name(&self) -> String {
        format!("__edition_{}", self.edition)
    }
}

impl MixedText<'_> {
    /// Edition 2015 counts as 2018: it runs the same, and its paths have been rewritten already.
    pub(crate) fn edition_at(&self, offset: usize) -> Edition {
        let count = self.origins.partition_point(|&(start, _)| start <= offset);
        let origin = self.origins.get(count.saturating_sub(1));
        origin.map_or(self.edition, |it| it.1).max(Edition::E2018)
    }

    pub(crate) fn offset_of(&self, position: Position) -> Option<usize> {
        let lines = self.text.split_inclusive('\n');
        let start: usize = lines
            .take(position.line.checked_sub(1)?)
            .map(str::len)
            .sum();
        let mut characters = self.text[start..].char_indices();
        Some(start + characters.nth(position.column.checked_sub(1)?)?.0)
    }

    pub(crate) fn reference(&self) -> Reference {
        let editions = self.origins.iter().map(|it| self.edition_at(it.0));
        let mut older = editions.sorted().dedup().collect_vec();
        let mut reference = Reference {
            text: self.text.to_owned(),
            edition: older.pop().unwrap_or(self.edition),
            markers: Vec::new(),
        };
        if older.is_empty() {
            return reference;
        }
        let level = trees(&self.text.parse().unwrap_or_default());
        let (first, start) = end_of_attributes(&level);
        let mut editions = Vec::new();
        self.list_editions(level[first..].iter().cloned().collect(), &mut editions);

        let mut calls = String::new();
        for (depth, &edition) in older.iter().enumerate() {
            let inner_calls = TOKENS_OF_A_CALL * (older.len() - depth - 1);
            let is_marked = [false]
                .into_iter()
                .chain(editions.iter().map(|&it| it == edition));
            let switches = is_marked
                .tuple_windows()
                .positions(|(last, this)| last != this);
            let switches = switches.map(|at| at + inner_calls).join(" ");
            let marker = Marker { edition, switches };
            calls += &format!("{}::mark! {{", marker.name());
            reference.markers.push(marker);
        }
        reference.text.insert_str(start, &calls);
        reference.text += &"\n}".repeat(older.len());
        reference
    }

    fn list_editions(&self, code: TokenStream, editions: &mut Vec<Edition>) {
        for tree in code {
            editions.push(self.edition_at(tree.span().byte_range().start));
            if let TokenTree::Group(group) = tree {
                self.list_editions(group.stream(), editions);
            }
        }
    }
}

/// `text` passed through a macro that changes nothing, with the same lines and columns.
///
/// rustc numbers closures in the order that it expands macros, and inside a macro's output it puts
/// off those that are imported. So only this is sure to be numbered as a marked reference is.
pub(crate) fn through_a_macro(text: &str) -> String {
    const OPENING: &str = "macro_rules! __same { ($($t:tt)*) => { $($t)* } } __same! {";
    let (_, start) = end_of_attributes(&trees(&text.parse().unwrap_or_default()));
    [&text[..start], OPENING, &text[start..], "\n}"].concat()
}

/// How many tokens and bytes the crate's attributes take. They cannot come from a macro.
fn end_of_attributes(level: &[TokenTree]) -> (usize, usize) {
    let mut count = 0;
    while level.attribute(count) == Some(count + 2) {
        count += 3;
    }
    let last = level[..count].last();
    (count, last.map_or(0, |it| it.span().byte_range().end))
}
