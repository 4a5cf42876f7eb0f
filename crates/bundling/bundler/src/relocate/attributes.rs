//! Chooses the attributes that go into the bundle.

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syntax::tokens::{
    anywhere, flat_trees, outer_attributes, split_at_commas, stream_of, string_value, trees, Shapes,
};

/// Attributes that work only at the root of a crate, and that the bundle's root takes over.
const HOISTED: [&str; 3] = ["feature", "recursion_limit", "type_length_limit"];

/// What an attribute becomes; `None` drops it. Only the solution keeps its documentation.
pub fn filtered(contents: &TokenStream, is_solution: bool) -> Option<TokenStream> {
    let attribute = flat_trees(contents);
    let name = attribute
        .ident(0)
        .map(ToString::to_string)
        .unwrap_or_default();
    // Dropping a metavariable could leave a repetition with nothing to repeat.
    let keep = anywhere(contents, |level, at| level.is_punct(at, '$'))
        || match name.as_str() {
            "doc" => is_solution && attribute.get(2).and_then(string_value).is_some(),
            // Pruning makes lints fire that the original never did.
            "deny" | "forbid" | "warn" | "clippy" | "rustfmt" => false,
            "allow" | "expect" => return allowed_lints(&attribute),
            "macro_export" => return Some(quote!(macro_export)),
            "crate_name" | "crate_type" | "deprecated" | "must_use" | "no_main" | "no_std"
            | "windows_subsystem" => is_solution,
            name => !HOISTED.contains(&name),
        };
    if keep {
        Some(contents.clone())
    } else {
        None
    }
}

/// An `allow` of the compiler's own lints, without those of tools and without a `reason`.
fn allowed_lints(attribute: &[TokenTree]) -> Option<TokenStream> {
    let mut lints = split_at_commas(&attribute.group(1)?.stream());
    lints.retain(|lint| lint.len() == 1);
    let lints: Vec<_> = lints.iter().map(|lint| stream_of(lint)).collect();
    if lints.is_empty() {
        None
    } else {
        Some(quote!(allow(#(#lints),*)))
    }
}

/// The root attributes that satisfy all of these crates: every feature, and the highest limits.
pub fn hoisted<'t>(crate_attributes: impl Iterator<Item = &'t TokenStream>) -> TokenStream {
    let all: Vec<_> = crate_attributes.flat_map(outer_attributes).collect();
    let mut output = TokenStream::new();
    for name in HOISTED {
        let mut wanted: Vec<_> = all.iter().filter(|a| a.is_word(0, name)).collect();
        if name != "feature" {
            let limit = |attribute: &&Vec<TokenTree>| {
                attribute.get(2).and_then(string_value)?.parse::<u64>().ok()
            };
            wanted = wanted.into_iter().max_by_key(limit).into_iter().collect();
        }
        let wanted = wanted
            .into_iter()
            .map(|a| stream_of(a))
            .unique_by(ToString::to_string);
        output.extend(quote!(#(#![#wanted])*));
    }
    output
}

/// `code` without the attributes of this name that stand outside all brackets.
pub fn without(code: &TokenStream, name: &str) -> TokenStream {
    let level = trees(code);
    let mut output = TokenStream::new();
    let mut at = 0;
    while at < level.len() {
        let last = level.attribute(at).unwrap_or(at);
        let contents = level.group(last).map(|it| flat_trees(&it.stream()));
        if last == at || !contents.is_some_and(|it| it.is_word(0, name)) {
            output.extend(stream_of(&level[at..=last]));
        }
        at = last + 1;
    }
    output
}
