//! Rewrites the paths of edition 2015, where `use a::b` and `::a::b` start at the crate's root.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::quote_spanned;
use syntax::tokens::{is_keyword, name_of, regroup, trees, Shapes};

/// `externs` are the crates that a macro's path may start with: in a caller of a later edition,
/// which has no `extern crate` in its root, such a path finds the crate by name.
pub fn with_modern_paths(code: &TokenStream, externs: &HashSet<String>) -> TokenStream {
    let rewriter = Rewriter {
        externs,
        is_in_rules: false,
    };
    rewriter.rewrite(code, false)
}

#[derive(Clone, Copy)]
struct Rewriter<'a> {
    externs: &'a HashSet<String>,
    is_in_rules: bool,
}

impl Rewriter<'_> {
    /// `lists_imports` holds within the braces of `use {a, b}`.
    fn rewrite(self, code: &TokenStream, lists_imports: bool) -> TokenStream {
        let level = trees(code);
        let mut output = TokenStream::new();
        for (at, tree) in level.iter().enumerate() {
            let before = at.wrapping_sub(1);
            let starts_import = level.is_word(before, "use")
                || lists_imports && (at == 0 || level.is_punct(before, ','));
            let from_root = |span: Span| quote_spanned!(span=> crate::);
            match tree {
                TokenTree::Group(group) => {
                    let is_rules = (3..=4)
                        .any(|back| at >= back && level.macro_definition(at - back) == Some(at));
                    let inner = Self {
                        is_in_rules: self.is_in_rules || is_rules,
                        ..self
                    };
                    let restricts =
                        level.is_word(before, "pub") && trees(&group.stream()).is_word(0, "in");
                    let lists = starts_import && group.delimiter() == Delimiter::Brace;
                    let contents = if restricts {
                        inner.restriction(&trees(&group.stream()))
                    } else {
                        inner.rewrite(&group.stream(), lists)
                    };
                    output.extend([regroup(group, contents)]);
                    continue;
                }
                TokenTree::Ident(first) if starts_import && self.is_in_root(first) => {
                    output.extend(from_root(first.span()));
                }
                // A module's own `std` must not capture the import.
                TokenTree::Ident(first) if starts_import && !is_relative(first) => {
                    let declares =
                        |at| level.is_word(at, "mod") && level.ident(at + 1) == Some(first);
                    if (0..level.len()).any(declares) {
                        output.extend(quote_spanned!(first.span()=> ::));
                    }
                }
                _ if starts_import && level.is_punct(at, '*') => {
                    output.extend(from_root(tree.span()))
                }
                _ if level.is_path_separator(at) && (starts_import || starts_path(&level, at)) => {
                    let is_in_root = match level.ident(at + 2) {
                        Some(first) => self.is_in_root(first),
                        None => starts_import && !level.is_punct(at + 2, '$'),
                    };
                    if is_in_root {
                        output.extend([TokenTree::from(Ident::new("crate", tree.span()))]);
                    }
                }
                _ => {}
            }
            output.extend([tree.clone()]);
        }
        output
    }

    /// The contents of `pub(in path)`.
    fn restriction(self, contents: &[TokenTree]) -> TokenStream {
        let (keyword, path) = (&contents[0], &contents[1..]);
        let root = match path.ident(0) {
            Some(first) if !is_relative(first) => quote_spanned!(first.span()=> crate::),
            None if path.is_path_separator(0) => quote_spanned!(keyword.span()=> crate),
            _ => TokenStream::new(),
        };
        quote::quote!(#keyword #root #(#path)*)
    }

    /// Whether an absolute path that starts with `first` has to be led from `crate`.
    fn is_in_root(self, first: &Ident) -> bool {
        let name = name_of(first);
        let is_crate = matches!(name.as_str(), "std" | "core" | "alloc")
            || self.is_in_rules && self.externs.contains(&name);
        !is_relative(first) && !is_crate
    }
}

fn is_relative(first: &Ident) -> bool {
    ["self", "super", "crate"].iter().any(|word| first == word)
}

/// Whether the `::` at this position starts a path.
fn starts_path(level: &[TokenTree], at: usize) -> bool {
    let before = at.wrapping_sub(1);
    match level.get(before) {
        Some(TokenTree::Ident(word)) => {
            level.follows_punct(before, '\'')
                || is_keyword(word) && !level.follows_punct(before, '$')
        }
        // Only spacing tells `impl<T> ::Trait` and `a > ::B` from `<T>::item`. A wrong guess does
        // not compile.
        Some(TokenTree::Punct(angle)) if angle.as_char() == '>' => {
            let is_arrow = level.follows_punct(before, '-') || level.follows_punct(before, '=');
            let name = level.get(at + 2).map(|name| name.span().start());
            is_arrow
                || angle.spacing() == Spacing::Alone
                    && angle.span().end().line == level[at].span().start().line
                    && name == Some(level[at + 1].span().end())
        }
        // `$($segment)::*`, or `$($segment)*::name`.
        _ => !(2..=3).any(|back| {
            level.is_punct(at.wrapping_sub(back), '$') && level.group(at + 1 - back).is_some()
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn absolute_paths_start_at_the_root() {
        for (old, new) in [
            (
                "use a::b; use ::c; use *;",
                "use crate::a::b; use crate::c; use crate::*;",
            ),
            (
                "use {a, std::b, c::{d, e}};",
                "use {crate::a, std::b, crate::c::{d, e}};",
            ),
            (
                "use self::a; use super::b; use ::std::c;",
                "use self::a; use super::b; use ::std::c;",
            ),
            ("use std::a; mod std {}", "use ::std::a; mod std {}"),
            (
                "pub(in a::b) fn f(x: &'a ::T)->::U",
                "pub(in crate::a::b) fn f(x: &'a crate::T)-> crate::U",
            ),
            (
                "impl<T> ::Tr for A {} a > ::B",
                "impl<T> crate::Tr for A {} a > crate::B",
            ),
            (
                "<T as ::Tr>::f(V::<T>::new, < T > :: g)",
                "<T as crate::Tr> ::f(V::<T> ::new, < T > :: g)",
            ),
            ("use dep::a;", "use crate::dep::a;"),
            (
                "macro_rules! m { () => { use dep::a; ::b($crate::c, $type::d, $($e)::*) } }",
                "macro_rules! m { () => { use dep::a; crate::b($crate::c, $type::d, $($e)::*) } }",
            ),
        ] {
            let rewritten = with_modern_paths(&old.parse().unwrap(), &["dep".to_owned()].into());
            let [rewritten, new] = [&rewritten.to_string(), new].map(|it| it.replace(' ', ""));
            assert_eq!(rewritten, new);
        }
    }
}
