//! The variables in macro definitions, and in arguments that have no syntax tree.

use proc_macro2::{Delimiter, Ident, Literal, TokenStream, TokenTree};
use syntax::format_string::rename_captures;
use syntax::tokens::{is_keyword, name_of, regroup, string_value, trees, Shapes};

use super::{is_capitalised, Scopes};
use crate::Mark;

const PRIMITIVE_TYPES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i128", "i16", "i32", "i64", "i8", "isize", "str", "u128", "u16",
    "u32", "u64", "u8", "usize",
];

impl Scopes<'_> {
    /// Takes each word of code that has no syntax tree for a use, unless its neighbours deny it.
    pub(super) fn visit_tokens(&mut self, code: &TokenStream, around: Unparsed) -> TokenStream {
        let level = trees(code);
        let visited = level.iter().enumerate().map(|(at, tree)| match tree {
            TokenTree::Group(group) => {
                let follows_name = level.ident(at.wrapping_sub(1)).is_some_and(is_capitalised);
                let inside = Unparsed {
                    may_be_fields: follows_name && group.delimiter() == Delimiter::Brace,
                    is_shown: around.is_shown || level.is_word(at.wrapping_sub(2), "stringify"),
                    ..around
                };
                regroup(group, self.visit_tokens(&group.stream(), inside))
            }
            TokenTree::Ident(word) if may_be_variable(&level, at) => {
                let mut word = word.clone();
                self.visit_unparsed_word(&mut word, &level, at, around);
                word.into()
            }
            TokenTree::Literal(literal) => {
                self.visit_unparsed_literal(literal);
                tree.clone()
            }
            _ => tree.clone(),
        });
        visited.collect()
    }

    fn visit_unparsed_word(
        &mut self,
        word: &mut Ident,
        level: &[TokenTree],
        at: usize,
        around: Unparsed,
    ) {
        let name = name_of(word);
        // The macro may bind it, and then there is no telling what the binding hides.
        let follows = |word| level.is_word(at.wrapping_sub(1), word);
        let looks_bound =
            follows("let") || follows("mut") || follows("for") || level.follows_punct(at, '|');
        let may_hide = (around.is_call || looks_bound)
            && self.marks.of(word.span()) != Mark::NONE
            && self.binding_of(&name, word.span()).is_none()
            && self.authors.get(&name).is_some_and(|marks| marks.len() > 1)
            && !is_capitalised(word)
            && !PRIMITIVE_TYPES.contains(&name.as_str())
            && level.delimited(at + 1, Delimiter::Parenthesis).is_none();
        self.use_word(
            if level.follows_punct(at, '\'') {
                "'"
            } else {
                ""
            },
            word,
        );
        let may_be_a_name = around.is_shown
            || around.may_be_fields && (at == 0 || level.follows_punct(at, ','))
            || around.is_call && level.is_punct(at + 1, ':');
        if may_hide || may_be_a_name && name_of(word) != name {
            self.unsure = Some(name);
        }
    }

    fn visit_unparsed_literal(&mut self, literal: &Literal) {
        let text = string_value(&literal.clone().into()).unwrap_or_default();
        rename_captures(&text, |name| {
            if self.refer(name, literal.span()).is_some() {
                self.unsure = Some(name.to_owned());
            }
            None
        });
    }
}

/// What surrounds tokens that have no syntax tree.
#[derive(Clone, Copy, Default)]
pub struct Unparsed {
    /// A call of some macro, rather than a definition.
    pub is_call: bool,
    pub is_shown: bool,
    pub may_be_fields: bool,
}

fn may_be_variable(level: &[TokenTree], at: usize) -> bool {
    let is_member = level.follows_punct(at, '.') && !level.follows_punct(at - 1, '.');
    !(is_member
        || level
            .ident(at)
            .is_none_or(|word| is_keyword(word) || word == "self")
        || level.follows_punct(at, '$')
        || level.follows_path_separator(at)
        || level.is_path_separator(at + 1)
        || level.macro_call(at).is_some())
}
