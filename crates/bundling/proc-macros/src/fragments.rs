//! Parses the pieces of code in which macros are expanded, and writes out their invisible groups.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use syn::visit_mut::VisitMut;
use syn::{Expr, ImplItem, Item, TraitItem};
use syntax::tokens::{regroup, trees, Shapes};

/// One element of a module, an impl or a trait.
pub enum Piece {
    Item(Item),
    ImplMember(ImplItem),
    TraitMember(TraitItem),
}

impl Piece {
    pub fn visit(&mut self, visitor: &mut impl VisitMut) {
        match self {
            Self::Item(it) => visitor.visit_item_mut(it),
            Self::ImplMember(it) => visitor.visit_impl_item_mut(it),
            Self::TraitMember(it) => visitor.visit_trait_item_mut(it),
        }
    }
}

impl ToTokens for Piece {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match self {
            Self::Item(it) => it.to_tokens(tokens),
            Self::ImplMember(it) => it.to_tokens(tokens),
            Self::TraitMember(it) => it.to_tokens(tokens),
        }
    }
}

/// A macro's arguments after `visit` has seen them as an array, if they are `a, b` or `a; n`.
pub fn visit_arguments(
    arguments: &TokenStream,
    visit: impl FnOnce(&mut Expr),
) -> Option<TokenStream> {
    let mut array = syn::parse2(quote!([#arguments])).ok()?;
    visit(&mut array);
    Some(trees(&array.into_token_stream()).group(0)?.stream())
}

/// Whether `code` has an invisible group, such as a `macro_rules!` leaves for `$e:expr`.
pub fn has_fragment(code: &TokenStream) -> bool {
    code.clone().into_iter().any(|tree| match tree {
        TokenTree::Group(it) => it.delimiter() == Delimiter::None || has_fragment(&it.stream()),
        _ => false,
    })
}

/// Opens the invisible groups inside macro calls and definitions, where no printer can tell which
/// of them need parentheses.
pub fn flatten_fragments(code: &TokenStream) -> TokenStream {
    flatten(code, false)
}

fn flatten(code: &TokenStream, is_in_macro: bool) -> TokenStream {
    let level = trees(code);
    let mut output = TokenStream::new();
    for (at, tree) in level.iter().enumerate() {
        let TokenTree::Group(group) = tree else {
            output.extend([tree.clone()]);
            continue;
        };
        let callee = at.checked_sub(2).and_then(|name| level.macro_call(name));
        let is_rules = at >= 3 && level.macro_definition(at - 3).is_some();
        let contents = flatten(&group.stream(), is_in_macro || is_rules || callee.is_some());
        let is_separator = |at: usize| level.is_punct(at, ',') || level.is_punct(at, ';');
        let stands_alone =
            (at == 0 || is_separator(at - 1)) && (at + 1 == level.len() || is_separator(at + 1));
        if !is_in_macro || group.delimiter() != Delimiter::None {
            output.extend([regroup(group, contents)]);
        } else if !stands_alone && needs_parentheses(&contents) {
            output.extend([TokenTree::from(Group::new(
                Delimiter::Parenthesis,
                contents,
            ))]);
        } else {
            output.extend(contents);
        }
    }
    output
}

/// Whether this is an expression that an operator beside it could split.
pub(super) fn needs_parentheses(code: &TokenStream) -> bool {
    // `&T` and `A + B` may be types as well, which parentheses do no harm.
    syn::parse2(code.clone()).is_ok_and(|expression| match expression {
        Expr::Group(inner) => needs_parentheses(&inner.expr.into_token_stream()),
        _ => !matches!(
            expression,
            Expr::Array(_)
                | Expr::Block(_)
                | Expr::Call(_)
                | Expr::Index(_)
                | Expr::Infer(_)
                | Expr::Lit(_)
                | Expr::Macro(_)
                | Expr::MethodCall(_)
                | Expr::Paren(_)
                | Expr::Path(_)
                | Expr::Repeat(_)
                | Expr::Tuple(_)
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fragment_in_a_call_gets_parentheses_only_beside_an_operator() {
        let fragment = |code| Group::new(Delimiter::None, code);
        let (sum, name) = (fragment(quote!(a + b)), fragment(quote!(c)));
        let flat = flatten_fragments(&quote!(m!(#sum, #sum * #name)));
        assert!(!has_fragment(&flat));
        assert_eq!(flat.to_string(), quote!(m!(a + b, (a + b) * c)).to_string());
    }
}
