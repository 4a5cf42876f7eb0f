//! Gets an impl that has a visibility past syn. rustc parses one, for attribute macros to take.
//!
//! ```text
//! #[ext] pub impl T {}
//! #[ext] #[__xtask_visibility(pub)] impl T {}
//! ```

use std::collections::HashSet;

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenStream, TokenTree};
use quote::quote;

use crate::tokens::{anywhere, ident_of, regroup, stream_of, trees, Shapes};

const HOLDER: &str = "__xtask_visibility";

/// A quick test of source text, which spares nearly every file [`hide`].
pub fn may_occur_in(text: &str) -> bool {
    text.match_indices("impl").any(|(at, _)| {
        let before = text[..at].trim_end().trim_end_matches("unsafe").trim_end();
        before.ends_with("pub") || before.ends_with(')')
    })
}

/// `code` with each such visibility moved into an attribute. Macros keep their tokens.
pub fn hide(code: &TokenStream) -> TokenStream {
    let level = trees(code);
    let mut output = TokenStream::new();
    let mut at = 0;
    while at < level.len() {
        let length = length_of_visibility(&level, at);
        let is_of_macro =
            level.follows_punct(at, '!') || at >= 3 && level.macro_definition(at - 3) == Some(at);
        match (&level[at], length) {
            (_, Some(length)) => {
                let (holder, visibility) = (ident_of(HOLDER), stream_of(&level[at..at + length]));
                let brackets = Group::new(Delimiter::Bracket, quote!(#holder(#visibility)));
                output.extend([
                    TokenTree::from(Punct::new('#', Spacing::Alone)),
                    brackets.into(),
                ]);
            }
            (TokenTree::Group(group), _) if !is_of_macro => {
                output.extend([regroup(group, hide(&group.stream()))])
            }
            (other, _) => output.extend([other.clone()]),
        }
        at += length.unwrap_or(1);
    }
    output
}

/// Whether code with these words has anything to [`restore`].
pub fn is_among(words: &HashSet<String>) -> bool {
    words.contains(HOLDER)
}

/// The inverse of [`hide`].
pub fn restore(code: &TokenStream) -> TokenStream {
    if !anywhere(code, |level, at| level.is_word(at, HOLDER)) {
        return code.clone();
    }
    let mut output = Vec::new();
    for tree in code.clone() {
        let TokenTree::Group(group) = &tree else {
            output.push(tree);
            continue;
        };
        let contents = trees(&group.stream());
        match contents.group(1) {
            Some(visibility) if contents.is_word(0, HOLDER) => {
                output.pop();
                output.extend(visibility.stream());
            }
            _ => output.push(regroup(group, restore(&group.stream()))),
        }
    }
    output.into_iter().collect()
}

/// How many tokens the visibility at `at` takes, if it stands between an attribute and an `impl`.
fn length_of_visibility(level: &[TokenTree], at: usize) -> Option<usize> {
    if !level.is_word(at, "pub") || level.attribute(at.checked_sub(2)?).is_none() {
        return None;
    }
    let length = 1 + usize::from(level.delimited(at + 1, Delimiter::Parenthesis).is_some());
    let keyword = at + length + usize::from(level.is_word(at + length, "unsafe"));
    if level.is_word(keyword, "impl") {
        Some(length)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syn_takes_what_is_hidden_and_nothing_is_lost() {
        let source = "mod a { #[ext] pub(crate) impl T {} } m! { #[ext] pub impl T {} }";
        let code: TokenStream = source.parse().unwrap();
        let hidden = hide(&code);
        assert!(syn::parse2::<syn::File>(hidden.clone()).is_ok());
        assert_eq!(hidden.to_string().matches(HOLDER).count(), 1);
        assert_eq!(restore(&hidden).to_string(), code.to_string());
    }
}
